"""Statuses, scores and discourse relations in a reader's words."""

from __future__ import annotations

import re

from ..annotations import DiscourseRelation

#: A result that scores less is shown as a weak guess.
WEAK_BELOW = 0.5

STATUS_NAMES = {"actual": "Happened", "negated": "Did not happen", "possible": "Possible"}

_KIND_NAMES = {"EntRel": "Same entity", "NoRel": "No relation", "Hypophora": "Question and answer"}
#: What Arg1 and Arg2 are, by the last level of a sense or by a kind.
_SIDES = {
    "reason": ("Effect", "Cause"),
    "result": ("Cause", "Effect"),
    "negresult": ("Cause", "Prevented effect"),
    "reason+belief": ("Claim", "Evidence"),
    "result+belief": ("Evidence", "Claim"),
    "precedence": ("Earlier", "Later"),
    "succession": ("Later", "Earlier"),
    "hypophora": ("Question", "Answer"),
}
#: For a sense that ends in ArgN-as-X: what that argument is, and what the other is.
_SIDES_AS = {
    "cond": ("Condition", "Outcome"),
    "negcond": ("Unless", "Outcome"),
    "goal": ("Goal", "Action"),
    "denier": ("Even so", "Although"),
    "detail": ("Detail", "Statement"),
    "instance": ("Example", "Statement"),
    "except": ("Exception", "Rule"),
    "excpt": ("Exception", "Rule"),
    "manner": ("Manner", "Action"),
    "subst": ("Instead", "Ruled out"),
}
_ARG_AS = re.compile(r"arg([12])-as-(.+)", re.IGNORECASE)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def two_places(score: float | None) -> str | None:
    return None if score is None else f"{score:.2f}"


def scored(label: str, score: float | None) -> str:
    return label if score is None else f"{label} {score:.2f}"


def is_weak(score: float | None) -> bool:
    return score is not None and round(score, 2) < WEAK_BELOW


def relation_name(relation: DiscourseRelation) -> str:
    """`Contingency.Cause.Reason` is "Cause: reason"."""
    names = dict.fromkeys(map(_sense_name, relation.accepted_senses))
    return " or ".join(names) or _KIND_NAMES.get(relation.kind, relation.kind)


def side_names(relation: DiscourseRelation) -> tuple[str, str]:
    """What Arg1 and Arg2 are to each other. Without a direction, their order in the text."""
    label = relation.sense or next(iter(relation.accepted_senses), relation.kind)
    leaf = label.rpartition(".")[2].lower()
    if (match := _ARG_AS.fullmatch(leaf)) and match[2] in _SIDES_AS:
        named, other = _SIDES_AS[match[2]]
        return (named, other) if match[1] == "1" else (other, named)
    in_order = relation.arg1.start <= relation.arg2.start
    return _SIDES.get(leaf, ("First", "Second") if in_order else ("Second", "First"))


def _sense_name(sense: str) -> str:
    levels = sense.split(".")
    name, *details = levels[1:] or levels
    details = [detail.lower() for detail in details if not _ARG_AS.fullmatch(detail)]
    return ": ".join([name, *details]).replace("-", " ")
