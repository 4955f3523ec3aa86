"""What a run must know about its pipeline, which may be loaded in another process."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.language import Language

from ..corpora.tools.graphs import STATUS
from ..corpora.tools.preannotations import Scheme

_AT_GIVEN_TRIGGERS = ("arg_linker", "event_status", "event_time", "arg_referent", "event_links")


@dataclass
class PipelineDescription:
    max_length: int = 0  # of a document, in characters
    language: str = "xx"
    assigns: set[str] = field(default_factory=set)  # such as "doc._.events"
    roles: set[str] = field(default_factory=set)
    type_names: dict[str, str] = field(default_factory=dict)  # if its ontology has plain names
    scheme: Scheme = field(default_factory=Scheme)  # the labels of its events
    needs_triggers: bool = False  # it adds to events, and finds none itself


def describe_pipeline(nlp: Language) -> PipelineDescription:
    found = PipelineDescription(nlp.max_length, nlp.lang or "xx")
    for name, component in nlp.pipeline:
        meta = nlp.get_pipe_meta(name)
        if "doc._.events" in meta.assigns and "doc._.events" not in found.assigns:
            found.needs_triggers = meta.factory in _AT_GIVEN_TRIGGERS
        found.assigns.update(meta.assigns)
        if "doc._.events" not in meta.assigns:
            continue
        learnt = getattr(component, "learnt", {})
        found.roles.update(*learnt.get("ontology", {}).values())
        terms = learnt.get("glossary", {}).get("types", {})
        found.type_names |= {label: plain for label, (plain, _) in terms.items()}
        _add_labels(found.scheme, meta.factory, learnt)
    return found


def _add_labels(scheme: Scheme, factory: str, learnt: Mapping[str, Any]) -> None:
    for event_type, roles in learnt.get("ontology", {}).items():
        scheme.add_roles(event_type, roles)
    for name, values in {STATUS: learnt.get("statuses"), **learnt.get("attributes", {})}.items():
        if values:
            scheme.add_values(name, values)
    scheme.times |= factory == "event_time"
    scheme.referents |= factory == "arg_referent"
