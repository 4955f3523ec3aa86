"""Result types, and the Doc extensions that store them."""

from .extensions import install_extensions
from .results import update_events
from .types import (
    KINDS,
    KINDS_WITH_SENSE,
    LINK_KINDS,
    STATUSES,
    Argument,
    DiscourseRelation,
    Event,
    EventLink,
    Incident,
    sense_at,
)

__all__ = [
    "KINDS",
    "KINDS_WITH_SENSE",
    "LINK_KINDS",
    "STATUSES",
    "Argument",
    "DiscourseRelation",
    "Event",
    "EventLink",
    "Incident",
    "install_extensions",
    "sense_at",
    "update_events",
]
