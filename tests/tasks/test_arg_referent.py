import itertools

import pytest
import spacy
import torch
from spacy.tokens import Span
from spacy.training import Example

from spacy_arglink import ArglinkError, Argument, Event
from spacy_arglink.evaluation.gold import make_example
from spacy_arglink.pipe.model import get_network
from spacy_arglink.tasks.arg_referent.pairs import same_entity
from spacy_arglink.tasks.arg_referent.scoring import referents_of, score_referents
from spacy_arglink.text.words import Words

from ..pipe.test_pipe import CNN
from ..support import event_gold, fact_gold, fit, tiny_pipeline

STORY = "Mayor Ada Okafor hired a clerk . Okafor said she paid him . Mira and Tomas know they won ."
CHAINS = {
    "coref_names": [(1, 3, "a"), (7, 8, "a"), (13, 14, "m"), (15, 16, "t"), (13, 16, "both")],
    "coref_descriptions": [(5, 6, "c")],
    "coref_pronouns": [(9, 10, "a"), (11, 12, "c"), (17, 18, "both")],
}
REFERENTS = {(9, 10): (7, 8), (11, 12): (5, 6), (17, 18): (13, 16), (7, 8): None, (5, 6): None}


def annotated(nlp, referents, text=STORY, chains=None):
    doc = nlp.make_doc(text)
    arguments = [
        Argument(role="party", span=doc[slice(*span)], referent=found and doc[slice(*found)])
        for span, found in referents.items()
    ]
    doc._.events = [Event(trigger=doc[3:4], type="hire", arguments=arguments)]
    for key, mentions in (chains or {}).items():
        doc.spans[key] = [Span(doc, *mention) for mention in mentions]
    return doc


def resolved(doc):
    return {span.text: found and found.text for span, found in referents_of(doc).values()}


@pytest.fixture(scope="module")
def nlp():
    nlp = tiny_pipeline(None, ["arg_referent"], CNN)
    return fit(nlp, 80, [annotated(nlp, REFERENTS, chains=CHAINS)])


def test_a_pronoun_gets_the_fullest_name_or_else_a_description(nlp):
    assert resolved(nlp(annotated(nlp, dict.fromkeys(REFERENTS)))) == {
        "she": "Ada Okafor",
        "him": "clerk",
        "they": "Mira and Tomas",
        "Okafor": None,
        "clerk": None,
    }


def test_an_earlier_referent_is_replaced(nlp):
    assert resolved(nlp(annotated(nlp, {(7, 8): (13, 14)}))) == {"Okafor": None}


def test_given_triggers_become_events_and_none_at_all_is_an_error(nlp):
    doc = nlp.make_doc(STORY)
    with pytest.raises(ArglinkError, match="needs events"):
        nlp(doc)
    doc.spans["triggers"] = [doc[3:4]]
    assert [event.trigger.text for event in nlp(doc)._.events] == ["hired"]


def test_a_long_document_is_read_in_windows_around_its_arguments(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    narrow = spacy.load(tmp_path, config={"components.arg_referent.model.window": 40})
    pronouns = [(start + 9, start + 10) for start in range(0, 400, 20)]
    doc = annotated(narrow, dict.fromkeys([*pronouns, (300, 400)]), " ".join([STORY] * 20))
    passages = narrow.get_pipe("arg_referent").prepare(Words(doc), 0)
    assert max(len(passage.sentence) for passage in passages) == 40
    assert sum(len(passage.queries) for passage in passages) == 21
    found = [pair for pair in referents_of(narrow(doc)).values() if pair[0].text == "she"]
    assert len(found) == 20
    assert all(
        name.text == "Ada Okafor" and abs(she.start - name.start) < 40 for she, name in found
    )
    with pytest.raises(ArglinkError, match="at least 16"):
        spacy.load(tmp_path, config={"components.arg_referent.model.window": 0})


def test_a_referent_beyond_the_window_still_trains():
    nlp = tiny_pipeline(None, ["arg_referent"], CNN)
    gold = annotated(nlp, {(189, 190): (1, 3)}, " ".join([STORY] * 10))
    get_network(fit(nlp, 0, [gold]).get_pipe("arg_referent").model).window = 16
    assert 0 < nlp.update([make_example(gold, "spans")])["arg_referent"] < 1000


def test_a_mention_without_an_entity_is_an_error(nlp):
    gold = annotated(nlp, REFERENTS, chains={"coref_names": [(1, 3, "")]})
    with pytest.raises(ArglinkError, match="'Ada Okafor' in doc.spans.'coref_names'.* no label"):
        score_referents([Example(gold, gold)])


def test_the_chance_of_one_entity_is_that_of_all_the_ways_to_link():
    logits = torch.randn(4, 4, generator=torch.Generator().manual_seed(0))
    choices = logits.masked_fill(torch.ones(4, 4).triu(1).bool(), -torch.inf).softmax(-1)
    expected = torch.zeros(4, 4)
    for links in itertools.product(*(range(i + 1) for i in range(4))):
        roots = torch.arange(4)
        for mention, antecedent in enumerate(links):
            roots[mention] = roots[antecedent]
        expected += choices[range(4), links].prod() * (roots[:, None] == roots)
    assert torch.allclose(same_entity(choices.tril(-1)), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("chains", "pronoun", "gold", "guess", "right"),
    [
        (None, (9, 10), (7, 8), (1, 3), True),  # the name in full
        (None, (9, 10), (1, 3), (7, 8), False),  # less than the gold has
        (None, (9, 10), (7, 8), (13, 14), False),
        (CHAINS, (9, 10), (1, 3), (7, 8), True),  # any mention of the entity
        (CHAINS, (9, 10), (7, 8), (7, 9), False),
        (CHAINS, (9, 10), (7, 8), (9, 10), False),  # a pronoun
        (CHAINS, (17, 18), (13, 16), (15, 16), False),  # one of the two
    ],
)
def test_what_counts_as_right(blank, chains, pronoun, gold, guess, right):
    example = Example(
        annotated(blank, {pronoun: guess}), annotated(blank, {pronoun: gold}, chains=chains)
    )
    assert score_referents([example])["referent_f"] == right


def test_a_missed_argument_is_a_miss_and_a_needless_referent_is_wrong(blank):
    guess = annotated(blank, {(9, 10): (7, 8), (5, 6): (13, 14), (0, 1): (1, 3)})
    scores = score_referents([Example(guess, annotated(blank, REFERENTS))])
    assert (scores["referent_p"], scores["referent_r"]) == (1 / 2, 1 / 3)


def test_gold_without_referents_is_not_scored(blank):
    assert score_referents(Example(doc, doc) for doc in event_gold(blank.vocab)) == {}


def test_arguments_are_given_only_as_spans_and_without_their_answers(blank):
    gold = fact_gold(blank.vocab)[1]
    assert make_example(gold, "triggers").predicted._.events is None
    given = make_example(gold, "spans").predicted
    assert resolved(given) == dict.fromkeys(resolved(gold))
    assert {(event.status, event.time, event.date) for event in given._.events} == {(None,) * 3}
