import pytest
import spacy
from spacy.training import Example

from spacy_arglink import Argument, Event
from spacy_arglink.annotations.nesting import merged, nest
from spacy_arglink.evaluation.gold import make_example
from spacy_arglink.tasks.arg_linker.scoring import score_links

from ...support import fit, links, tiny_pipeline


def gold(nlp):
    """One trigger has two events, and each is the theme of another."""
    doc = nlp.make_doc("Frost delayed the launch of Arrow and Bolt.")
    launches = [
        Event(
            trigger=doc[3:4], type="Launch", arguments=[Argument(role="Theme", span=doc[i : i + 1])]
        )
        for i in (5, 7)
    ]
    cause = Argument(role="Cause", span=doc[0:1])
    delays = [
        Event(
            trigger=doc[1:2],
            type="Delay",
            arguments=[cause, Argument(role="Theme", span=doc[3:4], event=e)],
        )
        for e in launches
    ]
    doc._.events = [*delays, *launches]
    return doc


def test_events_on_one_trigger_are_given_and_scored_once(blank):
    reference, predicted = gold(blank), gold(blank)
    predicted._.events = [
        Event(
            trigger=e.trigger,
            type=e.type,
            arguments=[Argument(role=a.role, span=a.span) for a in e.arguments],
        )
        for e in merged(reference._.events)
    ]
    scores = score_links([Example(predicted, reference)])
    assert (scores["typed_link_f"], scores["link_r"]) == pytest.approx((1, 4 / 6))
    assert len(make_example(reference, "triggers").predicted.spans["triggers"]) == 2


def test_a_pipeline_learns_events_as_arguments(encoder, tmp_path):
    nlp = tiny_pipeline(encoder, ["event_trigger", "arg_linker"])
    fit(nlp, 50, [gold(nlp)]).to_disk(tmp_path)
    nlp, text = spacy.load(tmp_path), gold(nlp).text
    delay, launch = nlp(text)._.events
    assert links(launch) == [("Theme", "Arrow"), ("Theme", "Bolt")]
    assert [(a.role, a.event) for a in delay.arguments] == [("Cause", None), ("Theme", launch)]
    nlp.get_pipe("arg_linker").candidates = "ents"
    doc = nlp.make_doc(text)
    doc.ents = [doc.char_span(0, 5, "WEATHER")]
    assert links(nlp(doc)._.events[0]) == [("Cause", "Frost"), ("Theme", "launch")]


def chain(doc, targets):
    return [
        Event(
            trigger=doc[i : i + 1],
            type="T",
            arguments=[Argument(role="R", span=doc[j : j + 1], score=score)],
        )
        for i, (j, score) in enumerate(targets)
    ]


def test_the_weakest_link_of_a_circle_stays_a_span(blank):
    doc = blank("a b c d")
    events = chain(doc, [(1, 0.9), (2, 0.3), (0, 0.8), (3, 0.9)])
    doc._.events = nest(events, {"T": ["R"]})
    assert [e.arguments[0].event is not None for e in doc._.events] == [True, False, True, False]
    assert nest(events, {"T": ["Other"]}) == events


def test_a_long_chain_is_cut_at_the_limit(blank):
    events = nest(chain(blank("a " * 41), [(i + 1, 0.5) for i in range(40)]), {"T": ["R"]})
    assert [i for i, e in enumerate(events) if e.arguments[0].event is None] == [15, 31, 39]
