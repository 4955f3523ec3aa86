"""spaCy's DocBin files, with the user data that holds our annotations."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from pathlib import Path

from spacy.language import BaseDefaults
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab, create_vocab

from ..annotations.groups import align_groups
from ..annotations.results import annotated_layers
from ..errors import ArglinkError
from .files import MAX_FILE_BYTES, read_bytes, replacing, visible_files
from .jsonl import source_of

MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES


def docs_to_bytes(docs: Iterable[Doc]) -> bytes:
    packed = DocBin(store_user_data=True)
    for doc in docs:
        align_groups(doc)  # a group that predates a merge of tokens would make DocBin fail
        packed.add(doc)
    return packed.to_bytes()


def unpack(data: bytes, vocab: Vocab) -> Doc:
    """The one Doc that `docs_to_bytes` was given. Unlike `docs_from_bytes`, this checks nothing."""
    (doc,) = DocBin(store_user_data=True).from_bytes(data).get_docs(vocab)
    return doc


def plain_vocab() -> Vocab:
    """For Docs that only pass through, where no pipeline is at hand."""
    return create_vocab("xx", BaseDefaults)


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(docs_to_bytes(docs))


def docs_from_bytes(
    data: bytes, source: str, vocab: Vocab, max_length: int | None = None
) -> list[Doc]:
    """A Doc with more tokens than `max_length` has characters is refused before it is built."""
    try:
        _check_stream(data, source)
        packed = DocBin(store_user_data=True).from_bytes(data)
        for number, tokens in enumerate(packed.tokens, 1):
            if max_length is not None and len(tokens) > max_length:
                raise ArglinkError(
                    f"{source}, document {number}: {len(tokens):,} tokens, and the limit is "
                    f"{max_length:,} characters. Split it. No document of this file was read."
                )
        docs = list(packed.get_docs(vocab))
    except (ArglinkError, MemoryError):
        raise
    except Exception:  # spaCy passes on whatever zlib, msgpack and numpy raise
        raise ArglinkError(f"{source}: this is not a DocBin, or it is damaged.") from None
    for number, doc in enumerate(docs, 1):
        try:
            _ = annotated_layers(doc), source_of(doc).get("id")
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise ArglinkError(
                f"{source}, document {number}: its annotations cannot be read. {error}"
            ) from None
    return docs


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """The documents of a `.spacy` file, or of all those in a folder."""
    files = [f for f in visible_files(path) if f.suffix == ".spacy"] if path.is_dir() else [path]
    if not files:
        raise ArglinkError(f"{path}: this folder has no .spacy files.")
    return [doc for file in files for doc in docs_from_bytes(read_bytes(file), str(file), vocab)]


def _check_stream(data: bytes, source: str) -> None:
    unpacker, size, step = zlib.decompressobj(), 0, 1 << 16
    for start in range(0, len(data), step):
        size += len(unpacker.decompress(data[start : start + step]))
        if size > MAX_UNPACKED_BYTES:
            raise ArglinkError(
                f"{source}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes. "
                "Split it into several files."
            )
        if unpacker.unused_data:  # spaCy would ignore it
            raise ArglinkError(
                f"{source}: more data follows the end of the DocBin. DocBins cannot be joined "
                "with `cat`: name each file, or put them in a folder."
            )
