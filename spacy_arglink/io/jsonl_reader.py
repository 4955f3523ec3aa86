"""Checking one object of our JSON layout, and building its Doc."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Argument, DiscourseRelation, Event
from ..annotations.nesting import inner_first
from ..errors import ArglinkError
from .versions import JSON_LAYOUT

SOURCE_KEY = "spacy_arglink.source"

_NAMES = {str: "a string", int: "an integer", list: "a list", dict: "an object", bool: "a boolean"}


class Node:
    """A JSON value that knows its path, for error messages."""

    def __init__(self, value: Any, path: str) -> None:
        self.value, self.path = value, path

    def error(self, cause: str) -> ArglinkError:
        return ArglinkError(f"{self.path}: {cause}")

    def expect(self, kind: type) -> Any:
        value = list(self.value) if isinstance(self.value, tuple) else self.value
        if kind is int and isinstance(value, float) and value.is_integer():  # as pandas writes it
            return int(value)
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            found = "nothing" if value is None else repr(value)[:60]
            raise self.error(f"expected {_NAMES[kind]}, found {found}.")
        return value

    def optional(self, kind: type) -> Any:
        return None if self.value is None else self.expect(kind)

    def label(self) -> str:
        if not self.expect(str):
            raise self.error("a label cannot be empty.")
        return self.value

    def score(self) -> float | None:
        value = self.value
        if value is not None and not (isinstance(value, (int, float)) and 0 <= value <= 1):
            raise self.error(f"expected a number from 0 to 1, found {value!r}.")
        return value

    def __getitem__(self, key: str) -> Node:
        return Node(self.expect(dict).get(key), f"{self.path}.{key}")

    def __iter__(self) -> Iterator[Node]:
        for i, item in enumerate(self.optional(list) or ()):
            yield Node(item, f"{self.path}[{i}]")

    def __bool__(self) -> bool:
        return self.value is not None


def set_source(doc: Doc, id: Any, meta: Mapping[str, Any]) -> Doc:
    """The Doc, with the `id` and `meta` that our JSON gives it."""
    doc.user_data[SOURCE_KEY] = json.dumps({"id": id, "meta": meta})
    return doc


def path_id(path: Path) -> str:
    """The `id` of a file's text, by which `arglink score` pairs gold with what was extracted."""
    # A file's name need not be valid Unicode.
    return path.as_posix().encode("utf-8", "backslashreplace").decode()


def make_doc(text: str, nlp: Language, place: str) -> Doc:
    if len(text) > nlp.max_length:
        raise ArglinkError(
            f"{place}: {len(text):,} characters, and the limit is {nlp.max_length:,}. "
            "Split it into several documents."
        )
    return nlp.make_doc(text)


class DocReader:
    def __init__(self, data: Mapping[str, Any], nlp: Language) -> None:
        data = dict(data) if isinstance(data, Mapping) else data
        name = data.get("id") if isinstance(data, dict) else None
        self.root = Node(data, "document" if name is None else f"document {name!r}")
        version = self.root["version"]
        JSON_LAYOUT.check(version.value if version else 1, self.root.path)
        self.text: str = self.root["text"].expect(str)
        tokens = self.root["tokens"]
        self.doc = (
            self._from_tokens(tokens, nlp) if tokens else make_doc(self.text, nlp, self.root.path)
        )

    def read(self) -> Doc:
        doc, root = self.doc, self.root
        if root["sentences"]:
            self._set_sentences(root["sentences"])
        if root["events"]:
            doc._.events = self._events(list(root["events"]))
        if root["discourse_relations"]:
            doc._.discourse_relations = [self._relation(r) for r in root["discourse_relations"]]
        if root["candidates"]:
            doc.spans["candidates"] = [self._span(node) for node in root["candidates"]]
        doc._.triggers_partial = bool(root["triggers_partial"].optional(bool))
        if root["id"] or root["meta"].optional(dict):
            set_source(doc, root["id"].value, root["meta"].value or {})
        return doc

    def _range(self, node: Node) -> tuple[int, int]:
        ends = [node["start"], node["end"]] if isinstance(node.value, dict) else list(node)
        if len(ends) != 2:
            raise node.error("expected a start and an end.")
        start, end = (item.expect(int) for item in ends)
        if not 0 <= start < end <= len(self.text):
            raise node.error(f"{start}-{end} is no range in a text of {len(self.text)} characters.")
        return start, end

    def _from_tokens(self, tokens: Node, nlp: Language) -> Doc:
        words, spaces, position = [], [], 0
        ranges = [self._range(node) for node in tokens]
        for i, (start, end) in enumerate(ranges):
            if start != position:
                break
            following = ranges[i + 1][0] if i + 1 < len(ranges) else len(self.text)
            words.append(self.text[start:end])
            spaces.append(self.text[end:following] == " ")
            position = end + spaces[-1]
        if position != len(self.text) or len(words) != len(ranges):
            raise tokens.error(
                f"the tokens leave a gap or overlap at character {position}. If the text was "
                "edited, remove `tokens`."
            )
        return Doc(nlp.vocab, words=words, spaces=spaces)

    def _set_sentences(self, sentences: Node) -> None:
        starts = {self._span(node).start for node in sentences}
        for token in self.doc:
            token.is_sent_start = token.i == 0 or token.i in starts

    def _span(self, node: Node) -> Span:
        start, end = self._range(node)
        found = self.text[start:end]
        quoted = node["text"].optional(str) if isinstance(node.value, dict) else None
        if quoted is not None and quoted != found:
            raise node.error(f"the text at {start}-{end} is {found!r}, not {quoted!r}.")
        span = self.doc.char_span(start, end)
        if span is None:
            raise node.error(
                f"{found!r} at {start}-{end} does not start and end with a token. "
                "Correct the offsets, or give `tokens` that have these boundaries."
            )
        return span

    def _parts(self, node: Node) -> list[Span] | None:
        if not isinstance(node.value, dict) or not node["parts"]:
            return None
        return [self._span(part) for part in node["parts"]]

    def _events(self, nodes: list[Node]) -> list[Event]:
        inner: dict[int, list[int]] = {i: [] for i in range(len(nodes))}
        for i, node in enumerate(nodes):
            for link in filter(None, (item["event"] for item in node["arguments"])):
                if link.expect(int) not in inner:
                    raise link.error(f"there is no event number {link.value}.")
                inner[i].append(link.expect(int))
        built: dict[int, Event] = {}
        for i in inner_first(inner, lambda i: nodes[i].path):
            built[i] = Event(
                trigger=self._span(nodes[i]["trigger"]),
                type=nodes[i]["type"].label(),
                score=nodes[i]["score"].score(),
                arguments=[
                    Argument(
                        role=item["role"].label(),
                        span=self._span(item),
                        score=item["score"].score(),
                        event=built.get(item["event"].value),
                        parts=self._parts(item),
                    )
                    for item in nodes[i]["arguments"]
                ],
            )
        return [built[i] for i in range(len(nodes))]

    def _relation(self, node: Node) -> DiscourseRelation:
        scores = node["sense_scores"]
        fields: dict[str, Any] = {
            "arg1": self._span(node["arg1"]),
            "arg2": self._span(node["arg2"]),
            "arg1_parts": self._parts(node["arg1"]),
            "arg2_parts": self._parts(node["arg2"]),
            "kind": node["kind"].label(),
            "kind_score": node["kind_score"].score(),
            "sense": node["sense"].label() if node["sense"] else None,
            "score": node["score"].score(),
            "gold_senses": [sense.label() for sense in node["gold_senses"]] or None,
            "connective": node["connective"].optional(str),
            "sense_distribution": {k: scores[k].score() or 0.0 for k in scores.expect(dict)}
            if scores
            else None,
        }
        try:
            return DiscourseRelation(**fields)
        except ValueError as error:
            raise node.error(str(error)) from None
