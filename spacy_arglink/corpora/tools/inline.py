"""Text with marks in line, one example a line. docs/teach.md describes the notation.

[Hackers](attacker) [broke into](*Breach) [the clinic](victim).
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines, visible_files
from ..characters import CharRange, is_inside_word
from ..notes import Notes
from ..reading import ReadRequest, Sample
from ..spelling import label_key
from .graph_docs import UNANNOTATED, to_docs
from .graphs import Frame, Graph, Mention

_MISTAKES_SHOWN = 20
#: A folder's first files may be without marks.
_FILES_SAMPLED = 20

HINT = "In a text file, mark events as in: [Acme](buyer) [bought](*Purchase) [a mill](goods)."

_COMMENT = re.compile(r"\s*#+(?:\s|$)")
_PIECE = re.compile(
    r"""
      \\ (?P<escaped> [\[\]\#(] | \\(?=\\*[\[\](]) )
    | (?P<citation> \[ [\d\s,;.…–-]* \] (?!\() )
    | (?P<open> \[ )
    | (?P<close> \] (?: \( (?P<labels> [^()\[\]]* ) \) )? )
    | [(（] (?P<loose> [^()（）\[\]]* ) [)）]
    | [^\\\[\](（]+ | [\\(（]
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

    @property
    def typed(self) -> str:
        tag = f"#{self.tag}" if self.tag else ""
        return f"[{self.text}]({'*' * self.is_trigger}{self.name}{tag})"


@dataclass(frozen=True)
class _Line:
    place: str
    text: str  # without its marks
    marks: list[_Mark]
    asides: list[str]  # what stands in parentheses that belong to no mark


def recognise(sample: Sample) -> bool:
    if sample.path.is_dir():
        return any(recognise(Sample(file)) for file in islice(_files(sample.path), _FILES_SAMPLED))
    return not sample.keys and re.search(r"\] ?\(|\)\[\*", sample.start) is not None


def read(request: ReadRequest) -> Iterator[Doc]:
    lines = chain.from_iterable(map(read_lines, _files(request.path, request.notes)))
    return read_marked(lines, request.nlp, request.notes)


def _files(path: Path, notes: Notes | None = None) -> Iterator[Path]:
    for file in visible_files(path) if path.is_dir() else [path]:
        if file == path or file.suffix.lower() == ".txt":
            yield file
        elif notes is not None:
            notes.add("files skipped: their names do not end in .txt", str(file))


def read_marked(lines: Iterable[tuple[str, str]], nlp: Language, notes: Notes) -> Iterator[Doc]:
    """Each line comes after its place."""
    parsed, graphs, mistakes = [], [], []
    for place, line in lines:
        if line.startswith("{\\rtf"):
            raise ArglinkError(f"{place}: this is Rich Text (RTF). Save the file as plain text.")
        if not _COMMENT.match(line):
            try:
                parsed.append(_parse(place, line.strip()))
                graphs.append(_graph(parsed[-1]))
            except ArglinkError as error:
                mistakes.append(f"{place}: {error}")
    if mistakes:
        more = len(mistakes) - _MISTAKES_SHOWN
        rest = [f"{more:,} more lines have mistakes."] if more > 0 else []
        raise ArglinkError("\n".join([*mistakes[:_MISTAKES_SHOWN], *rest]))
    _note_slips(parsed, notes)
    yield from to_docs(graphs, nlp, notes)
    notes.places.pop(UNANNOTATED, None)  # such lines are meant, so a count is enough


def _note_slips(lines: Sequence[_Line], notes: Notes) -> None:
    """What the notation allows, but was hardly meant."""
    uses = Counter((label_key(m.name), m.is_trigger) for line in lines for m in line.marks)
    names = {name for name, _ in uses}
    for line in lines:
        for aside in line.asides:
            if (label := _LABEL.fullmatch(aside)) and label_key(label["name"]) in names:
                cause = "labels read as text: no [words] stand right before them"
                notes.add(cause, f"{line.place}: ({aside})")
        for mark in line.marks:
            key, place = label_key(mark.name), f"{line.place}: {mark.typed}"
            if uses[key, not mark.is_trigger] >= uses[key, mark.is_trigger]:
                kinds = "types", "roles"
                kind, other = kinds if mark.is_trigger else kinds[::-1]
                notes.add(f"{kind} that are {other} elsewhere: check the star", place)
            if any(is_inside_word(line.text, edge) for edge in mark.part):
                notes.add("marks kept that cut a word", place)


def _parse(place: str, line: str) -> _Line:
    pieces: list[str] = []
    opened: list[tuple[int, int]] = []  # where each open bracket is: its piece and its character
    marks: list[_Mark] = []
    asides: list[str] = []
    length, mark_end = 0, -1
    for match in _PIECE.finditer(line):
        if match["loose"]:
            asides.append(_aside(match["loose"], follows_mark=match.start() == mark_end))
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
                before = "".join(pieces[:first])
                raise ArglinkError(_without_label(before, text[:40], line[match.end() :]))
            if not text.strip():
                raise ArglinkError(f"the brackets before ({match['labels']}) hold no words.")
            marks += [_mark((start, length), text, label) for label in match["labels"].split(",")]
            mark_end = match.end()
    if opened:
        after = "".join(pieces[opened[-1][0] :])[:30]
        raise ArglinkError(
            f"the [ before '{after}' is not closed on this line. For a plain bracket, write \\[."
        )
    return _Line(place, "".join(pieces), marks, asides)


def _aside(text: str, follows_mark: bool) -> str:
    """Parentheses in the text, unless they look like the label of a mark that is missing."""
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("\\")
    label = _LABEL.fullmatch(text.partition(",")[0].strip())
    plain = "For a plain parenthesis, write \\(."
    if label and follows_mark:
        raise ArglinkError(f"put ({text}) with the label before it, as in (one, other). {plain}")
    if label and label["star"]:
        raise ArglinkError(f"({text}) needs its words before it, as in [bought]({text}). {plain}")
    return text


def _without_label(before: str, text: str, rest: str) -> str:
    if before.endswith(")"):
        return (
            f"[{text}] has no label. The words go in brackets, and then the label: [words]({text})."
        )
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


def _graph(line: _Line) -> Graph:
    place, text, marks = line.place, line.text, line.marks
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
    typed = argument.typed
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
