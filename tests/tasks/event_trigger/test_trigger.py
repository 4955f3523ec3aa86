import pytest
import spacy
from spacy.tokens import Doc, Span
from thinc.api import Adam

from spacy_arglink import ArglinkError, Event
from spacy_arglink.pipe.model import get_network
from spacy_arglink.tasks.event_trigger import partial
from spacy_arglink.text.words import Words

from ...support import TEXT, event_gold, examples, tiny_pipeline

STORM = "A storm reached Oster. Two sailors died there. The harbour stayed shut."


def found(doc):
    return [(event.trigger.text, event.type, event.score is None) for event in doc._.events]


def with_trigger(nlp, label):
    doc = nlp.make_doc(TEXT)
    doc.spans["triggers"] = [Span(doc, 6, 7, label)]
    return doc


def test_several_events_in_one_paragraph(trained):
    doc = trained(f"{TEXT} {STORM}")
    assert [event.trigger.text for event in doc._.events] == ["attacked", "died"]
    assert [span.label_ for span in doc.spans["triggers"]] == [e.type for e in doc._.events]


def test_it_writes_events_without_the_linker(trained):
    (event,) = trained(TEXT, disable=["arg_linker"])._.events
    assert (event.trigger.text, event.arguments) == ("attacked", [])


@pytest.mark.parametrize(
    ("label", "expected"), [("life.die.n/a", "life.die.n/a"), ("", "conflict.attack.n/a")]
)
def test_given_triggers_stay_and_are_typed_if_need_be(trained, label, expected):
    doc = with_trigger(trained, label)
    for _ in range(2):
        assert found(trained(doc)) == [("attacked", expected, True)]


def test_an_unknown_type_names_the_nearest(trained):
    for disable in ([], ["event_trigger"]):
        with pytest.raises(ArglinkError, match=r"'life.dye'.*The night.*are life\.die\.n/a"):
            trained(with_trigger(trained, "life.dye"), disable=disable)


def test_a_second_run_recomputes_predicted_triggers(trained, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(trained.get_pipe("event_trigger"), "threshold", 0.0)
        noisy = trained(TEXT)
        patch.setattr(trained.get_pipe("event_trigger"), "threshold", 1.0)
        silent = trained(STORM)
    assert (len(noisy._.events) > 5, silent._.events) == (True, [])
    assert found(trained(Doc.from_docs([noisy, silent]))) == [
        ("attacked", "conflict.attack.n/a", False),
        ("died", "life.die.n/a", False),
    ]


def test_a_second_run_after_merging_tokens(trained):
    for doc, given in ((trained(TEXT), False), (with_trigger(trained, "life.die.n/a"), True)):
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[0:3])
        assert [(text, was_given) for text, _, was_given in found(trained(doc))] == [
            ("attacked", given)
        ]


def test_a_second_run_after_a_merge_that_leaves_the_groups_past_the_end(trained):
    doc = trained.make_doc(TEXT)
    doc.spans["triggers"] = [Span(doc, 14, 15, "life.die.n/a")]
    doc.spans["candidates"] = doc.spans["discourse_arg1"] = [doc[13:14]]
    doc.spans["discourse_arg2"] = [doc[15:17]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:12])
    assert found(trained(doc)) == [("saw", "life.die.n/a", True)]
    assert doc._.discourse_relations[0].arg2.text == "them leave"


def test_a_group_that_the_user_changed_counts_as_given(trained):
    doc = trained(TEXT)
    doc.spans["triggers"] = []
    assert trained(doc)._.events == []


def test_a_trigger_added_to_the_predicted_ones_is_kept_beside_them(trained):
    doc = trained(TEXT)
    doc.spans["triggers"].append(Span(doc, 1, 2, "life.die.n/a"))
    for _ in range(2):
        assert found(trained(doc)) == [
            ("night", "life.die.n/a", True),
            ("attacked", "conflict.attack.n/a", False),
        ]


@pytest.mark.parametrize("initialized", [True, False])
def test_unmarked_uses_weigh_less_only_under_partial_gold(saved, blank, initialized):
    doc = blank("They attack. We attacked. You attack. I attack. All sleep.")
    doc._.events = [Event(trigger=doc[1:2], type="conflict.attack.n/a")]
    head = spacy.load(saved).get_pipe("event_trigger")
    assert head.prepare_gold(Words(doc), 0, doc)[0][1].weights.min() == 1
    doc._.triggers_partial = True
    if initialized:
        head.initialize(lambda: examples([doc]))
    weights = head.prepare_gold(Words(doc), 0, doc)[0][1].weights
    expected = [1, partial.BALANCE / 3, partial.NEVER_MARKED]
    assert weights[[1, 4, 13], 0].tolist() == pytest.approx(expected)
    if initialized:
        head.initialize(lambda: examples([doc]), unmarked_weight=0.5)
        weights = head.prepare_gold(Words(doc), 0, doc)[0][1].weights
        halved = [1, expected[1] / 2, expected[2] / 2]
        assert weights[[1, 4, 13], 0].tolist() == pytest.approx(halved)


def test_untyped_gold_teaches_where_triggers_are_and_nothing_else(encoder):
    nlp = tiny_pipeline(encoder, ["event_trigger", "arg_linker"])
    nlp.initialize(lambda: examples(event_gold(nlp.vocab)))
    gold = nlp.make_doc(TEXT)
    gold.spans["untyped_triggers"] = [gold[3:4]]
    types = get_network(nlp.get_pipe("event_trigger").model).types.nodes.clone()
    optimizer, losses = Adam(0.008), {}
    for _ in range(30):
        nlp.update(examples([gold]), sgd=optimizer, losses=losses)
    assert [event.trigger.text for event in nlp(TEXT)._.events] == ["calm"]
    assert losses["arg_linker"] == 0
    assert get_network(nlp.get_pipe("event_trigger").model).types.nodes.equal(types)
