"""What `teach` says when it is done."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from spacy.scorer import PRFScore

from ..pipe.tables import percent, score_table
from .examples import FOLDS

#: With fewer examples of a type or a role, or a lower F1, it needs more.
_LEAST_EVENTS, _LEAST_ARGUMENTS, _LEAST_F = 10, 5, 0.5


@dataclass(frozen=True)
class Report:
    triggers: Mapping[str, PRFScore]  # by type
    links: Mapping[tuple[str, str], PRFScore]  # by type and role
    #: Whether any example marks all its triggers, without which there is no precision.
    has_precision: bool

    def performance(self) -> dict[str, object]:
        """For `meta.json`."""
        per_role: dict[str, dict[str, object]] = {}
        for (name, role), score in self.links.items():
            per_role.setdefault(name, {})[role] = _figures(score)
        total = _figures(_total(self.triggers), self.has_precision)
        return {
            **{f"trigger_{key}": total[key] for key in "prf"},
            **{f"link_{key}": _figures(_total(self.links))[key] for key in "prf"},
            "trigger_per_type": {
                name: _figures(score, self.has_precision) for name, score in self.triggers.items()
            },
            "link_per_type": per_role,
        }

    def __str__(self) -> str:
        rows, wanting = [], []
        for name, score in self.triggers.items():
            rows.append(_row(name, score, self.has_precision))
            roles = {role: s for (owner, role), s in self.links.items() if owner == name}
            rows += [_row(f"  {role}", s) for role, s in roles.items()]
            weak = [
                f"{role} ({cause})"
                for role, s in roles.items()
                if (cause := _weakness(s, _LEAST_ARGUMENTS))
            ]
            if cause := _weakness(score, _LEAST_EVENTS):
                weak.insert(0, f"its triggers ({cause})")
            wanting += [f"  {name}: {', '.join(weak)}"] if weak else []
        rows.append(_row("All triggers", _total(self.triggers), self.has_precision))
        rows += [_row("All roles", _total(self.links))] if self.links else []
        return "\n".join(
            [
                f"Scores by {FOLDS}-fold cross-validation, for exact spans. Roles are scored at "
                "the marked triggers.",
                score_table(["Type and role", "Examples", "P", "R", "F1"], rows),
                *(["These need more examples:", *wanting] if wanting else []),
                *([] if wanting else ["No type or role stands out as needing more examples."]),
            ]
        )


def _total(scores: Mapping) -> PRFScore:
    return sum(scores.values(), PRFScore())


def _figures(score: PRFScore, has_precision: bool = True) -> dict[str, float | None]:
    p, f = (score.precision, score.fscore) if has_precision else (None, None)
    return {"p": p, "r": score.recall, "f": f, "count": score.tp + score.fn}


def _row(name: str, score: PRFScore, has_precision: bool = True) -> list[object]:
    figures = _figures(score, has_precision)
    return [name, figures["count"], *(percent(figures[key]) for key in "prf")]


def _weakness(score: PRFScore, least: int) -> str:
    if (count := score.tp + score.fn) < least:
        return f"only {count}"
    return "low score" if score.fscore < _LEAST_F else ""
