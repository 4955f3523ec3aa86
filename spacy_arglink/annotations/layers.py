"""The one description of each layer of results. A new field or layer goes after the others."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .fields import Field, Layer, ResultType, Value
from .types import Argument, DiscourseRelation, Event, EventLink, Incident

ARGUMENT = ResultType(
    "argument",
    Argument,
    [
        Field("role", Value.LABEL, required=True),
        Field("score", Value.SCORE),
        Field("span", Value.SPAN, required=True, parts="parts", inline=True),
        Field("event", Value.EVENT, json_null=False, in_tables=False),
        Field("quantity", Value.NUMBER, since=2, json_null=False),
        Field("referent", Value.SPAN, learnt=True, since=2, json_null=False),
    ],
)
EVENT = ResultType(
    "event",
    Event,
    [
        Field("type", Value.LABEL, required=True),
        Field("score", Value.SCORE),
        Field("trigger", Value.SPAN, required=True),
        Field("arguments", ARGUMENT, container=list),
        Field("status", Value.LABEL, learnt=True, since=2),
        Field("status_score", Value.SCORE, since=2),
        Field("time", Value.SPAN, learnt=True, since=2),
        Field("date", Value.LABEL, learnt=True, since=2),
        Field(
            "attributes",
            Value.LABEL,
            container=dict,
            learnt=True,
            since=2,
            json_null=False,
            in_tables=False,
        ),
    ],
)
RELATION = ResultType(
    "relation",
    DiscourseRelation,
    [
        Field("kind", Value.LABEL, required=True),
        Field("kind_score", Value.SCORE),
        Field("sense", Value.LABEL),
        Field("score", Value.SCORE),
        Field("arg1", Value.SPAN, required=True, parts="arg1_parts", quoted=False),
        Field("arg2", Value.SPAN, required=True, parts="arg2_parts", quoted=False),
        Field("gold_senses", Value.LABEL, container=list, json_null=False, in_tables=False),
        Field("connective", Value.TEXT, json_null=False, in_tables=False),
        Field(
            "sense_distribution",
            Value.SCORE,
            container=dict,
            json_key="sense_scores",
            json_null=False,
            in_tables=False,
        ),
        Field(
            "connective_parts",
            Value.SPAN,
            container=list,
            since=2,
            json_null=False,
            in_tables=False,
        ),
    ],
)
INCIDENT = ResultType(
    "incident",
    Incident,
    [
        Field("events", Value.EVENT, container=list, required=True),
        Field("score", Value.SCORE),
        Field("type", Value.LABEL, derived=True),
        Field("status", Value.LABEL, derived=True),
        Field("date", Value.LABEL, derived=True),
        Field("arguments", ARGUMENT, container=list, derived=True),
        Field("attributes", Value.LABEL, container=dict, derived=True, json_null=False),
    ],
)
LINK = ResultType(
    "link",
    EventLink,
    [
        Field("kind", Value.LABEL, required=True),
        Field("score", Value.SCORE),
        Field("source", Value.EVENT, required=True),
        Field("target", Value.EVENT, required=True),
    ],
)


def _without_facts(fields: Iterable[Field]) -> list[Field]:
    """No head gives a predicate a status, a time or referents. They are kept if a user does."""
    return [
        replace(f, learnt=False, json_null=False, in_tables=False) if f.since > 1 else f
        for f in fields
    ]


PREDICATE_ARGUMENT = ResultType("argument", Argument, _without_facts(ARGUMENT.fields))
PREDICATE = ResultType(
    "predicate",
    Event,
    _without_facts(
        replace(field, holds=PREDICATE_ARGUMENT) if field.holds is ARGUMENT else field
        for field in EVENT.fields
    ),
)

EVENTS = Layer("events", EVENT, "arglink_events")
RELATIONS = Layer("discourse_relations", RELATION, "arglink_relations")
INCIDENTS = Layer("incidents", INCIDENT, "arglink_incidents", groups_events=True)
CLAUSE_RELATIONS = Layer("clause_relations", RELATION, "arglink_clause_relations")
LINKS = Layer("event_links", LINK, "arglink_event_links")
PREDICATES = Layer("predicates", PREDICATE, "arglink_predicates")

#: Events come first, since other layers may refer to them.
LAYERS = {
    layer.name: layer
    for layer in (EVENTS, RELATIONS, INCIDENTS, CLAUSE_RELATIONS, LINKS, PREDICATES)
}
