from dataclasses import replace

import pytest
import spacy
import torch
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_arglink import Argument, Event, Incident
from spacy_arglink.pipe.model import HeadInput
from spacy_arglink.tasks.event_links import link_network, pairs
from spacy_arglink.tasks.event_links.clustering import cluster
from spacy_arglink.tasks.event_links.mentions import ALIKE, FIRST, LATEST, mention_of
from spacy_arglink.tasks.event_links.places import Places
from spacy_arglink.tasks.event_links.scoring import score_incidents
from spacy_arglink.text.words import Words

from ..pipe.test_pipe import CNN
from ..support import fact_gold, fit, tiny_pipeline

ATTACK = "conflict.attack.n/a"


@pytest.fixture(scope="module")
def nlp():
    """It joins whatever may be joined."""
    nlp = tiny_pipeline(None, ["event_links"], CNN)
    fit(nlp, 1, fact_gold(nlp.vocab)).get_pipe("event_links").threshold = 0.0
    return nlp


def raids(nlp, *mentions, ending=""):
    """A sentence for each mention, which is its event's fields and perhaps a `place`."""
    text = " ".join(f"Raid in {mention.get('place', 'town')} ." for mention in mentions)
    doc = Doc(nlp.vocab, words=f"{text} {ending}".split())
    events, start = [], 0
    for mention in mentions:
        fields = {"type": ATTACK, **mention}
        end = start + 2 + len(fields.pop("place", "town").split())
        score = fields.pop("place_score", None)
        arguments = [Argument(role="place", span=doc[start + 2 : end], score=score)]
        events.append(Event(trigger=doc[start : start + 1], arguments=arguments, **fields))
        start = end + 1
    doc._.events = events
    return doc


def groups(doc):
    starts = [event.trigger.start for event in doc._.events]
    return [[starts.index(e.trigger.start) for e in i.events] for i in doc._.incidents]


@pytest.mark.parametrize(
    ("field", "first", "second", "joined"),
    [
        ("type", ATTACK, "conflict.attack.bombing", True),
        ("type", ATTACK, "conflict.demonstrate.n/a", False),
        ("status", "actual", "negated", False),
        ("status", "possible", None, True),
        ("date", "2021-03", "2021-03-04", True),
        ("date", "2021-03-04", None, True),
        ("date", "2021-03-04", "2021-03-05", False),
        ("date", "2020", "2021-03", False),
        ("place", "Paris", "France", True),
        ("place", "Houston", "Texas", True),
        ("place", "Paris", "Place Vendôme", True),
        ("place", "Paris", "the store", True),
        ("place", "PARIS", "central Paris", True),
        ("place", "U.S.", "United States", True),
        ("place", "Paris", "Lyon", False),
        ("place", "Ohio", "New Mexico", False),
        ("place", "southern Iran", "Iraq", False),
    ],
)
def test_only_a_conflict_forbids_an_incident(nlp, field, first, second, joined):
    doc = nlp(raids(nlp, {field: first}, {field: second}))
    assert groups(doc) == ([[0, 1]] if joined else [[0], [1]])


@pytest.mark.parametrize(
    ("ending", "incidents"), [("Tolby , a suburb of Varn", 1), ("Tolby and Varn", 2)]
)
def test_the_text_can_put_one_town_inside_another(nlp, ending, incidents):
    doc = nlp(raids(nlp, {"place": "Tolby"}, {"place": "Varn"}, ending=ending))
    assert len(doc._.incidents) == incidents


@pytest.mark.parametrize(("score", "incidents"), [(0.3, 1), (0.8, 2)])
def test_a_doubtful_place_is_no_conflict(nlp, score, incidents):
    doc = nlp(raids(nlp, {"place": "Tolby"}, {"place": "Varn", "place_score": score}))
    assert len(doc._.incidents) == incidents


def clusters(doc, chances):
    words = Words(doc)
    mentions = [mention_of(event, words) for event in doc._.events]
    return cluster(mentions, chances, 0.5, Places(words.texts, []))


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("status", ["actual", None, "negated"]),
        ("date", ["2021-03-04", "2021-03", "2021-03-05"]),
        ("place", ["Paris", "France", "Lyon"]),
    ],
)
def test_a_vague_mention_bridges_no_conflict(nlp, field, values):
    doc = raids(nlp, *({field: value} for value in values))
    assert clusters(doc, {(0, 1): 0.8, (1, 2): 0.9}) == [[0], [1, 2]]
    assert clusters(doc, {(0, 1): 0.9, (1, 2): 0.8}) == [[0, 1], [2]]


@pytest.mark.parametrize(("last", "expected"), [(0.1, [[0, 1], [2]]), (0.45, [[0, 1, 2]])])
def test_a_mention_joins_by_its_mean_chance(nlp, last, expected):
    assert clusters(raids(nlp, {}, {}, {}), {(0, 1): 0.9, (1, 2): 0.6, (0, 2): last}) == expected


def test_a_long_document_has_few_pairs_and_reaches_its_first_event(nlp):
    doc = raids(nlp, *[{}] * 200)
    for_incidents, for_links = nlp.get_pipe("event_links").prepare(Words(doc), 0)
    for item in (for_incidents, for_links):
        assert len(item.pairs) <= 200 * (FIRST + LATEST + ALIKE)
        assert (0, 199) in item.pairs
    assert groups(nlp(doc)) == [list(range(200))]


def test_blocks_change_no_chance(nlp, monkeypatch):
    head, doc = nlp.get_pipe("event_links"), raids(nlp, {}, {"place": "New Mexico"}, *[{}] * 5)
    doc._.events = [*doc._.events, *(Event(trigger=doc[i : i + 1], type=ATTACK) for i in (1, 2, 3))]
    words = Words(doc)
    inputs = HeadInput([doc], [words.tokens], head.prepare(words, 0))
    whole = head.model.predict(inputs)
    for module in (pairs, link_network):
        monkeypatch.setattr(module, "BLOCK", 3)
    torch.testing.assert_close(head.model.predict(inputs), whole)


@pytest.mark.parametrize(("scores", "best"), [([0.3, 0.8], 0.8), ([0.3, None], None), ([0.4], 0.4)])
def test_an_incident_has_the_score_of_its_best_mention(nlp, scores, best):
    (incident,) = nlp(raids(nlp, *({"score": score} for score in scores)))._.incidents
    assert incident.score == best


def test_bare_triggers_are_enough_even_if_one_is_given_twice(nlp):
    doc = nlp.make_doc("The raid ended. It was a short raid.")
    doc.spans["triggers"] = [Span(doc, 8, 9), Span(doc, 1, 2), Span(doc, 1, 2)]
    incidents = nlp(doc)._.incidents
    assert [[e.trigger.start for e in i.events] for i in incidents] == [[1, 8], [1]]
    assert {(incident.type, incident.score) for incident in incidents} == {("event", None)}


def annotated(incidents, **changes):
    doc = raids(spacy.blank("en"), *[{"status": "actual"}] * 5)
    events = [replace(e, **changes.get(f"at_{i}", {})) for i, e in enumerate(doc._.events)]
    doc._.events = [events[i] for group in incidents for i in group]
    doc._.incidents = [Incident(events=[events[i] for i in group]) for group in incidents]
    return doc


def figures(predicted, gold, name):
    scores = score_incidents([Example(predicted, gold)])
    return [scores[f"{name}_{figure}"] for figure in "pr" if f"{name}_{figure}" in scores]


def test_incidents_are_matched_one_to_one():
    gold = annotated([[0, 2], [1]])
    # The first could take either gold incident, and must leave the second its only match.
    assert figures(annotated([[0, 1], [2]]), gold, "incident") == [1, 1]
    assert figures(annotated([[0], [1], [2], [3]]), gold, "incident") == [0.5, 1]
    assert figures(annotated([[0, 1, 2]]), gold, "incident") == [1, 0.5]
    for change, expected in [
        ({"type": "conflict.attack.bombing"}, [1, 1]),
        ({"type": "life.die.n/a"}, [0.5, 0.5]),
        ({"status": "possible"}, [1, 0.5]),
        ({"status": None}, []),
    ]:
        assert figures(annotated([[0, 2], [1]], at_1=change), gold, "incident") == expected


def test_pairs_count_only_where_gold_can_judge_them():
    predicted, gold = annotated([[0, 1, 4], [2]]), annotated([[0, 1], [2, 3]])
    assert figures(predicted, gold, "incident_pair") == [1 / 3, 1 / 2]
    gold._.triggers_partial = True
    assert figures(predicted, gold, "incident_pair") == [1, 1 / 2]
    assert figures(predicted, gold, "incident") == []
    gold._.incidents = None
    assert score_incidents([Example(predicted, gold)]) == {}
