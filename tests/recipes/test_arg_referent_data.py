from collections import Counter

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.recipes.facts.arg_referent import datasets, read_entities
from spacy_arglink.tasks.arg_referent.mentions import read_mentions
from spacy_arglink.tasks.arg_referent.scoring import referents_of

from ..support import CORPORA

# word, tag, head, relation, entities
STORY = """\
Mayor PROPN 2 nmod:desc (1-person-new
Ada PROPN 4 nsubj _
Okafor PROPN 2 flat 1)
sued VERB 0 root _
the DET 6 det (2-organization-new
Bank PROPN 4 obj _
of ADP 8 case _
Varn PROPN 6 nmod (3-place-new)2)

She PRON 2 nsubj (1-person-giv)
met VERB 0 root _
two NUM 2 obj (4-person-new
of ADP 6 case _
its PRON 6 nmod:poss (5-person-new(2-organization-giv)
clerks NOUN 3 nmod _
from ADP 8 case _
abroad NOUN 6 nmod 5)4)

It PRON 2 expl _
pleased VERB 0 root _
Mira PROPN 2 obj (6-person-new(7-person-new)
and CCONJ 5 cc _
Tomas PROPN 3 conj (8-person-new)6)
that SCONJ 8 mark _
they PRON 8 nsubj (4-person-giv)
came VERB 2 csubj _
"""


def write(path, story):
    lines = []
    for sentence in story.strip().split("\n\n"):
        for number, line in enumerate(sentence.splitlines(), 1):
            word, tag, head, relation, entities = line.split()
            misc = "_" if entities == "_" else f"Entity={entities}"
            lines.append(f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}")
        lines.append("")
    path.write_text("\n".join(lines) + "\n")
    return path


def test_mentions_are_cut_to_the_words_of_a_referent(blank, tmp_path):
    doc = read_entities(write(tmp_path / "story.conllu", STORY), blank.vocab, Counter())
    assert {m.span.text: (m.form.name, m.entity) for m in read_mentions(doc)} == {
        "Ada Okafor": ("NAME", "story 1"),
        "She": ("PRONOUN", "story 1"),
        "Bank of Varn": ("NAME", "story 2"),
        "its": ("PRONOUN", "story 2"),
        "Varn": ("NAME", "story 3"),
        "two of its clerks": ("DESCRIPTION", "story 4"),
        "they": ("PRONOUN", "story 4"),
        "its clerks": ("DESCRIPTION", "story 5"),
        "Mira and Tomas": ("NAME", "story 6"),
        "Mira": ("NAME", "story 7"),
        "Tomas": ("NAME", "story 8"),
    }
    assert {span.text: found and found.text for span, found in referents_of(doc).values()} == {
        "She": "Ada Okafor",
        "its": "Bank of Varn",
        "It": None,
        "they": "two of its clerks",
    }


@pytest.mark.parametrize("lost", ["(1-person-new", "1)"])
def test_a_lost_bracket_is_an_error(blank, tmp_path, lost):
    path = write(tmp_path / "story.conllu", STORY.replace(lost, "_", 1))
    with pytest.raises(ArglinkError, match=r"story\.conllu, sentence 1: .* entity 1 do not"):
        read_entities(path, blank.vocab, Counter())


def test_each_split_becomes_a_file(blank, tmp_path):
    found = {name: len(docs) for name, docs, _ in datasets(CORPORA, tmp_path, blank)}
    assert list(found) == ["gum-entities-train", "gum-entities-dev", "gum-entities-test"]
    assert all(found.values())
