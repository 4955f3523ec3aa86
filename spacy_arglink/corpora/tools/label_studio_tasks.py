"""Pre-annotations for Label Studio: tasks with predictions, and the project's labelling config."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..characters import CharRange
from .graphs import ARGUMENT, PART, REFERENT, TIME, Graph
from .label_studio import OWN_NAME
from .preannotations import Scheme, Source

Json = dict[str, Any]

#: The name of the text's tag, which no attribute is likely to have.
_TEXT = "_text"
# The arrows' labels are drawn between the lines, and the panel stays in view beside a long text.
_TEXT_STYLE = ".lsf-richtext__container { line-height: 3.5; white-space: pre-wrap; }"
_PANEL_STYLE = "flex: 1; position: sticky; top: 0; max-height: 80vh; overflow: auto"
#: With more labels than this, the page gets a box to search them.
_LABELS_SHOWN = 12


def to_task(graph: Graph, score: float | None) -> Json:
    """Label Studio counts characters as Python does."""
    source = Source.of(graph)
    prediction = {"model_version": "spacy-arglink", "score": score, "result": [*_results(graph)]}
    if score is None:
        del prediction["score"]
    return {
        "data": {"text": graph.text, OWN_NAME: source.model_dump(mode="json")},
        "predictions": [prediction],
    }


def _results(graph: Graph) -> Iterator[Json]:
    def region(id: str, part: CharRange, control: str, kind: str, label: str) -> Json:
        value = {"start": part[0], "end": part[1], "text": graph.text[slice(*part)], kind: [label]}
        return {"id": id, "from_name": control, "to_name": _TEXT, "type": kind, "value": value}

    # Label Studio keeps only one arrow from a region to another, so it gets all their labels.
    arrows: dict[tuple[str, str], list[str]] = {}
    for id, mention in graph.mentions.items():
        for number, part in enumerate(mention.parts):
            piece = f"{id}-{number + 1}" if number else id
            yield region(piece, part, OWN_NAME, "labels", mention.labels[0])
            if number:
                arrows[id, piece] = [PART]
    for id, frame in graph.frames.items():
        extent = graph.mentions[frame.trigger].parts[0]
        for name, value in graph.attributes[id].items():
            yield region(frame.trigger, extent, name, "choices", value)
        for role, target in frame.arguments:
            end = graph.frames[target].trigger if target in graph.frames else target
            arrows.setdefault((frame.trigger, end), []).append(role)
    for pair in graph.referents.items():
        arrows.setdefault(pair, []).append(REFERENT)
    for (source, target), labels in arrows.items():
        ends = {"from_id": source, "to_id": target}
        yield {"type": "relation", **ends, "direction": "right", "labels": labels}


def labelling_config(scheme: Scheme) -> str:
    def options(parent: Element, tag: str, values: list[str]) -> None:
        parent.extend([Element(tag, value=value) for value in dict.fromkeys(values)])

    view = Element("View", style="display: flex; gap: 1em")
    page = SubElement(view, "View", style="flex: 2; padding: 2em")
    SubElement(page, "Style").text = _TEXT_STYLE
    SubElement(page, "Text", name=_TEXT, value="$text")
    panel = SubElement(view, "View", style=_PANEL_STYLE)
    for name, values in scheme.attributes.items():
        box = SubElement(panel, "View", visibleWhen="region-selected")
        SubElement(box, "Header", value=name)
        settings = {"toName": _TEXT, "perRegion": "true", "showInline": "true"}
        options(SubElement(box, "Choices", {"name": name, **settings}), "Choice", values)
    if len(scheme.roles) > _LABELS_SHOWN:
        SubElement(panel, "Filter", name="_filter", toName=OWN_NAME, minlength="1")
    labels = SubElement(panel, "Labels", name=OWN_NAME, toName=_TEXT)
    SubElement(labels, "Label", value=ARGUMENT, background="#9fb3cc")
    options(labels, "Label", list(scheme.roles))
    roles = sorted({role for roles in scheme.roles.values() for role in roles})
    roles += [TIME] * scheme.times + [REFERENT] * scheme.referents + [PART]
    options(SubElement(view, "Relations", choice="multiple"), "Relation", roles)
    indent(view)
    return tostring(view, encoding="unicode") + "\n"
