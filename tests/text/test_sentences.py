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
    ],
)
def test_rule(blank, sentences):
    doc = blank("".join(s if s[-1] == "\n" else s + " " for s in sentences))
    ensure_sentences(doc)
    assert [sentence.text.strip() for sentence in doc.sents] == [s.strip() for s in sentences]


def test_the_docs_own_boundaries_stay(blank):
    doc = Doc(blank.vocab, words=["A", ".", "B", "c"], sent_starts=[True, False, False, True])
    ensure_sentences(doc)
    assert [sentence.text for sentence in doc.sents] == ["A . B", "c"]
