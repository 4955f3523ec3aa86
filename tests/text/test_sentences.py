import pytest
from spacy.tokens import Doc

from spacy_arglink.text.sentences import ensure_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["One ends.", "Two ends!", "Three?", "yes."],
        ["A headline\n\n", "The body\nwraps here."],
        ["A headline\r\n\r\n", "The body\r\nwraps here."],
        ["He left.", '"Why?" she asked.', '"No idea."', "(It rained.)", "Fine."],
        ["“Stop!”", "They stopped."],
        ["Mr. Lind joined the U.S. Army in the U.S.", "The pay was $3.50 a day."],
        ["Today:\n", "- 3 hurt in fire\n", "- Mayor quits"],
        ["1. Troops left\n", "2. Talks began.\n", "3. Ports shut"],
        ["• One\r\n", "• Two"],
        ["1. Spaced\n\n", "2. Out"],
        ["A wrapped line\n- and a dash.", "It\ngoes\non\nto\nanother\n- one."],
        ["It began on May\n12.", "It ended on June\n15.", "Nobody knew."],
        ["Well... maybe not."],
        ["Lt. Col. Moss left No. 10 at noon.", "He said no.", "We left."],
        ["  \n\nIt starts late.\n\n", "It ends.\n"],
        ['He said " go . "', '" No , " I said .'],
        ["Rebels seized the fort.[3]", "The army retook it.[4][5]", "Both sides signed."],
        ["It fell.12", "It rose.³", 'He said "go."4,5', "We went. [citation needed]", "So?"],
        ["Rebels attacked the market.\u200b", "Police came.\u200e", "\u202aThey left.\u202c"],
        ["Tom Reed Sr. bought the mill.", "It closed."],
        ["It cost approx. five dollars, as Lind et al. found.", "The Dept. of Labor agreed."],
        ["Lind sold pens, ink, etc. to schools, inns, etc.", "Trade grew."],
        ["The firm was sold to Norvo Inc.", "The workers went on strike."],
        ["The firm was sold to Norvo Inc.", "Workers went on strike."],
        ["He met the Norvo Inc. Chief Executive and Norvo Ltd. staff."],
        ["It went to Tom Reed Jr.", '"We won," he said in the U.S.', "Mr. Lind left."],
        ["The deal will save $375m.", "Analysts cheered.", "It cost £2bn.", "Few cared."],
        ["The bomb went off at 5 p.m.", "Police came at 6 p.m. Monday or 9 a.m. Kabul time."],
        ["Troops left the U.S.", "Officials said that the U.S. Marines had gone."],
        ["He joined Tom Reed Jr.", "Police came in Sept.", "Lind met the U.S. Congress later."],
        ["They met Lt.-Col. Moss, Maj.-Gen. Ray and Lieut. Bo."],
        ["It fell.[iv]", "It rose.(3)", "It sank.*", "It ended in 2019.12", "So it goes."],
        ["They chose Plan B.", "It was by J. K. Lind and John F. May."],
        ['"Why?" Tom asked.', '"Go!"', "Tom left.", "The firm Yahoo! said so."],
        ["It is simple.", "1. Boil the water.", "2. Pour it."],
        ["They waited…", "Nobody came … or so it seemed."],
        ["It holds No.10 Downing Street, Fig.3 Above and version 2.5 Beta."],
    ],
)
def test_rule(english, sentences):
    doc = english("".join(s if s[-1] == "\n" else s + " " for s in sentences))
    ensure_sentences(doc)
    assert [sentence.text.strip() for sentence in doc.sents] == [s.strip() for s in sentences]


def test_the_docs_own_boundaries_stay(blank):
    doc = Doc(blank.vocab, words=["A", ".", "B", "c"], sent_starts=[True, False, False, True])
    ensure_sentences(doc)
    assert [sentence.text for sentence in doc.sents] == ["A . B", "c"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["It fell.", "The army left!", "Why?", "It was 2019.", "They went to the U.S.", "It won."],
        ["It fell.[3]", "The army left (in May).", "Police came.\u200b", "They met NATO.", "A day"],
        ['He said "go."', "They went.", '"We fled," she said.'],
        ["They shelled the fort.", "20 men died."],
    ],
)
def test_sentences_without_a_space_between(english, sentences):
    ensure_sentences(doc := english("".join(sentences)))
    assert [sentence.text for sentence in doc.sents] == sentences


@pytest.mark.parametrize("mark", ["[3]", "[4][5]", "\u200b", "12", "³"])
def test_a_stop_inside_a_hosts_token(blank, mark):
    sentences = [f"Rebels seized the fort.{mark}", "The army retook it."]
    ensure_sentences(doc := blank(" ".join(sentences)))
    assert [sentence.text for sentence in doc.sents] == sentences
