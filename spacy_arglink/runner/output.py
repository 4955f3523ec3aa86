"""Where the results go, apart from the files that a later run can go on with."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from ..io.docbin import plain_vocab, unpack
from ..io.files import replacing
from .batches import Batch
from .extractor import Extracted, Outcome
from .inputs import InputItem
from .output_formats import OutputFormat
from .progress import Checkpoint


class Output(ExitStack):
    """Within its block: `open`, `pass_over_done`, `add` each batch, and `finish`."""

    def __init__(self, path: Path | None, form: OutputFormat) -> None:
        super().__init__()
        self.form, self.path = form, path or Path("-")
        self.tally, self.skipped = Checkpoint(), 0
        self.held: list[bytes] = []  # for a format that is written only at the end

    def open(self) -> None:
        self.file = sys.stdout.buffer
        if str(self.path) != "-":
            self.file = self.enter_context(self.enter_context(replacing(self.path)).open("wb"))
        self.file.write(self.form.header)

    def pass_over_done(self, items: Iterator[InputItem]) -> None:
        """Consume the items that an earlier run has dealt with."""

    def add(self, batch: Batch, outcomes: list[Outcome]) -> None:
        results = [outcome for outcome in outcomes if isinstance(outcome, Extracted)]
        self.report([str(outcome) for outcome in outcomes if not isinstance(outcome, Extracted)])
        self.tally.documents += len(results)
        self.tally.with_candidates += sum(result.had_candidates for result in results)
        if self.form.join:
            self.held += [result.piece for result in results]
        elif results:
            self.write(b"".join(result.piece for result in results))

    def report(self, errors: list[str]) -> None:
        self.skipped += len(errors)
        for error in errors:
            tqdm.write(f"error: {error}", sys.stderr)

    def write(self, data: bytes) -> None:
        self.file.write(data)
        self.file.flush()

    def finish(self) -> None:
        if self.form.join:
            vocab = plain_vocab()
            self.write(self.form.join(unpack(piece, vocab) for piece in self.held))
