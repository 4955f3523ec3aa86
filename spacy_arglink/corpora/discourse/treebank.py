"""Words, spacing and sentences from CoNLL-U."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

import conllu
from conllu.exceptions import ParseException
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...errors import ArglinkError
from ...io.files import read_text


def read_sentences(path: Path) -> list[conllu.TokenList]:
    try:
        return list(conllu.parse("\n".join(re.split(r"\r\n?|\n", read_text(path)))))
    except ParseException as error:
        raise ArglinkError(f"{path}: not CoNLL-U: {error}") from None


def read_documents(path: Path) -> dict[str, list[conllu.TokenList]]:
    """The sentences under each `# newdoc id`. Without one, a document has the file's name."""
    documents: dict[str, list[conllu.TokenList]] = {}
    name = path.stem
    for sentence in read_sentences(path):
        name = sentence.metadata.get("newdoc id") or sentence.metadata.get("newdoc_id") or name
        documents.setdefault(name, []).append(sentence)
    return documents


def make_doc(sentences: Iterable[conllu.TokenList], vocab: Vocab) -> Doc:
    words, spaces = [], []
    starts: list[bool | int | None] = []
    for sentence in sentences:
        fused_until, space_after_fused = 0, True
        for token in sentence:
            number = token["id"]
            space = (token.get("misc") or {}).get("SpaceAfter") != "No"
            if isinstance(number, int):
                words.append(token["form"])
                starts.append(number == 1)
                if number <= fused_until:
                    space = number == fused_until and space_after_fused
                spaces.append(space)
            elif number[1] == "-":  # a multiword range; the other tuples are empty nodes
                fused_until, space_after_fused = number[2], space
    return Doc(vocab, words=words, spaces=spaces, sent_starts=starts)
