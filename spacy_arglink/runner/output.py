"""Where the results go, apart from the files that a later run can go on with."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..errors import ArglinkError
from ..io.files import replacing
from .batches import Batch
from .extractor import Extracted, Outcome
from .inputs import InputItem
from .output_formats import OutputFormat


@dataclass
class Tally:
    documents: int = 0
    with_candidates: int = 0
    skipped: int = 0


class Output(ExitStack):
    """Enter it, `add` each batch of the `remaining` items, and `finish` if all went well."""

    def __init__(self) -> None:
        super().__init__()
        self.tally = Tally()

    def remaining(
        self, items: Iterator[InputItem], skip: Callable[[ArglinkError], None]
    ) -> Iterator[InputItem]:
        """The items that no earlier run has dealt with. `skip` gets that run's errors."""
        return items

    def add(self, batch: Batch, outcomes: list[Outcome]) -> None:
        results = [outcome for outcome in outcomes if isinstance(outcome, Extracted)]
        self.tally.documents += len(results)
        self.tally.with_candidates += sum(result.had_candidates for result in results)
        self.tally.skipped += len(outcomes) - len(results)
        if results:
            self.write([result.piece for result in results])

    def write(self, pieces: list[bytes]) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass


class _Direct(Output):
    """Standard output, or a pipe that has a name."""

    def __init__(self, path: Path | None, header: bytes) -> None:
        super().__init__()
        self.file: BinaryIO = sys.stdout.buffer
        if path is not None and str(path) != "-":
            self.file = self.enter_context(path.open("wb"))
        self.file.write(header)

    def write(self, pieces: list[bytes]) -> None:
        self.file.writelines(pieces)
        self.file.flush()


class _Joined(Output):
    """A format that can be written only when all the documents are there."""

    def __init__(self, path: Path, join: Callable[[Iterable[bytes]], bytes]) -> None:
        super().__init__()
        self.join = join
        self.pieces: list[bytes] = []
        # Opened now, so that a path that cannot be written shows before the work is done.
        self.file = self.enter_context(self.enter_context(replacing(path)).open("wb"))

    def write(self, pieces: list[bytes]) -> None:
        self.pieces += pieces

    def finish(self) -> None:
        self.file.write(self.join(self.pieces))


def open_output(path: Path | None, form: OutputFormat) -> Output:
    return _Joined(path, form.join) if path and form.join else _Direct(path, form.header)
