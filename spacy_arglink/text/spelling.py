"""The cleaned spelling that the networks read. The Doc's own text never changes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from .abbreviations import is_abbreviation
from .hyphenation import LINE_END, SOFT_HYPHEN, line_end_hyphens
from .rewriting import Edit, Rewritten

_ONLY_WORDS = re.compile(r"[A-Za-z0-9 ,']*+")
_NOT_PLAIN = re.compile(r"[^ -~\t\n\r]")
_AT_LINE_END = re.compile(LINE_END)
_HYPHENS = "\u2010\u2011"
# Invisible, though no format characters: joiners, fillers, placeholders and variation selectors.
_INVISIBLE = re.compile("[\u034f\u3164\uffa0\ufffc\ufffe\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# NFKC would turn 10⁶ into 106, 1½ into 11⁄2 and Norvo™ into NorvoTM.
_MEANINGFUL_FORMS = ("<super>", "<sub>", "<fraction>")

_NUMBERS = r"\d{1,3}(?:\s{0,8}[-–,;]\s{0,8}\d{1,3}){0,30}"
_EDITORS_NOTE = (
    r"(?:note|nb|n)\s{1,8}\d{1,3}|(?:[a-z]{1,20}\s{1,8}){1,2}needed|edit|update"
    r"|(?:by\s{1,8})?(?:who|whom|when|which)\?"
)
_PAGES = r"(?::\u200a?\d{1,4}(?:[-–]\d{1,4})?)?"  # as in "[3]:45"
# Brackets can also mend a quotation, as in "[t]he", "attack[s]" or "on [Kano]".
_CITATION = re.compile(
    rf"""\[ (?:
          \s? (?:\^?{_NUMBERS}|{_EDITORS_NOTE}) \s? \] {_PAGES}
        | (?:(?<=[.,;!?\]].)|(?<=[.,!?)][)"”’].)) (?<!\.\.\..) [^\[\]]{{1,30}} \] (?![a-z])
        | (?<=[\w:)"”’].) [a-c] \] (?![a-z])
    )""",
    re.VERBOSE,
)
_SPACE_BEFORE = re.compile(r"(?<=\S)[ \t]?(?:\r\n|\s)[ \t]{0,8}\Z")
_RAISED = "[⁰¹²³⁴-⁹†‡]"
_RAISED_FOOTNOTE = re.compile(
    rf"{_RAISED}(?:(?<=[.,;:!?\"”’].)|(?<=[^\W\d_]{{3}}.|[^\W\d_]{{2}}\).)|(?<=\d{{4}}.))"
    rf"{_RAISED}*(?:[-–,⁻]{_RAISED}+)*"
)
# Only before a new sentence: "left.3 people died" has a missing space instead.
_PLAIN_FOOTNOTE = re.compile(
    r"[.!?](?:(?<=[^\W\d_]{2}.|.[)%\"”’].)|(?<=\b[Ii]n\s[12]\d{3}.))[)\"”’]{0,2}"
    r"(\^?\d{1,3}(?:[-–,]\d{1,3}){0,30}|[({]\d{1,3}[)}]|\*)"
    r"(?=\s+[(\"“‘]?[A-Z]|\s*\Z|[ \t]*\r?\n\s*\n)"
)
_LAST_WORD = re.compile(r"\w*\Z")


def clean(text: str) -> Rewritten:
    """Undo what typesetting did to a text."""
    cleaned = Rewritten.of(text)
    if _ONLY_WORDS.fullmatch(text):  # as most spans are
        return cleaned
    for step in (_characters, _accents, _citations, line_end_hyphens, _footnotes):
        cleaned = cleaned.edited(step(cleaned.text))
    return cleaned


def _characters(text: str) -> Iterator[Edit]:
    """Remove invisible characters, and spell out ligatures and other compatibility forms."""
    plain = {char: _plain(char) for char in set(_NOT_PLAIN.findall(text))}
    if all(char == form for char, form in plain.items()):
        return
    for match in _NOT_PLAIN.finditer(text):
        char = match[0]
        ends_line = char == SOFT_HYPHEN and _AT_LINE_END.match(text, match.end())
        if plain[char] != char and not ends_line:
            yield Edit(*match.span(), plain[char])


def _plain(char: str) -> str:
    if char.isspace() or unicodedata.decomposition(char).startswith(_MEANINGFUL_FORMS):
        return char
    if unicodedata.category(char) in ("Cf", "Cc") or _INVISIBLE.match(char):
        return ""
    form = "-" if char in _HYPHENS else unicodedata.normalize("NFKC", char)
    return char if " " in form else form


def _accents(text: str) -> Iterator[Edit]:
    """Compose letters with their combining marks, and Hangul syllables from their letters."""
    if text.isascii():
        return
    marks = "".join(
        char
        for char in sorted(set(text))
        if unicodedata.category(char)[0] == "M" or "\u1160" <= char <= "\u11ff"
    )
    # At most 30 marks at once, since normalizing a run of them takes quadratic time.
    for match in re.finditer(rf"\S[{marks}]{{1,30}}", text) if marks else ():
        if (composed := unicodedata.normalize("NFC", match[0])) != match[0]:
            yield Edit(*match.span(), composed)


def _citations(text: str) -> Iterator[Edit]:
    for match in _CITATION.finditer(text):
        start, end = match.span()
        space = _SPACE_BEFORE.search(text, max(start - 11, 0), start)
        yield _removal(text, space.start() if space else start, end)


def _footnotes(text: str) -> Iterator[Edit]:
    spans = [match.span() for match in _RAISED_FOOTNOTE.finditer(text)]
    for match in _PLAIN_FOOTNOTE.finditer(text):
        (word, *_) = _LAST_WORD.findall(text, max(match.start() - 12, 0), match.start())
        if not is_abbreviation(word, before_number=True):  # as in "No.10 Downing Street"
            spans.append(match.span(1))
    return (_removal(text, *span) for span in sorted(spans))


def _removal(text: str, start: int, end: int) -> Edit:
    """Leave a space where the mark alone parted two words."""
    return Edit(start, end, " " if text[end : end + 1].isalnum() else "")
