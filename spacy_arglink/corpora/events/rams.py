"""RAMS (Ebner et al., 2020): its JSON Lines records and its file of role multiplicities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...annotations import Argument, Event
from ...errors import ArglinkError
from ...io.files import read_lines
from ...io.json_text import read_json_lines
from ...io.jsonl_reader import set_source

_ROLE_PREFIX = len("evt000arg00")


def read_rams(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc a record. `ent_spans` is not read: its labels and order give the answers away."""
    for place, record in read_json_lines(path):
        try:
            yield _read_record(record, vocab)
        except KeyError as error:
            raise ArglinkError(f"{place}: the record has no {error}.") from None
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            raise ArglinkError(f"{place}: not a valid RAMS record: {error}") from None


def read_multiplicities(path: Path) -> dict[str, dict[str, int]]:
    """Each event type's roles, with the number of arguments that each may have."""
    types: dict[str, dict[str, int]] = {}
    for place, line in read_lines(path):
        name, *fields = line.split()
        roles, counts = fields[::2], fields[1::2]
        if len(roles) != len(counts) or not all(n.isdecimal() and int(n) for n in counts):
            raise ArglinkError(f"{place}: expected a type, then pairs of a role and a count.")
        if name in types:
            raise ArglinkError(f"{place}: the type {name!r} is listed twice.")
        types[name] = {role: int(count) for role, count in zip(roles, counts, strict=True)}
    if not types:
        raise ArglinkError(f"{path}: there are no event types in this file.")
    return types


def _read_record(record: dict[str, Any], vocab: Vocab) -> Doc:
    sentences = record["sentences"]
    if not all(isinstance(sentence, list) for sentence in sentences):
        raise ValueError("`sentences` must be a list of lists of words.")
    words = [word for sentence in sentences for word in sentence]
    doc = Doc(
        vocab,
        words=words,
        spaces=[i + 1 < len(words) for i in range(len(words))],
        sent_starts=[i == 0 for sentence in sentences for i in range(len(sentence))],
    )
    triggers = [(_span(doc, entry[:2]), entry[2][0][0]) for entry in record["evt_triggers"]]
    arguments: dict[Span, list[Argument]] = {trigger: [] for trigger, _ in triggers}
    for trigger_ends, ends, role in record["gold_evt_links"]:
        if (trigger := _span(doc, trigger_ends)) not in arguments:
            raise ValueError(f"a link starts from {trigger_ends}, which is no trigger.")
        if not role.startswith("evt"):
            raise ValueError(f"the role {role!r} lacks a prefix such as evt000arg00.")
        arguments[trigger].append(Argument(role=role[_ROLE_PREFIX:], span=_span(doc, ends)))
    doc._.events = [
        Event(trigger=trigger, type=name, arguments=arguments[trigger])
        for trigger, name in triggers
    ]
    doc._.triggers_partial = True
    if "doc_key" in record:
        set_source(doc, record["doc_key"], {})
    return doc


def _span(doc: Doc, ends: Sequence[int]) -> Span:
    first, last = ends
    if not 0 <= first <= last < len(doc):
        raise ValueError(f"the offsets {first}-{last} lie outside its {len(doc)} tokens.")
    return doc[first : last + 1]
