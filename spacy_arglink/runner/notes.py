"""What `arglink extract` says about input that it reads, but perhaps not as it was meant."""

from __future__ import annotations

import re
import sys
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier
from tqdm import tqdm

_SAMPLE_CHARACTERS = 2000
_NAME = r'"?[^\W\d][\w .-]*"?'
#: How a text starts that is better read with this `--input-format`.
_SIGNS = {
    "jsonl": re.compile(r'\A[\s\[]*\{\s*"'),
    "html": re.compile(r"(?i)<!doctype html|<html\b|<br\s*/?>|</[a-z][a-z\d]*>"),
    "csv": re.compile(rf'\A\s*(?:{_NAME}|"")?(?:[,;\t|]{_NAME})+[\r\n]+[^\r\n]*[,;\t|]'),
}
#: The identifier is unsure about shorter texts. In UTF-8 bytes, which suits every script.
_LEAST_BYTES = 60
#: A text is in another language if the pipeline's is less probable than this.
_LEAST_PROBABILITY = 1e-4


def note(message: str) -> None:
    tqdm.write(f"note: {message}", sys.stderr)


class FormatHints:
    """Says once for each format that what was read as plain text seems to have that format."""

    def __init__(self) -> None:
        self.left = dict(_SIGNS)

    def check(self, text: str, place: str) -> None:
        sample = text[:_SAMPLE_CHARACTERS]
        kind = next((kind for kind, sign in _SIGNS.items() if sign.search(sample)), "")
        if self.left.pop(kind, None):
            note(f"{place} is read as one plain text. It looks like --input-format {kind} fits it.")


class LanguageWarning:
    """Warns of the first document that is not in the pipeline's language."""

    def __init__(self, language: str) -> None:
        self.language, self.given = language, False

    def check(self, text: str, place: str) -> None:
        sample = text[:_SAMPLE_CHARACTERS]
        if self.given or len(sample.encode()) < _LEAST_BYTES:
            return
        ranked = _identifier().rank(sample)
        # The pipeline's language may be "xx", and "zxx" stands for no language.
        if dict(ranked).get(self.language, 1) < _LEAST_PROBABILITY and ranked[0][0] != "zxx":
            self.given = True
            expected = "English" if self.language == "en" else repr(self.language)
            tqdm.write(
                f"warning: {place} seems to be in the language {ranked[0][0]!r}, not {expected}. "
                "Its results mean little, whatever their scores. Later documents are not checked.",
                sys.stderr,
            )


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
