"""Putting events that are each other's arguments in an order in which they can be built."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from ..annotations.types import MAX_EVENT_NESTING
from ..errors import ArglinkError

Key = TypeVar("Key", bound=Hashable)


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
