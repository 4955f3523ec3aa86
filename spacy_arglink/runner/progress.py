"""The hidden file beside an output that says how far its run has come.

It is JSON Lines: the job, and then a checkpoint for each batch. It is only appended to, and a
line counts once its line end is there, so the file stays true after a kill at any moment.
"""

from __future__ import annotations

import json
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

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

    def describes(self, output: Path) -> bool:
        """Whether the file starts with the bytes counted here. A finished one has no more."""
        left, checksum = self.size, 0
        with output.open("rb") as file:
            while chunk := file.read(min(left, 1 << 20)):
                left, checksum = left - len(chunk), zlib.crc32(chunk, checksum)
            return not left and checksum == self.checksum and not (self.finished and file.read(1))


def beside(output: Path, ending: str) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.{ending}")


def is_unfinished(output: Path) -> bool:
    """Whether this file was made by a run that did not end."""
    with suppress(OSError, ArglinkError):
        return (run := ProgressFile(output)).read() and not run.aside and not run.last.finished
    return False


class ProgressFile:
    def __init__(self, output: Path) -> None:
        self.path = beside(output, "progress")
        self.aside = False  # whether the results go to another file first, to spare an older output
        self.last = Checkpoint()
        self.errors: list[str] = []  # of all the checkpoints that were read
        self.size = 0  # of the file's complete lines, in bytes

    def read(self) -> bool:
        """Whether there is an earlier run."""
        lines = self.path.read_bytes().split(b"\n")[:-1] if self.path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                if (data := json.loads(line)) and number > 1:
                    self.last = Checkpoint(**data)
                else:
                    PROGRESS_FILE.check(data["version"], str(self.path))
                    self.job, self.aside = ExtractionJob(**data["job"]), data["aside"]
                self.errors += self.last.errors
            except (json.JSONDecodeError, UnicodeError, TypeError, KeyError):
                raise ArglinkError(
                    f"{self.path}, line {number}: this record of the progress is damaged. "
                    "Leave out --resume to start again."
                ) from None
            self.size += len(line) + 1
        return bool(lines)

    def begin(self, job: ExtractionJob, aside: bool) -> None:
        self.size = 0
        self.path.touch(0o600 if aside else 0o666)  # its errors may quote the input
        self._append({"version": PROGRESS_FILE.version, "aside": aside, "job": asdict(job)})

    def add(self, checkpoint: Checkpoint) -> None:
        self._append(asdict(checkpoint))
        checkpoint.errors = []

    def _append(self, record: dict[str, object]) -> None:
        with self.path.open("ab") as file:
            file.truncate(self.size)  # drop a half-written last line, or an abandoned run
            self.size += file.write(json.dumps(record).encode() + b"\n")
