from collections import Counter
from dataclasses import replace

import pytest
from spacy.training import Example

from spacy_arglink import DiscourseRelation, Event
from spacy_arglink.evaluation import intervals, predictions
from spacy_arglink.tasks.event_links.gold import PLOTS
from spacy_arglink.tasks.event_trigger.scoring import score_types

from ..support import all_gold, fact_gold, fit, tiny_pipeline


def share(counts):
    return counts[True] / sum(counts.values())


def test_a_share_gets_the_binomial_interval():
    documents = [Counter([i < 240]) for i in range(400)]
    assert intervals.bootstrap(documents, share) == pytest.approx([0.552, 0.648], abs=0.006)


def test_errors_that_come_by_the_document_widen_it():
    low, high = intervals.bootstrap([Counter({i < 12: 20}) for i in range(20)], share)
    assert low < 0.45 and high > 0.75


def rare_gold(vocab):
    """With plot links, attributes, and both layers of relations."""
    doc = fact_gold(vocab)[0]
    first, second = doc[:7], doc[7:12]
    doc._.events = [replace(event, attributes={"Severity": "high"}) for event in doc._.events]
    doc._.discourse_relations = [
        DiscourseRelation(arg1=first, arg2=second, kind="Implicit", sense="Expansion.Conjunction")
    ]
    doc._.clause_relations = []
    doc.spans[PLOTS] = [doc[:]]
    return doc


def test_each_measure_is_the_published_score(encoder):
    nlp = tiny_pipeline(encoder)
    gold = [*all_gold(nlp.vocab), rare_gold(nlp.vocab)]
    fit(nlp, 5, gold)  # half-trained, so that it makes errors
    compared = {}
    for given, examples in predictions.predict(
        nlp, gold, ["spans", "nothing", "untyped", "triggers"]
    ).items():
        scores = predictions.score(nlp, examples, given)
        for name, (low, high) in intervals.intervals(examples, scores).items():
            count, score = intervals.measures()[name]
            assert score(sum(map(count, examples), Counter())) == pytest.approx(scores[name])
            assert low <= scores[name] <= high
            compared[name] = scores[name]
    assert compared.keys() == intervals.measures().keys()
    assert 0 < compared["link_f"] < 1


def test_types_are_scored_level_by_level(blank):
    ours, gold = blank("a b c d"), blank("a b c d")
    gold._.events = [Event(trigger=gold[i : i + 1], type="x.y.z") for i in range(4)]
    types = ["x.y.z", "x.y.n/a", "x.q.z"]
    ours._.events = [Event(trigger=ours[i : i + 1], type=name) for i, name in enumerate(types)]
    assert score_types([Example(ours, gold)]) == pytest.approx(
        {"type_acc_1": 1, "type_acc_2": 2 / 3, "type_acc_3": 1 / 3}
    )
