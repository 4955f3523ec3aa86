"""Our heads in spaCy's own English pipelines. Each is skipped unless it is installed."""

import pytest
import spacy

from spacy_arglink import add_pipes

from ..support import links

TEXT = "Hezbollah attacked the barracks in Beirut on Monday. The army had no warning."


def host_results(doc):
    tokens = [(t.tag_, t.pos_, t.lemma_, t.dep_, t.head.i, t.ent_iob_, t.ent_type_) for t in doc]
    return tokens, doc.tensor.tolist()


@pytest.fixture(scope="module", params=["en_core_web_sm", "en_core_web_trf"])
def hosted(request):
    """The host with our heads, and what it said without them."""
    nlp = pytest.importorskip(request.param).load()
    alone = host_results(nlp(TEXT))
    return add_pipes(nlp), alone


def test_both_keep_their_results(hosted, shipped):
    nlp, alone = hosted
    doc, expected = nlp(TEXT), shipped(TEXT)
    assert host_results(doc) == alone
    assert [(e.type, e.score, links(e)) for e in doc._.events] == [
        (e.type, pytest.approx(e.score), links(e)) for e in expected._.events
    ]
    assert doc._.discourse_relations[0].score == pytest.approx(
        expected._.discourse_relations[0].score
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ents", [("attacker", "Hezbollah"), ("place", "Beirut")]),
        (
            "noun_chunks",
            [("attacker", "Hezbollah"), ("place", "Beirut"), ("target", "the barracks")],
        ),
    ],
)
def test_the_hosts_spans_as_candidates(hosted, monkeypatch, source, expected):
    nlp, _ = hosted
    monkeypatch.setattr(nlp.get_pipe("arg_linker"), "candidates", source)
    assert links(nlp(TEXT)._.events[0]) == expected


def test_the_whole_saves_and_loads(hosted, tmp_path):
    nlp, alone = hosted
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert host_results(doc) == alone
    assert links(doc._.events[0]) == links(nlp(TEXT)._.events[0])
