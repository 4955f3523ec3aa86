"""What `arglink convert` says when it is done."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ..annotations import KINDS
from ..annotations.results import relations_once
from .notes import Notes, count_lines


@dataclass(frozen=True)
class Summary:
    target: Path
    format: str
    kept: Counter[str]
    notes: Notes
    dev: tuple[Path, Counter[str]] | None = None
    report: Sequence[str] = ()

    def __str__(self) -> str:
        lines = [f"Wrote {self.target} from {self.format}.", *self.notes.readings]
        lines += ["Kept:", *count_lines(self.kept.items())]
        if self.dev:
            lines += [f"Set aside in {self.dev[0]}:", *count_lines(self.dev[1].items())]
        if self.notes:
            lines += ["Adjusted or dropped:", *self.notes.lines()]
        else:
            lines.append("Nothing was adjusted or dropped.")
        return "\n".join([*lines, *self.report])


def count_contents(docs: Sequence[Doc]) -> Counter[str]:
    events = [event for doc in docs for event in doc._.events or ()]
    arguments = [argument for event in events for argument in event.arguments]
    relations = [relation for doc in docs for relation in relations_once(doc)]
    kinds = Counter(relation.kind for relation in relations)
    return +Counter(
        {
            "documents": len(docs),
            "tokens": sum(map(len, docs)),
            "events": len(events),
            "arguments": len(arguments),
            "that are events": sum(argument.event is not None for argument in arguments),
            "that are discontinuous": sum(bool(argument.parts) for argument in arguments),
            "candidates": sum(len(doc.spans.get("candidates", ())) for doc in docs),
            "links between events": sum(len(doc._.event_links or ()) for doc in docs),
            "predicates": sum(len(doc._.predicates or ()) for doc in docs),
            "relations": len(relations),
            **{f"of kind {kind}": kinds[kind] for kind in KINDS},
            "with their connective marked": sum(bool(r.connective_parts) for r in relations),
            "with several senses": sum(len(r.accepted_senses) > 1 for r in relations),
            "with a discontinuous argument": sum(
                bool(r.arg1_parts or r.arg2_parts) for r in relations
            ),
        }
    )
