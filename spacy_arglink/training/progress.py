"""How far a run has come, and how long it has left. A log gets lines, and a terminal a bar too."""

from __future__ import annotations

import math
import sys
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from statistics import fmean
from time import monotonic
from typing import Any

from tqdm import tqdm

LINE_SECONDS = 15
#: The first epoch fills the encoder's cache and is slower, so only the latest steps set the pace.
PACE_STEPS = 50


class Progress:
    def __init__(self, done: int, total: int, eval_frequency: int) -> None:
        self.done, self.total, self.eval_frequency = done, total, eval_frequency
        self._bar = tqdm(
            total=total,
            initial=done,
            disable=None,
            leave=False,
            bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt}{postfix}",
        )
        self._start = self._last_step = monotonic()
        self._next_line = self._start + LINE_SECONDS / 3
        self._step_seconds: deque[float] = deque(maxlen=PACE_STEPS)
        self._eval_seconds = 0.0
        self._losses: list[Mapping[str, float]] = []

    @property
    def evaluation_due(self) -> bool:
        return self.done % self.eval_frequency == 0 or self.done == self.total

    def step(self, *losses: Mapping[str, float]) -> None:
        """Count one step, or several that ended together."""
        now = monotonic()
        self.done += len(losses)
        self._step_seconds += [(now - self._last_step) / len(losses)] * len(losses)
        self._last_step = now
        self._losses += map(dict, losses)
        left = f"{tqdm.format_interval(self._seconds_left())} left"
        self._bar.set_postfix_str(left, refresh=False)
        self._bar.update(len(losses))
        if self.evaluation_due or (self._bar.disable and now >= self._next_line):
            totals: Counter[str] = Counter()
            for step in self._losses:
                totals.update(step)
            log(
                f"step {self.done}/{self.total}, {now - self._start:.0f} s, {left}, losses",
                {name: float(total) / len(self._losses) for name, total in totals.items() if total},
            )
            self._losses, self._next_line = [], now + LINE_SECONDS

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        start = monotonic()
        yield
        self._last_step = monotonic()
        self._eval_seconds = self._last_step - start

    def close(self) -> None:
        self._bar.close()

    def _seconds_left(self) -> float:
        evaluations = math.ceil(self.total / self.eval_frequency)
        evaluations -= (self.done - 1) // self.eval_frequency
        steps = self.total - self.done
        return steps * fmean(self._step_seconds) + evaluations * self._eval_seconds


def log(heading: str, figures: Mapping[str, Any]) -> None:
    shown = [f"{name} {value:.3f}" for name, value in figures.items() if isinstance(value, float)]
    tqdm.write(f"{heading}: {', '.join(shown)}")
    sys.stdout.flush()
