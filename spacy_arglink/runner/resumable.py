"""An output file that grows batch by batch, and that a later run can go on with.

A batch is on the disk before its checkpoint is, so resuming cuts the file back to the last
checkpoint and passes over as many items as that counts. Ids play no part, and may repeat.
"""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import islice
from pathlib import Path

from ..errors import ArglinkError
from ..io.files import create_private, move_over
from .batches import Batch
from .extractor import Outcome
from .inputs import InputItem
from .job import ExtractionJob
from .notes import note
from .output import Output
from .output_formats import OutputFormat
from .progress import ProgressFile, beside


class ResumableOutput(Output):
    """Nothing that exists is touched before there is a document to write."""

    def __init__(self, path: Path, form: OutputFormat, job: ExtractionJob, resume: bool) -> None:
        super().__init__(path, form)
        self.job, self.resume, self.progress = job, resume, ProgressFile(path)
        self.final, self.part = path.resolve(), beside(path, "part")
        self.target = self.final  # where the results are until the run ends
        self.resumed = self.writing = False

    def open(self) -> None:
        super().open()
        self.callback(self._say_how_to_go_on)
        if self.resume:
            self._take_up()
            return
        with suppress(ArglinkError):  # without --resume, nothing depends on that record
            if (run := ProgressFile(self.path)).read() and not run.last.finished:
                note(f"{self.path}: starting anew. --resume would go on with the last run.")

    def pass_over_done(self, items: Iterator[InputItem]) -> None:
        if not self.resumed:
            return
        # Only now can a pipe be compared.
        if reduce(_checksum, islice(items, self.tally.items), 0) != self.tally.items_checksum:
            raise self._refusal(f"the first {self.tally.items:,} record(s) are not the same")
        if self.tally.finished and next(items, None) is not None:
            raise self._refusal("it is complete, but the input has grown")
        how = "already complete, with" if self.tally.finished else "going on after"
        note(f"{self.path}: {how} {self.tally.documents:,} document(s).")
        self.report(self.progress.errors)

    def add(self, batch: Batch, outcomes: list[Outcome]) -> None:
        super().add(batch, outcomes)
        self.tally.items += len(batch)
        self.tally.items_checksum = reduce(_checksum, batch, self.tally.items_checksum)
        self.tally.errors += [str(one) for one in outcomes if isinstance(one, ArglinkError)]
        if self.writing:
            self.progress.add(self.tally)

    def store(self, data: bytes) -> None:
        if not self.writing:
            if not self.resumed:
                self.target = self.part if self.final.exists() else self.final
                self.progress.begin(self.job, aside=self.target == self.part)
                self.part.unlink(missing_ok=True)
                create_private(self.target, self.final)
            self.file, self.writing = self.enter_context(self.target.open("ab")), True
            self.file.truncate(self.tally.size)
        super().store(data)
        os.fsync(self.file.fileno())
        self.tally.checksum = zlib.crc32(data, self.tally.checksum)

    def finish(self) -> None:
        if not self.tally.finished:
            self.write(b"")
            self.file.close()
            self.tally.finished = True
            self.progress.add(self.tally)
        if self.target != self.final:
            move_over(self.target, self.final)
        if not self.resume:  # kept, it lets the same command be repeated at no cost
            self.progress.path.unlink()

    def _take_up(self) -> None:
        run, found = self.progress, self.progress.read()
        moved = run.last.finished and not self.part.exists()
        target = self.part if run.aside and not moved else self.final
        if not (found and target.exists()):
            if found or self.final.exists():
                note(f"{self.path}: there is no run to go on with, so this one starts anew.")
            return
        if change := self.job.change_from(run.job):
            raise self._refusal(change)
        if not run.last.describes(target):
            raise self._refusal(f"{target.name} was changed after it was written")
        self.resumed, self.target, self.tally = True, target, replace(run.last, errors=[])

    def _say_how_to_go_on(self) -> None:
        if self.writing and not self.tally.finished:
            note(f"{self.path} is not complete. To go on, repeat the command with --resume.")

    def _refusal(self, cause: str) -> ArglinkError:
        return ArglinkError(
            f"{self.path}: cannot resume, since {cause}. Leave out --resume to start again."
        )


def _checksum(so_far: int, item: InputItem) -> int:
    facts = str(item) if isinstance(item, ArglinkError) else [item.text, item.id, item.meta]
    date = "" if isinstance(item, ArglinkError) else item.reference_date or ""
    return zlib.crc32((json.dumps(facts) + date).encode(), so_far)
