"""`event_status`: says whether each event is actual, negated or possible, and sets attributes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ...annotations.coverage import annotates
from ...annotations.types import STATUSES
from ...errors import ArglinkError
from ...pipe.calibration import Predict, fit_platt, is_enough
from ...pipe.fact_head import FactHead
from ...pipe.head import CALIBRATION
from ...pipe.model import head_model
from ...text.words import Words, describe
from .gold import ATTRIBUTES, accepted_statuses, attribute_pairs, statuses_by_event
from .network import Mention, StatusNetwork
from .scoring import judge_exact
from .task import TASK

Verdict = dict[str, Any]  # fields of an event
#: The value of an attribute that an event does not have.
_UNSET = ""


def create_status_model(
    tok2vec: Model, width: int = 128, before: int = 20, after: int = 10
) -> Model:
    """`spacy_arglink.StatusClassifier.v1`."""
    return head_model(tok2vec, StatusNetwork, width=width, before=before, after=after)


class EventStatus(FactHead):
    """The status and each attribute have a softmax of their own, over a run of the outputs."""

    task = TASK

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learnt.get("statuses", ()))

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        values = [f"{name}:{value}" for name, own in _values(learnt).items() for value in own]
        rows = [*learnt["statuses"], *values]
        return {"classify.3.weight": rows, "classify.3.bias": rows}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        attributes: Mapping[str, Sequence[str]] | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        start = self.starting_point(init_from, from_shipped)
        gold = list(self.references(get_examples))
        pairs = {pair for doc in gold for pair in attribute_pairs(doc)}
        pairs |= {(name, value) for name, values in (attributes or {}).items() for value in values}
        has_statuses = any(map(accepted_statuses, gold))
        # Stored labels that the gold does not teach would fade, so they stay only if it has none.
        if start and not (pairs or has_statuses):
            learnt = {key: value for key, value in start.learnt.items() if key != CALIBRATION}
        elif pairs or has_statuses:
            learnt = {"statuses": list(STATUSES) if has_statuses else []}
            for name, value in sorted(pairs):
                learnt.setdefault("attributes", {}).setdefault(name, []).append(value)
        else:
            raise ArglinkError(
                "There are no statuses to learn: no event in an example's reference._.events has "
                "a `status` or `attributes`. To use the shipped weights, do not call "
                "nlp.initialize()."
            )
        n_values = sum(map(len, _values(learnt).values()))
        self.build(learnt, start, n_statuses=len(learnt["statuses"]), n_values=n_values)

    def prepare(self, words: Words, offset: int) -> list[Mention]:
        return [_mention(words, event.trigger, offset) for event in self.bare_events(words.doc)]

    def decode(self, words: Words, items: list[Mention], results: list[Tensor]) -> list[Verdict]:
        if not results:
            return []
        verdicts: list[Verdict] = [{} for _ in results]
        statuses, *attributes = self._by_question(torch.stack(results))
        if self.labels:
            scores, best = statuses.double().softmax(-1).max(-1)
            if fits := self.learnt.get(CALIBRATION):
                slope, shift = fits["status"]
                scores = (scores.logit(eps=1e-7) * slope + shift).sigmoid()
            for verdict, i, score in zip(verdicts, best.tolist(), scores.tolist(), strict=True):
                verdict |= {"status": STATUSES[i], "status_score": score}
        for (name, values), logits in zip(_values(self.learnt).items(), attributes, strict=True):
            for verdict, i in zip(verdicts, logits.argmax(-1).tolist(), strict=True):
                verdict.setdefault("attributes", {}).update({name: values[i]} if i else {})
        return verdicts

    def annotate(self, doc: Doc, prediction: list[Verdict]) -> None:
        self.set_event_fields(doc, prediction)

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Mention, list[bool]]]:
        """A target says which outputs are right. Where the gold is silent, all of them are."""
        known = _values(self.learnt)
        has_attributes = bool(known) and annotates(reference, ATTRIBUTES)
        for name, value in attribute_pairs(reference) if known else ():
            if value not in known.get(name, ()):
                raise ArglinkError(
                    f"{self.name!r} was initialized without the attribute {name}: {value}, which "
                    f"{describe(reference)} has. List it under `attributes`, in [initialize]."
                )
        prepared = []
        for event, accepted in statuses_by_event(reference):
            target = [status in accepted or not accepted for status in self.labels]
            for name, values in known.items():
                own = (event.attributes or {}).get(name, _UNSET)
                target += [value == own or not has_attributes for value in values]
            if not all(target):
                prepared.append((_mention(words, event.trigger, offset), target))
        return prepared

    def loss(self, results: list[Tensor], targets: list[list[bool]]) -> Tensor:
        """The negative log of the total probability of the answers that the gold accepts."""
        logits = torch.stack(results)
        accepted = logits.masked_fill(~torch.tensor(targets, device=logits.device), -torch.inf)
        questions = zip(self._by_question(logits), self._by_question(accepted), strict=True)
        losses = [a.logsumexp(-1) - right.logsumexp(-1) for a, right in questions if a.numel()]
        return torch.stack(losses).sum(0).mean()

    def _by_question(self, outputs: Tensor) -> Sequence[Tensor]:
        """(events, outputs) in parts: the statuses, and then each attribute's values."""
        return outputs.split([len(self.labels), *map(len, _values(self.learnt).values())], dim=1)

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any] | None:
        if not self.labels:
            return None
        examples = predict(gold, {"triggers": {}})["triggers"]
        judged = [
            (each.score, each.status in each.accepted)
            for example in examples
            for each in judge_exact(example)
            if each.score is not None
        ]
        return {"status": fit_platt(judged)} if is_enough(judged) else {}


def _values(learnt: Mapping[str, Any]) -> dict[str, list[str]]:
    return {name: [_UNSET, *values] for name, values in learnt.get("attributes", {}).items()}


def _mention(words: Words, trigger: Span, offset: int) -> Mention:
    start, end = words.extent(trigger)
    low, high = words.bounds[words.sentence[start]], words.bounds[words.sentence[end - 1] + 1]
    sentence = offset + int(low), offset + int(high)
    return Mention((offset + start, offset + end), sentence, words.texts[low])
