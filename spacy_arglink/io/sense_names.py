"""Discourse relations and their two sides in plain words."""

from __future__ import annotations

import re

from ..annotations import DiscourseRelation

CAUSE, EFFECT = "Cause", "Effect"

_KIND_NAMES = {"EntRel": "Same entity", "NoRel": "No relation", "Hypophora": "Question and answer"}
#: By any level of a sense. The finest level that has a name decides.
_SENSE_NAMES = {
    "temporal": "Time",
    "synchronous": "At the same time",
    "synchrony": "At the same time",
    "asynchronous": "One after the other",
    "cause": "Cause and effect",
    "negresult": "Prevention",
    "cause+belief": "Claim and evidence",
    "cause+speechact": "Reason for saying so",
    "condition+speechact": "Condition",
    "concession": "Against expectation",
    "concession+speechact": "Against expectation",
    "conjunction": "Addition",
    "disjunction": "Alternative",
    "equivalence": "In other words",
    "restatement": "In other words",
    "instantiation": "Example",
    "level-of-detail": "Detail",
    "substitution": "Replacement",
}
#: What Arg1 and Arg2 are, by the last level of a sense or by a kind.
_SIDES = {
    "reason": (EFFECT, CAUSE),
    "result": (CAUSE, EFFECT),
    "negresult": (CAUSE, "Prevented effect"),
    "reason+belief": ("Claim", "Evidence"),
    "result+belief": ("Evidence", "Claim"),
    "reason+speechact": ("Remark", "Reason"),
    "result+speechact": ("Reason", "Remark"),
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


def relation_name(relation: DiscourseRelation) -> str:
    """`Contingency.Cause.Reason` is "Cause and effect"."""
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


def connective_text(relation: DiscourseRelation) -> str | None:
    """Gold may give only the spans, or only the words."""
    parts = relation.connective_parts or ()
    return relation.connective or " ".join(part.text for part in parts) or None


def _sense_name(sense: str) -> str:
    levels = sense.split(".")
    levels = levels[1:] or levels
    for level in reversed(levels):
        if level.lower() in _SENSE_NAMES:
            return _SENSE_NAMES[level.lower()]
    name, *details = levels
    details = [detail.lower() for detail in details if not _ARG_AS.fullmatch(detail)]
    return ": ".join([name, *details]).replace("-", " ")
