"""spaCy's tokenizer, run on the cleaned spelling, with its tokens laid over the text as given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from spacy.attrs import IDX, IS_SPACE, LENGTH, NORM
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from .rewriting import Edit, Rewritten
from .spelling import clean

TOKENIZER = "spacy_arglink.Tokenizer.v1"

# spaCy takes quadratic time over what stands between two spaces.
_RUN_OF_ONE_SIGN = re.compile(r"([^\w\s]|_)\1{15,}+")
_RUN_OF_SIGNS = re.compile(r"(?:[^\w\s]|_){32,}+")
_LONG_CHUNK = re.compile(r"(?<!\S)\S{500,}")
_CHUNK_LENGTH = 500

# Each alternative ends where a space is missing.
_GLUED = re.compile(
    r"""
      [.!?] (?<=\w\w. | .[)\]%"”’]. | \.[A-Za-z]\.) [)\]"”’]{0,2}  # fort!The, 2019.The, U.S.The
        (?=[(“‘]?(?:[A-Z][a-z]|[AI][\s'’]))
    | [.!?] (?<=[a-z]{3}.) (?=\d{1,4}(?:,\d{3})*\s[a-z])            # fort.20 men
    | [,;] (?<=[a-z)]{2}.) ["”’]? (?=\w)                            # fort;the, Monday,20
    | , (?<=\d,) (?=[A-Za-z]{2})                                    # 2019,the
    | \) (?<=\w\w\)) (?=[A-Za-z]{2})                                # (Kano)on
    | \d[A-Za-z] (?=\.(?!\w))                                       # $375m. is not 375 and "m."
    """,
    re.VERBOSE,
)
_GLUED_BRACKET = re.compile(r"[(“](?<=[A-Za-z]{3}.)(?=\w{3})")  # fort(Kano), but not fort(s)
_ADDRESS = re.compile(r"://|www\.|@|\.[a-z]{2,4}/|&#?\w+;")
_LAST_CHUNK = re.compile(r"(?<!\S)\S*\Z")
_FIRST_CHUNK = re.compile(r"\S*")
_SPACE_OR_NOT = re.compile(r"\s+|\S+")


class CleaningTokenizer(Tokenizer):
    """A broken word is one token. A mark that the cleaning removes is a token of its own."""

    def __call__(self, text: str) -> Doc:
        cleaned = clean(text)
        for step in (_runs_of_one_sign, _runs_of_signs, _long_chunks, _missing_spaces):
            cleaned = cleaned.edited(step(cleaned.text))
        doc = super().__call__(cleaned.text)
        return doc if cleaned.text == text else _over_original(doc, cleaned, text)


def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """`spacy_arglink.Tokenizer.v1`."""
    return _make_tokenizer


def tokenizer_config(lang: str) -> dict[str, dict[str, str]]:
    """What to add to a config's `[nlp]`. Other languages keep spaCy's tokenizer for them."""
    return {"tokenizer": {"@tokenizers": TOKENIZER}} if lang == "en" else {}


def _make_tokenizer(nlp: Language) -> Tokenizer:
    _, arguments, *_ = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp).__reduce__()
    return CleaningTokenizer(*arguments)


def _runs_of_one_sign(text: str) -> Iterator[Edit]:
    """One sign stands in for the run, which thereby becomes one token."""
    return (Edit(*match.span(), " = ") for match in _RUN_OF_ONE_SIGN.finditer(text))


def _runs_of_signs(text: str) -> Iterator[Edit]:
    return (Edit(*match.span(), " = ") for match in _RUN_OF_SIGNS.finditer(text))


def _long_chunks(text: str) -> Iterator[Edit]:
    for match in _LONG_CHUNK.finditer(text):
        for cut in range(match.start() + _CHUNK_LENGTH, match.end(), _CHUNK_LENGTH):
            yield Edit(cut, cut, " ")


def _missing_spaces(text: str) -> Iterator[Edit]:
    cuts = {match.end() for match in _GLUED.finditer(text)}
    cuts.update(match.start() for match in _GLUED_BRACKET.finditer(text))
    for cut in sorted(cuts):
        before = _LAST_CHUNK.findall(text, max(cut - _CHUNK_LENGTH, 0), cut)[:1]
        after = _FIRST_CHUNK.findall(text, cut, cut + _CHUNK_LENGTH)[:1]
        if not _ADDRESS.search("".join(before + after)):
            yield Edit(cut, cut, " ")


def _over_original(doc: Doc, cleaned: Rewritten, text: str) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    norms: dict[int, int] = {}

    def fill(gap: str) -> None:
        for part in _SPACE_OR_NOT.findall(gap):
            if words and part[0] == " ":
                spaces[-1], part = True, part[1:]
            if part:
                words.append(part)
                spaces.append(False)

    position, starts, ends = 0, cleaned.starts.tolist(), cleaned.ends.tolist()
    for is_space, first, length, norm in doc.to_array([IS_SPACE, IDX, LENGTH, NORM]).tolist():
        # Two tokens can come from one character, such as "(" and "1" from "⑴".
        start, end = max(starts[first], position), ends[first + length - 1]
        if not is_space and start < end:
            fill(text[position:start])
            norms[len(words)] = norm
            words.append(text[start:end])
            spaces.append(False)
            position = end
    fill(text[position:])
    result = Doc(doc.vocab, words=words, spaces=spaces)
    for i, norm in norms.items():
        result[i].norm_ = doc.vocab.strings[norm]
    return result
