"""What the commands need to know of `event_time`."""

from __future__ import annotations

from ...annotations.coverage import annotates
from ...pipe.metrics import share
from ...pipe.tables import Scores, percent
from ...pipe.task import InitRequest, Setup, Task
from ...text.words import Words
from .queries import CONTEXT_SENTENCES, CONTEXT_WORDS, MAX_WIDTH
from .scoring import TIME, count_dates, count_times, score_times


def _setup(request: InitRequest) -> Setup | None:
    reachable = []
    for doc in (doc for doc in request.docs if annotates(doc, TIME)):
        words = Words(doc)
        for event in (event for event in doc._.events if event.time):
            trigger, (start, end) = words.extent(event.trigger)[0], words.extent(event.time)
            home, first, last = words.sentence[[trigger, start, end - 1]]
            near = abs(first - home) <= CONTEXT_SENTENCES and abs(start - trigger) <= CONTEXT_WORDS
            reachable.append(near and first == last and end - start <= MAX_WIDTH)
    if not reachable:
        return None
    warning = (
        f"{reachable.count(False):,} of {len(reachable):,} times are out of event_time's reach: at "
        f"most {MAX_WIDTH} words of one sentence, within {CONTEXT_SENTENCES} sentences and "
        f"{CONTEXT_WORDS} words of the trigger."
    )
    return Setup(
        score_weights={"time_f": 1.0}, warnings=lambda section: [] if all(reachable) else [warning]
    )


def _overview(scores: Scores) -> str:
    if "time_far_r" not in scores:
        return ""
    return f"Recall of times outside the trigger's sentence: {percent(scores['time_far_r'])}\n"


TASK = Task(
    name="event_time",
    position=40,
    gold=TIME,
    setup=_setup,
    score=lambda examples, notes: score_times(examples),
    totals={"time": "Times: span", "time_overlap": "Times: overlap", "date": "Dates"},
    overview=_overview,
    measures={"time_f": (count_times, share), "date_f": (count_dates, share)},
)
