"""Text with marks in line, one example a line. docs/teach.md describes the notation.

[Hackers](attacker) [broke into](*Breach) [the clinic](victim).
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines
from ..characters import CharRange
from ..notes import Notes
from ..reading import ReadRequest, Sample
from .graph_docs import UNANNOTATED, to_docs
from .graphs import Frame, Graph, Mention

_MISTAKES_SHOWN = 20

HINT = "In a text file, mark events as in: [Acme](buyer) [bought](*Purchase) [a mill](goods)."

_COMMENT = re.compile(r"\s*#+(?:\s|$)")
_PIECE = re.compile(
    r"""
      \\ (?P<escaped> [\[\]\#] | \\(?=\\*[\[\]]) )
    | (?P<citation> \[ [\d\s,;.…–-]* \] (?!\() )
    | (?P<open> \[ )
    | (?P<close> \] (?: \( (?P<labels> [^()\[\]]* ) \) )? )
    | [^\\\[\]]+ | \\
    """,
    re.VERBOSE,
)
_LABEL = re.compile(r"(?P<star>\* ?)?(?P<name>\w(?:(?!//)[\w .:/&'’+-])*?)(?: ?# ?(?P<tag>\w+))?")


@dataclass(frozen=True)
class _Mark:
    part: CharRange
    text: str
    name: str  # a type or a role
    is_trigger: bool
    tag: str | None  # says which of a line's events it belongs to


def recognise(sample: Sample) -> bool:
    return not sample.keys and re.search(r"\] ?\(", sample.start) is not None


def read(request: ReadRequest) -> Iterator[Doc]:
    return read_marked(read_lines(request.path), request.nlp, request.notes)


def read_marked(lines: Iterable[tuple[str, str]], nlp: Language, notes: Notes) -> Iterator[Doc]:
    """Each line comes after its place."""
    graphs, mistakes = [], []
    for place, line in lines:
        if not _COMMENT.match(line):
            try:
                graphs.append(_graph(place, *_parse(line.strip())))
            except ArglinkError as error:
                mistakes.append(f"{place}: {error}")
    if mistakes:
        more = len(mistakes) - _MISTAKES_SHOWN
        rest = [f"{more:,} more lines have mistakes."] if more > 0 else []
        raise ArglinkError("\n".join([*mistakes[:_MISTAKES_SHOWN], *rest]))
    yield from to_docs(graphs, nlp, notes)
    notes.places.pop(UNANNOTATED, None)  # such lines are meant, so a count is enough


def _parse(line: str) -> tuple[str, list[_Mark]]:
    """The text without its marks, and the marks."""
    pieces: list[str] = []
    opened: list[tuple[int, int]] = []  # where each open bracket is: its piece and its character
    marks: list[_Mark] = []
    length = 0
    for match in _PIECE.finditer(line):
        if match["open"]:
            opened.append((len(pieces), length))
        elif not match["close"]:
            pieces.append(match["escaped"] or match[0])
            length += len(pieces[-1])
        elif not opened:
            before = line[: match.end()][-30:]
            raise ArglinkError(f"the ] in '{before}' has no [. For a plain bracket, write \\].")
        else:
            first, start = opened.pop()
            text = "".join(pieces[first:])
            if match["labels"] is None:
                raise ArglinkError(_without_label(text[:40], line[match.end() :]))
            if not text.strip():
                raise ArglinkError(f"the brackets before ({match['labels']}) hold no words.")
            marks += [_mark((start, length), text, label) for label in match["labels"].split(",")]
    if opened:
        after = "".join(pieces[opened[-1][0] :])[:30]
        raise ArglinkError(
            f"the [ before '{after}' is not closed on this line. For a plain bracket, write \\[."
        )
    return "".join(pieces), marks


def _without_label(text: str, rest: str) -> str:
    if rest.startswith("("):
        return f"the ( after [{text}] is not closed."
    if rest.lstrip().startswith("("):
        return f"remove the space after [{text}], or for plain brackets write \\[{text}\\]."
    return (
        f"[{text}] has no label. Write [{text}](*Type) for a trigger, [{text}](role) for an "
        f"argument, or \\[{text}\\] for plain brackets."
    )


def _mark(part: CharRange, text: str, label: str) -> _Mark:
    label = " ".join(label.split())
    if not (match := _LABEL.fullmatch(label)):
        raise ArglinkError(
            f"cannot read the label {label!r} of [{text[:40]}]. Write *Type or role, with a tag "
            "such as #1 after it if the line has several events."
        )
    return _Mark(part, text[:40], match["name"], bool(match["star"]), match["tag"])


def _graph(place: str, text: str, marks: list[_Mark]) -> Graph:
    graph = Graph(place, None, text, submitted=True)
    for part, quote in {mark.part: text[slice(*mark.part)] for mark in marks}.items():
        graph.add(str(part), Mention(place, [], [part], quote))
    triggers = list(dict.fromkeys(mark for mark in marks if mark.is_trigger))
    tags = [trigger.tag for trigger in triggers]
    if repeated := [tag for tag in tags if tag and tags.count(tag) > 1]:
        raise ArglinkError(f"two triggers have the tag #{repeated[0]}. Give each its own.")
    for number, trigger in enumerate(triggers):
        graph.add(str(number), Frame(place, trigger.name, str(trigger.part)))
    on_span = {trigger.part: str(number) for number, trigger in enumerate(triggers)}
    for mark in marks:
        if not mark.is_trigger:
            owner = str(_owner(mark, tags))
            target = on_span.get(mark.part)
            if target is None or graph.contains(target, owner):  # no event is its own argument
                target = str(mark.part)
            graph.frames[owner].arguments.append((mark.name, target))
    return graph


def _owner(argument: _Mark, tags: list[str | None]) -> int:
    """Which of the line's triggers, given their tags, the argument belongs to."""
    typed = f"[{argument.text}]({argument.name}{'#' + argument.tag if argument.tag else ''})"
    if not tags:
        raise ArglinkError(
            f"{typed} is an argument, but the line has no trigger. A trigger's type starts with "
            "a star, as in [bought](*Purchase)."
        )
    if argument.tag is None and len(tags) > 1:
        raise ArglinkError(
            f"the line has {len(tags)} triggers, so {typed} must say whose it is. Tag both, as in "
            f"(*Type#1) and ({argument.name}#1)."
        )
    if argument.tag is not None and argument.tag not in tags:
        raise ArglinkError(f"no trigger on this line has the tag of {typed}.")
    return tags.index(argument.tag) if argument.tag else 0
