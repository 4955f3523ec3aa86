"""EWT, PropBank, UDS and MEANTIME, in invented files of their layouts."""

import json
import zipfile
from collections import Counter

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.recipes.facts import propbank
from spacy_arglink.recipes.facts.event_status import datasets
from spacy_arglink.tasks.event_status.gold import accepted_statuses

# Each sentence has one predicate: its words, their brackets, and raters' answers with confidences.
TRAIN = [
    ("The old ferry sank", "(ARG1* * *) (V*)", [(1, 4)]),
    ("It never sailed", "(ARG1*) (ARGM-NEG*) (V*)", [(0, 4)]),
    ("It may leak", "(ARG1*) (ARGM-MOD*) (V*)", [(0, 1), (0, 2)]),
    ("Please row", "* (V*)", [(0, 3)]),
    ("No rescue", "(ARGM-NEG*) (V*)", []),
    ("Gulls circled", "* (V*)", [(1, 4), (0, 4)]),
    ("Tides turn", "* (V*)", [(1, 1)]),
    ("Nets never tear", "* (ARGM-NEG*) (V*)", [(1, 4)]),
    ("Anchors held", "* (V*)", [(1, 4)]),
]
HELD_OUT = [
    ("Anchors held", "* (V*)", [(1, 4), (1, 0)]),
    ("Oars never broke", "* (ARGM-NEG*) (V*)", [(0, 4), (0, 4)]),
    ("Sails rose", "* (V*)", [(1, 4)]),
]
MENTIONS = {
    "fell": "POS CERTAIN NON_FUTURE NONE",
    "rose": "NEG CERTAIN FUTURE NONE",
    "merge": "POS CERTAIN FUTURE NONE",
    "trade": "POS CERTAIN NON_FUTURE GEN",
    "said": "",
}
SKELETON = "propbank/data/google/ewt/weblog/00/{}.xml.gold_skel"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_split(assets, split, sentences, ratings):
    treebank = skeleton = ""
    for number, (text, brackets, answers) in enumerate(sentences, 1):
        for i, (word, bracket) in enumerate(zip(text.split(), brackets.split(), strict=True), 1):
            treebank += f"{i}\t{word}" + "\t_" * 8 + "\n"
            roleset = f"{word} {word}.01" if bracket == "(V*)" else "- -"
            skeleton += f"doc 0 {i} [WORD] {'VB' if answers else 'NN'} * {roleset} {bracket}\n"
        treebank, skeleton = treebank + "\n", skeleton + "\n"
        if answers:
            values, confidences = (dict(enumerate(each)) for each in zip(*answers, strict=True))
            verb = {"factuality": {"factual": {"value": values, "confidence": confidences}}}
            ratings[f"ewt-{split}-{number}"] = {f"ewt-{split}-{number}-semantics-pred-{i}": verb}
    write(assets / f"ewt/not-to-release/file-lists/files.{split}", f"weblog/{split}.xml.conllu\n")
    write(assets / f"ewt/not-to-release/sources/weblog/{split}.xml.conllu", treebank)
    if split != "test":
        write(assets / SKELETON.format(split), skeleton)


@pytest.fixture
def assets(tmp_path, blank):
    ratings = {}
    for split, sentences in (("train", TRAIN), ("dev", HELD_OUT), ("test", HELD_OUT)):
        write_split(tmp_path, split, sentences, ratings)
    (folder := tmp_path / "uds/decomp/data/2.0/raw/sentence/annotations").mkdir(parents=True)
    with zipfile.ZipFile(folder / "factuality.zip", "w") as archive:
        archive.writestr("factuality.json", json.dumps({"data": ratings}))
    tokens = mentions = ""
    for i, (word, values) in enumerate(MENTIONS.items()):
        names = ["polarity", "certainty", "time", "special_cases"]
        attributes = " ".join(f'{k}="{v}"' for k, v in zip(names, values.split(), strict=False))
        tokens += f'<token t_id="{i}" sentence="{i // 2}">{word}</token>'
        mentions += f'<EVENT_MENTION {attributes}><token_anchor t_id="{i}"/></EVENT_MENTION>'
    for name in ("1_shares", "2_banks"):
        path = tmp_path / f"meantime/data/x/intra_cross-doc_annotation/corpus_stock/{name}.xml"
        write(path, f"<Document>{tokens}<Markables>{mentions}</Markables></Document>")
    write_docs([set_source(blank("Banks"), "meantime/2")], tmp_path / "news-dev.spacy")
    return tmp_path


def test_passages_hold_whole_sentences_and_their_roles(assets, blank, monkeypatch):
    monkeypatch.setattr(propbank, "MAX_WORDS", 7)
    notes = Counter()
    first, second, *_ = propbank.read_passages(assets, "train", blank.vocab, notes)
    assert [s.text for s in first.doc.sents] == ["The old ferry sank", "It never sailed"]
    assert [[(role.label_, role.text) for role in p.roles] for p in first.predicates] == [
        [("ARG1", "The old ferry")],
        [("ARG1", "It"), ("ARGM-NEG", "never")],
    ]
    assert (second.first_sentence, second.predicates[1].word.text) == (3, "row") and not notes
    (uncovered,) = propbank.read_passages(assets, "test", blank.vocab, notes)
    assert uncovered.predicates is None and notes.total() == 1


def test_the_labels(assets, blank):
    written = {name: (docs, notes) for name, docs, notes in datasets(assets, assets, blank)}
    labels = {
        name: [(t.text, " or ".join(s)) for doc in docs for t, s in accepted_statuses(doc)]
        for name, (docs, _) in written.items()
    }
    assert labels["uds-train"] == [
        ("sank", "actual"),
        ("sailed", "negated"),
        ("leak", "possible"),
        ("row", "negated or possible"),
        ("rescue", "negated"),
    ]
    assert list(written["uds-train"][1].values()) == [1, 1, 1, 1]
    scored = [("held", "actual"), ("broke", "negated or possible")]
    assert labels["uds-dev"] == labels["uds-test"] == scored
    assert labels["meantime-status-train"] == [
        ("fell", "actual"),
        ("rose", "negated"),
        ("merge", "possible"),
        ("trade", "possible"),
    ]
    assert written["meantime-status-train"][0][0].text == "fell rose merge trade "


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (SKELETON.format("train"), b"(V*)", b"(V*) *", "train.xml.gold_skel: expected a column"),
        ("uds/decomp/data/2.0/raw/sentence/annotations/factuality.zip", b"PK", b"", "Fetch uds"),
    ],
)
def test_a_damaged_file_is_named(assets, blank, file, old, new, message):
    (assets / file).write_bytes((assets / file).read_bytes().replace(old, new))
    with pytest.raises(ArglinkError, match=message):
        list(datasets(assets, assets, blank))
