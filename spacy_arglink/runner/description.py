"""What a run must know about its pipeline, which may be loaded in another process."""

from __future__ import annotations

from dataclasses import dataclass, field

from spacy.language import Language


@dataclass
class PipelineDescription:
    max_length: int = 0  # of a document, in characters
    language: str = "xx"
    assigns: set[str] = field(default_factory=set)  # such as "doc._.events"
    roles: set[str] = field(default_factory=set)
    type_names: dict[str, str] = field(default_factory=dict)  # if its ontology has plain names


def describe_pipeline(nlp: Language) -> PipelineDescription:
    found = PipelineDescription(nlp.max_length, nlp.lang or "xx")
    for name, component in nlp.pipeline:
        found.assigns.update(nlp.get_pipe_meta(name).assigns)
        learnt = getattr(component, "learnt", {})
        found.roles.update(*learnt.get("ontology", {}).values())
        terms = learnt.get("glossary", {}).get("types", {})
        found.type_names |= {label: plain for label, (plain, _) in terms.items()}
    return found
