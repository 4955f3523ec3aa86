"""The hidden file beside an output that says how far its run has come.

It is JSON Lines: the job, and then a checkpoint for each batch. It is only appended to, and a
line counts once its line end is there, so a kill at any moment leaves a true account.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import ArglinkError
from ..io.versions import PROGRESS_FILE
from .job import ExtractionJob


@dataclass
class Checkpoint:
    """Totals since the run first began, but only the errors since the last checkpoint."""

    items: int = 0  # of the input, good or bad
    items_checksum: int = 0
    size: int = 0  # of the output, in bytes
    checksum: int = 0
    documents: int = 0
    with_candidates: int = 0
    errors: list[str] = field(default_factory=list)
    finished: bool = False


@dataclass(frozen=True)
class ResumeState:
    job: ExtractionJob
    aside: bool  # whether the results go to another file first, to spare an older output
    last: Checkpoint
    errors: list[str]


def beside(output: Path, ending: str) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.{ending}")


def is_unfinished(output: Path) -> bool:
    """Whether this file was made by a run that did not end."""
    with suppress(OSError, ArglinkError), beside(output, "progress").open("rb") as file:
        account = _read(iter(file), file.name)
        return account is not None and not account.aside and not account.last.finished
    return False


class ProgressFile:
    """Only one process at a time can have it open."""

    def __init__(self, output: Path) -> None:
        self.path = beside(output, "progress")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.file = self.path.open("a+b")
        except OSError as error:
            raise ArglinkError(f"{output}: cannot write there: {error.strerror}.") from None
        if not _lock(self.file.fileno()):
            self.file.close()
            raise ArglinkError(f"{output}: another `arglink extract` is writing this file.")
        self.keep = True

    def read(self) -> ResumeState | None:
        self.file.seek(0)
        return _read(iter(self.file), str(self.path))

    def begin(self, job: ExtractionJob, aside: bool) -> None:
        self.file.truncate(0)
        self._append({"version": PROGRESS_FILE.version, "aside": aside, "job": asdict(job)})

    def go_on(self) -> None:
        """Drop a half-written last line."""
        self.file.seek(0)
        self.file.truncate(sum(len(line) for line in self.file if line.endswith(b"\n")))

    def add(self, checkpoint: Checkpoint) -> None:
        self._append(asdict(checkpoint))

    def close(self) -> None:
        unwanted = not self.keep or not os.fstat(self.file.fileno()).st_size
        if sys.platform == "win32":  # it cannot remove an open file
            self.file.close()
        if unwanted:
            self.path.unlink(missing_ok=True)
        self.file.close()

    def _append(self, data: dict[str, Any]) -> None:
        self.file.write(json.dumps(data).encode() + b"\n")
        self.file.flush()


def _read(lines: Iterator[bytes], name: str) -> ResumeState | None:
    if not (first := next(lines, b"")).endswith(b"\n"):
        return None
    with _checked(f"{name}, line 1"):
        header = json.loads(first)
        PROGRESS_FILE.check(header["version"], name)
        job, aside = ExtractionJob(**header["job"]), header["aside"]
    last, errors = Checkpoint(), []
    for number, line in enumerate(lines, 2):
        if line.endswith(b"\n"):
            with _checked(f"{name}, line {number}"):
                last = Checkpoint(**json.loads(line))
                errors += last.errors
    return ResumeState(job, aside, last, errors)


@contextmanager
def _checked(place: str) -> Iterator[None]:
    try:
        yield
    except ArglinkError:
        raise
    except (ValueError, TypeError, KeyError):
        raise ArglinkError(
            f"{place}: this record of the progress is damaged. Leave out --resume to start again."
        ) from None


def _lock(descriptor: int) -> bool:
    """The system lifts the lock when the process ends, in whatever way."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # any other means that this file system has no locks
            return not isinstance(error, BlockingIOError)
    return True
