"""Result types, and the Doc extensions that store them."""

from .extensions import install_extensions
from .types import KINDS, KINDS_WITH_SENSE, Argument, DiscourseRelation, Event, sense_at

__all__ = [
    "KINDS",
    "KINDS_WITH_SENSE",
    "Argument",
    "DiscourseRelation",
    "Event",
    "install_extensions",
    "sense_at",
]
