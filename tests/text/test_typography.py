"""Typography, put into plain news at random, changes nothing that the networks read or find."""

import random
import re

import pytest

from spacy_arglink.encoder.model import get_encoder
from spacy_arglink.text.spelling import clean
from spacy_arglink.text.words import Words

from ..pretrained.news import NEWS

LIGATURES = {"ffi": "\ufb03", "ff": "\ufb00", "fi": "\ufb01", "fl": "\ufb02", "st": "\ufb06"}
LINE_ENDS = ["\n", "\r\n", " \n", "\n  "]


def at_random(pattern, replace, share):
    def change(text, rng):
        return re.sub(pattern, lambda m: replace(m[0], rng) if rng.random() < share else m[0], text)

    return change


def broken(word, rng):
    cut = rng.randint(2, len(word) - 2)
    return word[:cut] + rng.choice("-\u00ad\u2010") + rng.choice(LINE_ENDS) + word[cut:]


def cited(before, rng):
    return before + rng.choice(["[3]", "[4][15]", " [7]", "[1, 2]", "[citation needed]"])


# In the order in which they can be combined.
CHANGES = {
    "citation marks": at_random(r"[.,](?= |$)|\w(?=[ ,.])", cited, 0.2),
    "line-end hyphens": at_random(r"\b[A-Za-z][a-z]{4,}\b(?![-\]]| needed)", broken, 0.3),
    "hard wraps": at_random(
        r"(?<=\S) (?=\S)|(?<=\w-)(?=\w)", lambda _, rng: rng.choice(LINE_ENDS), 0.3
    ),
    "ligatures": at_random("|".join(LIGATURES), lambda letters, _: LIGATURES[letters], 0.8),
    "invisible marks": at_random(
        r"[\w.,]", lambda char, rng: char + rng.choice("\u200b\u200d\u200e\u2060\ufeff\u202c"), 0.1
    ),
}


def typeset(text, names, seed):
    rng = random.Random(seed)
    for name in names:
        text = CHANGES[name](text, rng)
    return text


@pytest.mark.parametrize("names", [*([name] for name in CHANGES), list(CHANGES)], ids=", ".join)
def test_the_networks_read_the_same(english, names):
    changed = 0
    for seed, (text, _) in enumerate(NEWS * 10):
        printed = typeset(text, names, seed)
        plain, words = Words(english(text)), Words(english(printed))
        assert words.doc.text == printed
        assert (words.texts, words.sentences()) == (plain.texts, plain.sentences()), printed
        changed += printed != text
    assert changed > 100


@pytest.mark.parametrize("name", CHANGES)
def test_a_hosts_tokens_give_the_same_letters_and_sentences(blank, name):
    def sentences(text):
        words = Words(blank(text))
        return ["".join(words.texts[start:end]) for start, end in words.sentences()]

    for seed, (text, _) in enumerate(NEWS * 5):
        assert sentences(typeset(text, [name], seed)) == sentences(text)


def test_the_encoder_gets_the_same_pieces_from_a_hosts_tokens(trained, blank):
    windower = get_encoder(trained.get_pipe("arglink_transformer").model).windower
    texts = (
        "They ar-\nrested anti-\nwar of\ufb01cers.[3] Why?",
        "They arrested anti-war officers. Why?",
    )
    (printed,), (plain,) = (windower(Words(blank(text))) for text in texts)
    assert printed.ids.tolist() == plain.ids.tolist()


def results(doc):
    def read(span):
        return " ".join(clean(span.text).text.split())

    return (
        [
            (read(e.trigger), e.type, [(a.role, read(a.span)) for a in e.arguments])
            for e in doc._.events
        ],
        [(read(r.arg1), read(r.arg2), r.kind, r.sense) for r in doc._.discourse_relations],
    )


def test_the_shipped_pipeline_finds_the_same(shipped):
    texts = [text for text, _ in NEWS[:4]]
    plain = [results(shipped(text)) for text in texts]
    assert any(events and relations for events, relations in plain)
    assert [results(shipped(typeset(t, CHANGES, seed))) for seed, t in enumerate(texts)] == plain


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_quotation_marks_alone_make_no_hypophora(shipped, marks):
    def kinds(sentences):
        return [relation.kind for relation in shipped(" ".join(sentences))._.discourse_relations]

    said = ["We fled.", "They fired.", "Nobody died."]
    quoted = kinds(marks[0] + text + marks[1] for text in said)
    assert len(quoted) == len(kinds(said)) and "Hypophora" not in quoted


@pytest.mark.parametrize(("text", "possible"), [('"We fled."', False), ('"Who fled?"', True)])
def test_only_a_question_can_be_hypophora(shipped, english, text, possible):
    head = shipped.get_pipe("discourse_rel")
    assert ("Hypophora" not in head._barred(Words(english(text)), (0, 5))) == possible


def test_straight_quotation_marks_are_spaced_as_written(trained, blank):
    windower = get_encoder(trained.get_pipe("arglink_transformer").model).windower
    text = 'We fled." He said "go" and left. "Why? They fired." "No," I said.'
    ids = [i for window in windower(Words(blank(text))) for i in window.ids.tolist()]
    assert windower.tokenizer.decode(ids).strip() == text
