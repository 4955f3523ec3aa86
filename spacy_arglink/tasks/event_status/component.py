"""`event_status`: says whether each event is actual, negated or possible."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ...annotations.types import STATUSES
from ...errors import ArglinkError
from ...pipe.calibration import Predict, fit_platt, is_enough
from ...pipe.fact_head import FactHead
from ...pipe.head import CALIBRATION, references
from ...pipe.model import head_model
from ...text.words import Words
from .gold import accepted_statuses
from .network import Mention, StatusNetwork
from .scoring import judge_exact
from .task import TASK

Verdict = tuple[str, float]  # a status and its score


def create_status_model(
    tok2vec: Model, width: int = 128, before: int = 20, after: int = 10
) -> Model:
    """`spacy_arglink.StatusClassifier.v1`."""
    return head_model(tok2vec, StatusNetwork, width=width, before=before, after=after)


class EventStatus(FactHead):
    task = TASK

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learnt.get("statuses", ()))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        start = self.starting_point(init_from, from_shipped)
        if not start and not any(map(accepted_statuses, references(get_examples))):
            raise ArglinkError(
                "There are no statuses to learn: no event in an example's reference._.events has "
                "a `status`. To use the shipped weights, do not call nlp.initialize()."
            )
        self.build({"statuses": list(STATUSES)}, start, n_statuses=len(STATUSES))

    def prepare(self, words: Words, offset: int) -> list[Mention]:
        return [_mention(words, event.trigger, offset) for event in self.events(words.doc)]

    def decode(self, words: Words, items: list[Mention], results: list[Tensor]) -> list[Verdict]:
        if not results:
            return []
        scores, best = torch.stack(results).double().softmax(-1).max(-1)
        if fits := self.learnt.get(CALIBRATION):
            slope, shift = fits["status"]
            scores = (scores.logit(eps=1e-7) * slope + shift).sigmoid()
        return list(zip([STATUSES[i] for i in best.tolist()], scores.tolist(), strict=True))

    def annotate(self, doc: Doc, prediction: list[Verdict]) -> None:
        self.update_events(
            doc, lambda i, e: replace(e, status=prediction[i][0], status_score=prediction[i][1])
        )

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Mention, list[bool]]]:
        return [
            (_mention(words, trigger, offset), [status in accepted for status in STATUSES])
            for trigger, accepted in accepted_statuses(reference)
        ]

    def loss(self, results: list[Tensor], targets: list[list[bool]]) -> Tensor:
        """The negative log of the total probability of the statuses that the gold accepts."""
        scores = torch.stack(results).log_softmax(-1)
        accepted = torch.tensor(targets, device=scores.device)
        return -scores.masked_fill(~accepted, -torch.inf).logsumexp(-1).mean()

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any]:
        examples = predict(gold, {"triggers": {}})["triggers"]
        judged = [
            (each.score, each.status in each.accepted)
            for example in examples
            for each in judge_exact(example)
            if each.score is not None
        ]
        return {"status": fit_platt(judged)} if is_enough(judged) else {}


def _mention(words: Words, trigger: Span, offset: int) -> Mention:
    start, end = words.extent(trigger)
    low, high = words.bounds[words.sentence[start]], words.bounds[words.sentence[end - 1] + 1]
    sentence = offset + int(low), offset + int(high)
    return Mention((offset + start, offset + end), sentence, words.texts[low])
