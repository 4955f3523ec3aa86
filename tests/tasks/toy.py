"""A head from outside the package: it gives each event a mood, and remarks on the grim ones."""

from dataclasses import dataclass, replace

import torch
from spacy import registry
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Span

from spacy_arglink import Event
from spacy_arglink.annotations import update_events
from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.annotations.fields import Field, Layer, ResultType, Value
from spacy_arglink.pipe.head import Head
from spacy_arglink.pipe.model import head_model
from spacy_arglink.pipe.network import Network
from spacy_arglink.pipe.task import Setup, Task

MOODS = ["plain", "grim"]


@dataclass(frozen=True, kw_only=True)
class Remark:
    tone: str
    sentence: Span
    about: Event
    strength: float | None = None


MOOD = Field("mood", Value.LABEL, learnt=True, since=2)
REMARKS = Layer(
    "remarks",
    ResultType(
        "remark",
        Remark,
        [
            Field("tone", Value.LABEL, required=True),
            Field("sentence", Value.SPAN, required=True),
            Field("about", Value.EVENT, required=True),
            Field("strength", Value.NUMBER),
        ],
    ),
    "toy_remarks",
)


def score_moods(examples, *_, **__):
    score = PRFScore()
    for example in examples:
        docs = example.predicted, example.reference
        score.score_set(*({(e.trigger.start, e.mood) for e in doc._.events or ()} for doc in docs))
    return {"mood_p": score.precision, "mood_r": score.recall, "mood_f": score.fscore}


def setup(request):
    if not any(annotates(doc, "events.mood") for doc in request.docs):
        return None
    return Setup(score_weights={"mood_f": 1.0})


TASK = Task(
    name="toy_mood",
    position=30,
    gold="events.mood",
    setup=setup,
    labels=lambda learnt: {"Moods": learnt["moods"]},
    score=score_moods,
    totals={"mood": "Moods"},
)


class MoodNetwork(Network):
    def __init__(self, n_in):
        super().__init__()
        self.spec = {"n_in": n_in}
        self.classify = torch.nn.Linear(n_in, len(MOODS))

    def forward(self, vectors, items):
        return list(self.classify(vectors[items]))


class Mood(Head):
    task = TASK

    def initialize(self, get_examples, *, nlp=None):
        self.build({"moods": MOODS}, None)

    def prepare(self, words, offset):
        return [offset + words.extent(event.trigger)[0] for event in words.doc._.events]

    def prepare_gold(self, words, offset, reference):
        events = reference._.events
        return [(offset + words.extent(e.trigger)[0], MOODS.index(e.mood)) for e in events]

    def loss(self, results, targets):
        return torch.nn.functional.cross_entropy(torch.stack(results), torch.tensor(targets))

    def decode(self, words, items, results):
        return [MOODS[scores.argmax()] for scores in results]

    def annotate(self, doc, moods):
        update_events(doc, lambda i, event: replace(event, mood=moods[i]))
        doc._.remarks = [
            Remark(tone="sad", sentence=event.trigger.sent, about=event, strength=3)
            for event in doc._.events
            if event.mood == "grim"
        ]


@registry.architectures("toy.Mood.v1")
def create_model(tok2vec):
    return head_model(tok2vec, MoodNetwork)


@Language.factory("toy_mood", default_config={"model": {"@architectures": "toy.Mood.v1"}})
def make_mood(nlp, name, model):
    return Mood(nlp.vocab, model, name, scorer=score_moods)
