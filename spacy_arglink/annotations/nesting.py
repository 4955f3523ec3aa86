"""Events that share a trigger, and events that are arguments."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from ..errors import ArglinkError
from . import Argument, Event
from .storage import Offsets, offsets
from .types import MAX_EVENT_NESTING

Key = TypeVar("Key", bound=Hashable)


def merged(events: Iterable[Event]) -> list[Event]:
    """One event for each trigger and type, as the linker predicts them, with each link once."""
    groups: dict[tuple[Offsets, str], list[Event]] = {}
    for event in events:
        groups.setdefault((offsets(event.trigger), event.type), []).append(event)
    return [replace(group[0], arguments=_distinct(group)) for group in groups.values()]


def _distinct(events: Sequence[Event]) -> list[Argument]:
    return list({(a.role, offsets(a.span)): a for e in events for a in e.arguments}.values())


def event_roles(events: Iterable[Event]) -> dict[str, list[str]]:
    """For each type, the roles that an event fills."""
    found: dict[str, list[str]] = {}
    for name, role in sorted({(e.type, a.role) for e in events for a in e.arguments if a.event}):
        found.setdefault(name, []).append(role)
    return found


def nest(events: Sequence[Event], roles: Mapping[str, Collection[str]]) -> list[Event]:
    """Give `event` to the arguments in these roles that are another event's trigger.

    Of links that would form a circle, the weakest stays a plain span.
    """
    on_trigger: dict[Offsets, list[int]] = {}
    for i, event in enumerate(events):
        on_trigger.setdefault(offsets(event.trigger), []).append(i)
    possible = sorted(
        (-(argument.score or 0), outer, position, inner)
        for outer, event in enumerate(events)
        for position, argument in enumerate(event.arguments)
        if argument.role in roles.get(event.type, ())
        for inner in on_trigger.get(offsets(argument.span), ())
    )
    chosen: dict[tuple[int, int], int] = {}
    below: list[set[int]] = [set() for _ in events]
    above: list[set[int]] = [set() for _ in events]
    for _, outer, position, inner in possible:
        down, up = _levels(inner, below), _levels(outer, above)
        fits = len(down) + len(up) <= MAX_EVENT_NESTING and all(outer not in n for n in down)
        if fits and (outer, position) not in chosen:
            chosen[outer, position] = inner
            below[outer].add(inner)
            above[inner].add(outer)

    @cache
    def build(i: int) -> Event:
        arguments = [
            replace(argument, event=build(chosen[i, n])) if (i, n) in chosen else argument
            for n, argument in enumerate(events[i].arguments)
        ]
        return replace(events[i], arguments=arguments)

    return list(map(build, range(len(events))))


def _levels(start: int, edges: Sequence[set[int]]) -> list[set[int]]:
    levels = [{start}]
    while following := {other for node in levels[-1] for other in edges[node]}:
        levels.append(following)
    return levels


def inner_first(inner: Mapping[Key, Collection[Key]], place: Callable[[Key], str]) -> list[Key]:
    """`inner` maps each event to those that are its arguments."""
    try:
        order = list(TopologicalSorter(inner).static_order())
    except CycleError as error:
        raise ArglinkError(
            f"{place(error.args[1][0])}: this event is its own argument, directly or through "
            "others."
        ) from None
    depth: dict[Key, int] = {}
    for key in order:
        depth[key] = 1 + max((depth[other] for other in inner[key]), default=0)
        if depth[key] > MAX_EVENT_NESTING:
            raise ArglinkError(
                f"{place(key)}: events are nested more than {MAX_EVENT_NESTING} deep here, which "
                "is the limit."
            )
    return order
