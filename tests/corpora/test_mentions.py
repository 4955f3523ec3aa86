"""The readers of OneIE, TextEE and WikiEvents, on invented records."""

import json

import pytest

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.corpora.events import oneie, textee, wikievents
from spacy_arglink.corpora.reading import ReadRequest
from spacy_arglink.io.docbin import read_docs, write_docs
from spacy_arglink.text.sentences import has_sentences

from ..support import event_gold, links

SENTENCES = ["Raiders left Lund .", "They burnt the mill ."]
TOKENS = " ".join(SENTENCES).split()


def mention(start, end, **fields):
    return {"start": start, "end": end, "text": " ".join(TOKENS[start:end]), **fields}


def attack(*arguments):
    return [{"event_type": "Attack", "trigger": mention(5, 6), "arguments": list(arguments)}]


RECORD = {
    "doc_id": "d",
    "tokens": TOKENS,
    "entity_mentions": [
        mention(6, 8, id="mill", entity_type="FAC"),
        mention(0, 1, id="raiders", entity_type="PER"),
        mention(2, 3, id="lund", entity_type="GPE"),
    ],
    "event_mentions": attack(
        {"entity_id": "mill", "role": "Target"}, {"entity_id": "raiders", "role": "Attacker"}
    ),
}
EXTRAS = {
    oneie: {"sent_id": "d-0", "relation_mentions": []},
    textee: {"wnd_id": "d_1", "lang": "en"},
    wikievents: {"sentences": [[[[w, 0, 0] for w in s.split()], s] for s in SENTENCES]},
}


@pytest.fixture
def read(blank, tmp_path):
    def run(reader, **changes):
        path = tmp_path / "a.json"
        path.write_text(f"\n{json.dumps(RECORD | EXTRAS[reader] | changes)}\n")
        request = ReadRequest(path, blank)
        return list(reader.read(request)), request.notes

    return run


@pytest.mark.parametrize(
    ("reader", "source", "starts"),
    [
        (oneie, ("d-0", {"doc_id": "d"}), [0]),
        (textee, ("d_1", {"doc_id": "d"}), None),
        (wikievents, ("d", {}), [0, 4]),
    ],
)
def test_a_record(read, blank, tmp_path, reader, source, starts):
    docs, notes = read(reader)
    write_docs(docs, tmp_path / "a.spacy")
    (doc,) = read_docs(tmp_path / "a.spacy", blank.vocab)
    (event,) = doc._.events
    assert (event.trigger.text, event.type, notes) == ("burnt", "Attack", {})
    assert links(event) == [("Attacker", "Raiders"), ("Target", "the mill")]
    assert [(span.text, span.label_) for span in doc.spans["candidates"]] == [
        ("Raiders", ""),
        ("Lund", ""),
        ("the mill", ""),
    ]
    assert (doc._.triggers_partial, doc._.discourse_relations) == (False, None)
    assert (to_dict(doc)["id"], to_dict(doc)["meta"]) == source
    assert ([s.start for s in doc.sents] if has_sentences(doc) else None) == starts


@pytest.mark.parametrize("reader", EXTRAS)
def test_nothing_found_is_still_annotated(read, reader):
    (doc,), _ = read(reader, entity_mentions=[], event_mentions=[])
    assert (doc._.events, list(doc.spans["candidates"])) == ([], [])


def test_textee_knows_rams_for_partial(read):
    (doc,), notes = read(textee, doc_id="nw_RC00")
    assert (doc._.triggers_partial, notes.total()) == (True, 1)


def test_ids(read, blank):
    (doc,), _ = read(oneie, sent_id=None, wnd_id="d-3")
    assert to_dict(doc)["id"] == "d-3"
    assert to_dict(event_gold(blank.vocab)[0])["id"] == "train0"


@pytest.mark.parametrize(
    ("changes", "note"),
    [
        ({"entity_mentions": [*RECORD["entity_mentions"], mention(0, 1, id="b")]}, "merged"),
        ({"event_mentions": attack(mention(4, 5, role="Attacker"))}, "no entity mention"),
        ({"event_mentions": attack(mention(6, 8, role="Target", text="mill"))}, "text differs"),
        ({"relation_mentions": [{}]}, "relations not read"),
        ({"tokens": [], "event_mentions": []}, "without tokens"),
    ],
)
def test_adjustments_are_counted(read, changes, note):
    docs, notes = read(textee, **changes)
    assert [(note in key, count) for key, count in notes.items()] == [(True, 1)]
    assert all(len(doc.spans["candidates"]) == 3 and doc._.events[0].arguments for doc in docs)


@pytest.mark.parametrize(
    ("reader", "changes", "cause"),
    [
        (oneie, {"tokens": "Not split"}, "tokens: expected a list"),
        (oneie, {"tokens": ["a", ""]}, r"tokens\[1\]: a token cannot be empty"),
        (oneie, {"sent_id": None}, "sent_id: expected a string"),
        (oneie, {"event_mentions": None}, "event_mentions: expected a list"),
        (oneie, {"entity_mentions": []}, "entity_id: .* no entity mention 'mill'"),
        (textee, {"entity_mentions": [mention(2, 2, id="a")]}, "Ends are exclusive"),
        (textee, {"entity_mentions": [mention(8, 10, id="a")]}, "no range in 9 tokens"),
        (textee, {"entity_mentions": [mention(0, n, id="a") for n in (1, 2)]}, "two diff"),
        (textee, {"event_mentions": attack(mention(0, 1))}, "role: expected a string"),
        (wikievents, {"sentences": []}, "hold 0 tokens, but `tokens` has 9"),
        (wikievents, {"sentences": [TOKENS]}, "a list of its tokens, then its text"),
    ],
)
def test_a_bad_record_names_its_line_and_field(read, reader, changes, cause):
    with pytest.raises(ArglinkError, match=f"a.json, line 2: record.*{cause}"):
        read(reader, **changes)
