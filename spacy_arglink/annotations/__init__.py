"""Result types, and the Doc extensions that store them."""

from .extensions import install_extensions
from .results import update_events
from .types import (
    KINDS,
    KINDS_WITH_SENSE,
    STATUSES,
    Argument,
    DiscourseRelation,
    Event,
    Incident,
    sense_at,
)

__all__ = [
    "KINDS",
    "KINDS_WITH_SENSE",
    "STATUSES",
    "Argument",
    "DiscourseRelation",
    "Event",
    "Incident",
    "install_extensions",
    "sense_at",
    "update_events",
]
