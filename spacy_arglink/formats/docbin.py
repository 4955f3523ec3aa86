"""spaCy's DocBin files, with the user data that holds our annotations."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import ArglinkError
from ..files import replacing


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """The documents of a `.spacy` file, or of all those in a folder."""
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if not files:
        raise ArglinkError(f"{path}: this folder has no .spacy files.")
    docs: list[Doc] = []
    for file in files:
        try:
            docs.extend(DocBin(store_user_data=True).from_bytes(file.read_bytes()).get_docs(vocab))
        except OSError as error:
            raise ArglinkError(f"{file}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, zlib.error):
            raise ArglinkError(f"{file}: this is not a DocBin, or it is damaged.") from None
    return docs
