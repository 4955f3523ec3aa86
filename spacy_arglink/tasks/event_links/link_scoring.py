"""Scores for links. A link's two events stand for the incidents that have their triggers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spacy.training import Example

from ...annotations.coverage import annotates
from ...annotations.groups import read_group
from ...annotations.layers import LINKS
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import Counts, precision_recall_f
from .gold import BEFORE, CAUSE, PLOT, PLOTS, Story, taught

Judged = list[tuple[float | None, bool]]


class Comparison:
    """The predicted and the gold links of one document."""

    def __init__(self, example: Example) -> None:
        self.reference = example.reference
        self.predicted, self.gold = Story(example.predicted), Story(example.reference)
        self.complete = taught(example.reference)

    def judge(self, kind: str) -> Judged:
        """Each predicted link's score, and whether it is right. Nothing if the gold is partial.

        A cause must be a gold cause, and a `before` must follow from the gold's links. If two
        links join the same gold incidents, only the better is right.
        """
        if kind not in self.complete:
            return []
        causes, seen, judged = self.gold.edges(CAUSE), set(), Judged()
        for link in sorted(self.predicted.links, key=lambda link: -(link.score or 0)):
            edge = self.gold.edge(link)
            if link.kind != kind or (edge is None and self.reference._.triggers_partial):
                continue
            right = edge is not None and edge not in seen
            if edge and right:
                right = edge in causes if kind == CAUSE else self.gold.paths.order(*edge) > 0
            judged.append((link.score, right))
            seen.add(edge)
        return judged

    def causes(self) -> Counts:
        if CAUSE not in self.complete:
            return Counter()
        judged, gold = self.judge(CAUSE), self.gold.edges(CAUSE)
        return Counter(right=sum(r for _, r in judged), predicted=len(judged), gold=len(gold))

    def orders(self) -> Counts:
        """The gold's `before` links, by whether the prediction orders them rightly (1),
        wrongly (-1) or not at all (0). Any chain of predicted links gives an order."""
        links = {self.gold.edge(link): link for link in self.gold.links if link.kind == BEFORE}
        edges = (self.predicted.edge(links[edge]) for edge in self.gold.edges(BEFORE))
        return Counter(self.predicted.paths.order(*edge) if edge else 0 for edge in edges)

    def befores(self) -> Counts:
        if BEFORE not in self.complete:
            return Counter()
        judged, orders = self.judge(BEFORE), self.orders()
        right = sum(r for _, r in judged)
        return Counter(right=right, predicted=len(judged), found=orders[1], gold=orders.total())

    def plots(self) -> Counts:
        """Pairs of gold events in one sentence that a cause joins, in either direction."""
        if PLOT not in self.complete:
            return Counter()
        predicted, gold = (set(self._plots(story)) for story in (self.predicted, self.gold))
        return Counter(right=len(predicted & gold), predicted=len(predicted), gold=len(gold))

    def _plots(self, story: Story) -> Iterator[frozenset[int]]:
        sentences = read_group(self.reference, PLOTS)
        for link in story.links:
            starts = sorted(event.trigger.start_char for event in (link.source, link.target))
            inside = any(s.start_char <= starts[0] and starts[1] < s.end_char for s in sentences)
            if link.kind == CAUSE and inside and (edge := self.gold.edge(link)):
                yield frozenset(edge)


def before_figures(n: Mapping[Any, float]) -> tuple[float, float, float]:
    """Precision, recall and F1 as in TempEval-3, where a link may follow from the other side's."""
    p, r = n["right"] / max(n["predicted"], 1), n["found"] / max(n["gold"], 1)
    return p, r, 2 * p * r / (p + r) if p + r else 0.0


def order_accuracy(orders: Mapping[Any, float]) -> float:
    return orders.get(1, 0) / max(orders.get(1, 0) + orders.get(-1, 0), 1)


def score_links(examples: Sequence[Example]) -> dict[str, Any]:
    """Nothing, unless both sides have links somewhere."""
    if not any(annotates(example.predicted, LINKS.name) for example in examples):
        return {}
    compared = [Comparison(eg) for eg in examples if annotates(eg.reference, LINKS.name)]
    scores: dict[str, Any] = {}
    counters = {CAUSE: Comparison.causes, BEFORE: Comparison.befores, PLOT: Comparison.plots}
    for kind, count in counters.items():
        if n := sum(map(count, compared), Counter()):
            plain = precision_recall_f(n["right"], n["predicted"], n["gold"])
            figures = before_figures(n) if kind == BEFORE else plain
            scores |= {f"{kind}_link_{k}": value for k, value in zip("prf", figures, strict=True)}
            if kind != PLOT:
                judged = (pair for each in compared for pair in each.judge(kind))
                scores[f"{kind}_link_ece"] = calibration_error(judged)
    if orders := sum(map(Comparison.orders, compared), Counter()):
        scores["before_link_ordered"] = 1 - orders[0] / orders.total()
        if orders[0] < orders.total():
            scores["before_link_acc"] = order_accuracy(orders)
    return scores
