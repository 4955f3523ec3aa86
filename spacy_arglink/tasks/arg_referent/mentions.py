"""Gold with whole coreference chains: a span group for each form, labelled by entity."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from spacy.tokens import Doc, Span

from ...annotations.groups import read_group
from ...errors import ArglinkError
from ...text.words import describe


class Form(IntEnum):
    PRONOUN = 0
    DESCRIPTION = 1
    NAME = 2


GROUPS = {
    Form.PRONOUN: "coref_pronouns",
    Form.DESCRIPTION: "coref_descriptions",
    Form.NAME: "coref_names",
}


@dataclass(frozen=True)
class Mention:
    span: Span
    form: Form
    entity: str


def read_mentions(doc: Doc) -> list[Mention]:
    """Empty for gold that has only the arguments' referents."""
    mentions = [
        Mention(span, form, span.label_)
        for form, key in GROUPS.items()
        for span in read_group(doc, key)
    ]
    for mention in mentions:
        if not mention.entity:
            raise ArglinkError(
                f"The span {mention.span.text!r} in doc.spans[{GROUPS[mention.form]!r}] of "
                f"{describe(doc)} has no label. Label each mention with its entity."
            )
    return mentions
