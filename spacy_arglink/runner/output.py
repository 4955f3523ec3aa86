"""Where the results go, apart from the files that a later run can go on with."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from ..errors import ArglinkError
from ..io.compression import COMPRESSORS
from ..io.docbin import plain_vocab, unpack
from ..io.files import is_pipe, open_stream, replacing
from .batches import Batch
from .extractor import Extracted, Outcome
from .inputs import InputItem
from .output_formats import OutputFormat
from .progress import Checkpoint, beside


class Output(ExitStack):
    """Within its block: `open`, `pass_over_done`, `add` each batch, and `finish`."""

    def __init__(self, path: Path | None, form: OutputFormat) -> None:
        super().__init__()
        self.form, self.path = form, path or Path("-")
        self.tally, self.skipped = Checkpoint(), 0
        self.held: list[bytes] = []  # for a format that is written only at the end

    def open(self) -> None:
        if self.path.is_dir():
            raise ArglinkError(f"{self.path}: this is a folder. Name a file to write.")
        if str(self.path) == "-":
            self.file = sys.stdout.buffer
        elif is_pipe(self.path):
            self.file = self.enter_context(open_stream(self.path))
        else:
            self._lock()

    def pass_over_done(self, items: Iterator[InputItem]) -> None:
        """Consume the items that an earlier run has dealt with."""

    def add(self, batch: Batch, outcomes: list[Outcome]) -> None:
        results = [outcome for outcome in outcomes if isinstance(outcome, Extracted)]
        self.report([str(outcome) for outcome in outcomes if not isinstance(outcome, Extracted)])
        first = self.tally.documents
        self.tally.documents += len(results)
        self.tally.with_candidates += sum(result.had_candidates for result in results)
        if results:
            self.take([result.piece for result in results], first)

    def take(self, pieces: Sequence[Any], first: int) -> None:
        """`first` is the number of documents before these."""
        if self.form.join:
            self.held += pieces
        else:
            self.write(self.form.encode(pieces, first))

    def report(self, errors: list[str]) -> None:
        self.skipped += len(errors)
        for error in errors:
            tqdm.write(f"error: {error}", sys.stderr)

    def write(self, data: bytes) -> None:
        data = data if self.tally.size else self.form.header + data
        # Each batch is compressed by itself, so that the file can be cut after any of them.
        self.store(COMPRESSORS[self.form.compression](data) if self.form.compression else data)

    def store(self, data: bytes) -> None:
        self.file.write(data)
        self.file.flush()
        self.tally.size += len(data)

    def finish(self) -> None:
        vocab = plain_vocab()
        docs = (unpack(piece, vocab) for piece in self.held)
        rest = self.form.join(docs) if self.form.join else b""
        if is_pipe(self.path):
            self.write(rest)
            return
        with replacing(self.path) as scratch, scratch.open("wb") as self.file:
            self.write(rest)

    def _lock(self) -> None:
        try:
            self.enter_context(FileLock(lock := beside(self.path, "lock"), timeout=0))
        except OSError as error:
            taken = isinstance(error, Timeout) and "another `arglink extract` is writing this file"
            cause = taken or f"cannot write there: {error.strerror}"
            raise ArglinkError(f"{self.path}: {cause}.") from None
        if os.name == "posix":  # elsewhere an open file cannot be removed, and filelock does it
            self.callback(lock.unlink, missing_ok=True)
