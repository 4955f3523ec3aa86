"""An output file that grows batch by batch, and that a later run can go on with.

A batch is on the disk before its checkpoint is, so resuming cuts the file back to the last
checkpoint and passes over as many items as that counts. Ids play no part, and may repeat.
"""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

from ..errors import ArglinkError
from ..io.files import read_chunks
from .batches import Batch
from .extractor import Outcome
from .inputs import InputItem
from .job import ExtractionJob
from .output import Output, Tally
from .progress import Checkpoint, ProgressFile, ResumeState, beside


class ResumableOutput(Output):
    """Nothing that exists is touched before there is a document to write."""

    def __init__(
        self,
        path: Path,
        header: bytes,
        job: ExtractionJob,
        *,
        resume: bool,
        note: Callable[[str], None],
    ) -> None:
        super().__init__()
        if path.is_dir():
            raise ArglinkError(f"{path}: this is a folder. Name a file to write.")
        self.path, self.header, self.job, self.resume, self.note = path, header, job, resume, note
        self.final, self.part = path.resolve(), beside(path, "part")
        self.target = self.final  # where the results are until the run ends
        self.earlier: ResumeState | None = None
        self.state = Checkpoint()
        self.file: BinaryIO | None = None

    def __enter__(self) -> Self:
        self.progress = ProgressFile(self.path)
        self.callback(self.progress.close)
        try:
            if self.resume:
                self._take_up(self.progress.read())
            else:
                self._warn_of_unfinished_run()
        except BaseException:
            self.close()
            raise
        self.callback(self._say_how_to_go_on)
        return self

    def remaining(
        self, items: Iterator[InputItem], skip: Callable[[ArglinkError], None]
    ) -> Iterator[InputItem]:
        if self.earlier is None:
            return items
        checksum = 0
        for item in islice(items, self.state.items):
            checksum = _checksum(item, checksum)
        # Only now can a pipe be compared.
        if checksum != self.state.items_checksum:
            raise self._refusal(f"the first {self.state.items:,} record(s) are not the same")
        if self.state.finished and next(items, None) is not None:
            raise self._refusal("it is complete, but the input has grown")
        done = f"{self.state.documents:,} document(s)"
        how = f"already complete, with {done}" if self.state.finished else f"going on after {done}"
        self.note(f"{self.path}: {how}.")
        for message in self.earlier.errors:
            skip(ArglinkError(message))
        return items

    def add(self, batch: Batch, outcomes: list[Outcome]) -> None:
        super().add(batch, outcomes)
        for item in batch:
            self.state.items_checksum = _checksum(item, self.state.items_checksum)
        self.state.items += len(batch)
        self.state.errors += [str(one) for one in outcomes if isinstance(one, ArglinkError)]
        if self.file is not None:
            self._checkpoint()

    def write(self, pieces: list[bytes]) -> None:
        if self.file is None:
            self.file = self.enter_context(self._open())
        data = b"".join(pieces if self.state.size else [self.header, *pieces])
        self.file.write(data)
        self.file.flush()
        os.fsync(self.file.fileno())
        self.state.size += len(data)
        self.state.checksum = zlib.crc32(data, self.state.checksum)

    def finish(self) -> None:
        if not self.state.finished:
            self.write([])
            assert self.file is not None
            self.file.close()
            self.state.finished = True
            self._checkpoint()
        if self.target != self.final:
            self.target.replace(self.final)
        # Kept, it lets the same command be repeated without doing all the work again.
        self.progress.keep = self.resume

    def _open(self) -> BinaryIO:
        if self.earlier is not None:
            self.progress.go_on()
            file = self.target.open("ab")
            file.truncate(self.state.size)
            return file
        self.target = self.part if self.final.exists() else self.final
        self.progress.begin(self.job, aside=self.target == self.part)
        self.part.unlink(missing_ok=True)
        return self.target.open("wb")

    def _checkpoint(self) -> None:
        self.state.documents = self.tally.documents
        self.state.with_candidates = self.tally.with_candidates
        self.progress.add(self.state)
        self.state.errors = []

    def _take_up(self, account: ResumeState | None) -> None:
        if account is None or not (target := self._results_of(account)).exists():
            if account is not None or self.final.exists():
                self.note(f"{self.path}: there is no run to go on with, so this one starts anew.")
            return
        if change := self.job.change_from(account.job):
            raise self._refusal(change)
        if not _holds(target, account.last):
            raise self._refusal(f"{target.name} was changed after it was written")
        self.earlier, self.target, self.state = account, target, account.last
        self.state.errors = []
        self.tally = Tally(self.state.documents, self.state.with_candidates, len(account.errors))

    def _results_of(self, account: ResumeState) -> Path:
        moved = account.last.finished and not self.part.exists()
        return self.part if account.aside and not moved else self.final

    def _warn_of_unfinished_run(self) -> None:
        with suppress(ArglinkError):  # without --resume, nothing depends on that record
            if (account := self.progress.read()) and not account.last.finished:
                self.note(f"{self.path}: starting anew. --resume would go on with the last run.")

    def _say_how_to_go_on(self) -> None:
        if self.file is not None and not self.state.finished:
            self.note(f"{self.path} is not complete. To go on, repeat the command with --resume.")

    def _refusal(self, cause: str) -> ArglinkError:
        return ArglinkError(
            f"{self.path}: cannot resume, since {cause}. Leave out --resume to start again."
        )


def _checksum(item: InputItem, so_far: int) -> int:
    facts = str(item) if isinstance(item, ArglinkError) else [item.text, item.id, item.meta]
    return zlib.crc32(json.dumps(facts).encode(), so_far)


def _holds(path: Path, checkpoint: Checkpoint) -> bool:
    """Whether the file starts with what the checkpoint counts. A finished one has no more."""
    size = checksum = 0
    for chunk in read_chunks(path):
        checksum = zlib.crc32(chunk[: max(0, checkpoint.size - size)], checksum)
        size += len(chunk)
    fits = size == checkpoint.size if checkpoint.finished else size >= checkpoint.size
    return fits and checksum == checkpoint.checksum
