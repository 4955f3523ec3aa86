import random
from itertools import permutations

import pytest
import spacy
import torch
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from spacy_arglink import Event, EventLink, Incident
from spacy_arglink.errors import ArglinkError
from spacy_arglink.pipe.head import CALIBRATION
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pipe.weights import WEIGHTS_FILE, save_weights
from spacy_arglink.tasks.event_links.gold import PLOTS
from spacy_arglink.tasks.event_links.graph import Paths, without_conflicts
from spacy_arglink.tasks.event_links.link_scoring import score_links
from spacy_arglink.tasks.event_links.linking import Link, consistent, propose
from spacy_arglink.tasks.event_links.mentions import mention_of
from spacy_arglink.text.words import Words

from ..pipe.test_pipe import CNN
from ..support import examples, fact_gold, fit, tiny_pipeline

VOCAB = spacy.blank("en").vocab
BOTH_KINDS = {"event_links.cause": True, "event_links.before": True}


def story(links="", incidents=None, size=4, **fields):
    """An event on each word. In `links`, "0>1" is a cause and "0<1" is a `before`."""
    doc = Doc(VOCAB, words=["raid"] * size, sent_starts=[True] + [False] * (size - 1))
    doc._.events = events = [
        Event(trigger=doc[i : i + 1], type="event", **{k: v[i] for k, v in fields.items()})
        for i in range(size)
    ]
    if incidents:
        doc._.incidents = [Incident(events=[events[i] for i in group]) for group in incidents]
    doc._.event_links = [
        EventLink(source=events[i], target=events[j], kind=kind) for kind, (i, j) in parse(links)
    ]
    doc._.gold_fields = BOTH_KINDS
    return doc


def parse(links):
    return [("cause" if s == ">" else "before", (int(i), int(j))) for i, s, j in links.split()]


def shown(doc):
    return [(k.kind, k.source.trigger.text, k.target.trigger.text) for k in doc._.event_links]


@pytest.mark.parametrize(
    ("proposed", "fields", "kept"),
    [
        ("0<1 1<2 2<0", {}, "0<1 1<2"),
        ("0<1 1<2 0<2", {}, "0<1 1<2"),
        ("0>1 1>2 0<2", {}, "0>1 1>2"),
        ("0>1 1>2 0>2", {}, "0>1 0>2 1>2"),
        ("0<1 0>1", {}, "0>1"),
        ("1<0 0>1", {}, "0>1"),
        ("0<1 1<2 2>0", {}, "0<1 2>0"),
        ("0<1", {"date": ["2021", "2020", None]}, ""),
        ("0>1", {"date": ["2021-03-05", "2021-03-04", None]}, ""),
        ("0<1 1<2", {"date": ["2021", None, "2020-05"]}, "0<1"),
        ("0<1 1<2", {"date": ["2021-03-04", "2021-03", "2021-03-04"]}, "0<1 1<2"),
        ("0<1 1<2", {"date": ["2021-03-05", "2021-03", "2021-03-04"]}, "0<1"),
        ("0<1 1>2", {"status": ["actual", "negated", "actual"]}, "1>2"),
    ],
)
def test_links_agree_with_each_other_and_the_dates(proposed, fields, kept):
    """Each proposed link scores less than the one before it."""
    doc = story(size=3, **fields)
    mentions = [mention_of(event, Words(doc)) for event in doc._.events]
    links = [Link(*link, 0.9 - n / 10) for n, link in enumerate(parse(proposed))]
    assert [link[:2] for link in consistent(links, [0, 1, 2], mentions)] == parse(kept)


@pytest.mark.parametrize("seed", range(5))
def test_no_chain_in_a_tangle_returns_or_runs_against_the_calendar(seed):
    rng, size = random.Random(seed), 25
    dates = rng.choices([None, None, "2019", "2020", "2021"], k=size)
    strengths = {edge: rng.random() for edge in rng.sample(list(permutations(range(size), 2)), 90)}
    edges = without_conflicts(strengths, dates)
    paths = Paths(size, edges)
    assert edges and all(paths.order(*edge) == 1 for edge in edges)
    for first, second in permutations(range(size), 2):
        if dates[first] and dates[second] and paths.order(first, second) == 1:
            assert dates[first] <= dates[second]


@pytest.mark.parametrize(("forward", "expected"), [(3.0, [1, 2]), (-3.0, [2, 1])])
def test_a_link_names_the_mentions_with_the_most_evidence(forward, expected):
    logits = torch.tensor([[-2.0, 0, 0, -forward], [2.0, 0, 0, forward]])
    chances, mentions = propose("cause", logits, [(0, 1), (1, 2)], incidents=[0, 1, 0])
    assert mentions.tolist() == [expected]
    assert 0.7 < chances.item() < 0.9


@pytest.fixture(scope="module")
def nlp():
    nlp = tiny_pipeline(None, ["event_links"], CNN)
    return fit(nlp, 25, fact_gold(nlp.vocab))


def run(nlp):
    return list(nlp.pipe(eg.predicted for eg in examples(fact_gold(nlp.vocab))))


def test_both_kinds_are_learnt(nlp):
    first, second = run(nlp)
    assert [(kind, target) for kind, _, target in shown(first)] == [("cause", "perished")]
    assert set(shown(second)) == {("before", "shelled", "bombed"), ("before", "bombed", "meet")}


def test_thresholds_apply_to_calibrated_scores(nlp, monkeypatch):
    head = nlp.get_pipe("event_links")
    monkeypatch.setitem(head.cfg, CALIBRATION, {"before": [0.0, 1.0]})
    assert [k.score for k in run(nlp)[1]._.event_links] == pytest.approx([0.731] * 2, abs=1e-3)
    monkeypatch.setattr(head, "before_threshold", 0.75)
    first, second = run(nlp)
    assert shown(first) and shown(second) == []


def test_gold_without_links_trains_a_head_that_writes_none():
    nlp = tiny_pipeline(None, ["event_links"], CNN)
    gold = fact_gold(nlp.vocab)
    for doc in gold:
        doc._.gold_fields, doc._.event_links = {}, None
    doc, _ = run(fit(nlp, 1, gold))
    assert doc._.incidents and doc._.event_links is None


@pytest.mark.parametrize(("only", "moves"), [("links", True), ("incidents", False)])
def test_one_part_can_train_alone(nlp, tmp_path, only, moves):
    save_weights(nlp, tmp_path / WEIGHTS_FILE)
    second = tiny_pipeline(None, ["event_links"], CNN)
    head, batch = second.get_pipe("event_links"), examples(fact_gold(second.vocab))
    head.initialize(lambda: batch, init_from=str(tmp_path), only=only)
    start = {key: p.clone() for key, p in get_network(head.model).named_parameters()}
    head.update(batch, sgd=Adam(0.01, L2=0.2))
    moved = [k for k, p in get_network(head.model).named_parameters() if not p.equal(start[k])]
    assert {key.startswith("links.") for key in moved} == {moves}


@pytest.mark.parametrize(("only", "message"), [("links", "no links to learn"), ("cause", "`only`")])
def test_a_part_that_cannot_train_is_an_error(only, message):
    gold = story(incidents=[[0, 1]])
    gold._.gold_fields, gold._.event_links = {}, None
    head = tiny_pipeline(None, ["event_links"], CNN).get_pipe("event_links")
    with pytest.raises(ArglinkError, match=message):
        head.initialize(lambda: examples([gold]), only=only)


def test_plot_links_need_their_own_gold(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("event_links"), "plot_links", True)
    with pytest.raises(ArglinkError, match="`plot_links`, and was not trained on any"):
        run(nlp)


def figures(predicted, gold, *names):
    scores = score_links([Example(predicted, gold)])
    return [scores.get(name) for name in names]


def test_a_cause_is_right_between_any_mentions_of_the_gold_incidents_but_only_once():
    gold, names = story("0>2 2>3", [[0, 1], [2], [3]]), ("cause_link_p", "cause_link_r")
    assert figures(story("1>2"), gold, *names) == [1, 0.5]
    assert figures(story("0>2 1>2 3>2 0>3"), gold, *names) == [0.25, 0.5]


def test_order_is_scored_through_chains_on_both_sides():
    gold = story("0<1 1<2 2<3")
    names = [f"before_link_{name}" for name in ("p", "r", "ordered", "acc")]
    assert figures(story("0<2"), gold, *names) == [1, 0, 0, None]
    assert figures(story("0<3 3>1"), gold, *names) == pytest.approx([1, 1 / 3, 1 / 3, 1])
    assert figures(story("0<1 2<1"), gold, *names) == pytest.approx([0.5, 1 / 3, 2 / 3, 0.5])


def test_gold_with_some_links_gives_accuracy_and_no_precision():
    gold = story("0<1")
    gold._.gold_fields = {"event_links.before": False}
    names = ("before_link_acc", "before_link_p", "cause_link_p")
    assert figures(story("0<1 2>3"), gold, *names) == [1, None, None]


def test_plot_links_count_inside_their_sentences_in_either_direction():
    gold = story("0>1 1>2 0>3")
    gold.spans[PLOTS] = [gold[:3], gold[3:]]
    names = ("plot_link_p", "plot_link_r", "cause_link_f")
    assert figures(story("1>0 2>3"), gold, *names) == [1, 0.5, None]
