"""The parts of a drawn document: marks in the text, labels around it, roles and brackets."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..text.sentences import sentence_starts
from .inline import Inline, Owner
from .page import Markup, element
from .wording import STATUS_NAMES, is_weak, two_places

_LANES = 6


class Drawing:
    """A `key` names one result. The kinds of mark that are drawn are added to `marks`."""

    def __init__(self, doc: Doc, marks: set[str]) -> None:
        self.doc, self.marks = doc, marks
        self.starts = [doc[i].idx for i in sentence_starts(doc)]
        self.inline = Inline()
        #: Labels by the number of their sentence.
        self.above: defaultdict[int, list[Markup]] = defaultdict(list)
        self.beside: defaultdict[int, list[Markup]] = defaultdict(list)
        self.roles: list[Markup] = []
        self.brackets: list[Markup] = []

    def sentence(self, span: Span) -> int:
        return bisect_right(self.starts, span.start_char) - 1

    def add_trigger(self, key: str, span: Span, kind: str, *looks: str) -> None:
        """Words that choose `key`."""
        self.marks.add(kind)
        self.inline.cover(span, Owner(True, key, (kind, *looks)))

    def add_role(
        self,
        key: str,
        name: str,
        spans: Sequence[Span],
        score: float | None = None,
        notes: Sequence[str] = (),
        classes: tuple[str, ...] = (),
        **data: object,
    ) -> None:
        """A span to light when `key` is chosen. The script places its name above it."""
        number = str(len(self.roles))
        self.marks.update(classes)
        for span in spans:
            self.inline.cover(span, Owner(False, number, classes))
        role = element(
            "span",
            class_="role weak" if is_weak(score) else "role",
            data_of=key,
            data_n=number,
            data_name=name,
            data_score=two_places(score),
            data_note=", ".join(notes) or None,
            data_text=" … ".join(span.text for span in spans) if len(spans) > 1 else None,
            **data,
        )
        self.roles.append(role)

    def add_bracket(self, key: str, first: int, last: int) -> None:
        self.marks.add("bracket")
        style = f"grid-row:{2 * first + 3}/{2 * last + 2};--lane:{min(last - first, _LANES)}"
        self.brackets.append(element("span", class_="bracket", data_of=key, style=style))

    def label(
        self,
        key: str,
        name: str,
        code: str,
        tip: Sequence[str],
        classes: Sequence[str],
        notes: Sequence[str] = (),
        **data: object,
    ) -> Markup:
        """`code` is the label as the results spell it, which the browser's search reveals."""
        self.marks.update(classes)
        remarks = [STATUS_NAMES.get(c, c).lower() for c in classes if c in (*STATUS_NAMES, "weak")]
        remarks += notes
        return element(
            "button",
            name,
            [" ", element("em", ", ".join(remarks))] if remarks else "",
            element("code", code, hidden="until-found") if code != name else "",
            class_=" ".join(classes),
            data_key=key,
            data_tip="\n".join(tip),
            aria_pressed="false",
            **data,
        )

    def markup(self) -> Markup:
        text, rows = self.doc.text, []
        for i, content in enumerate(self.inline.sentences(text, [*self.starts, len(text)])):
            if labels := self.above.get(i):
                rows.append(element("div", labels, class_="between", style=f"grid-row:{2 * i + 1}"))
            sentence = element("p", content, class_="sentence", dir="auto")
            beside = element("div", self.beside[i], class_="beside") if i in self.beside else ""
            style = f"grid-row:{2 * i + 2}"
            rows.append(element("div", sentence, beside, class_="line", style=style))
        language = self.doc.lang_ or None
        return element("div", rows, self.brackets, self.roles, class_="sheet", lang=language)
