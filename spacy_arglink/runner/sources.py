"""Which files `arglink extract` reads, and that it writes to none of them."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from ..errors import ArglinkError
from ..io.compression import ending
from ..io.files import input_name, walk
from .inputs import BY_ENDING, PAGE_ENDINGS
from .notes import note
from .progress import is_unfinished


def find_sources(
    inputs: list[Path], kind: str, output: Path | None
) -> tuple[list[Path], list[ArglinkError]]:
    """The files to read, and what could not be read in the folders.

    `kind` says which of a folder's files are preferred: "text", "records" or "html".
    """
    if output is not None:
        with suppress(FileNotFoundError):
            output.stat()  # raises for a loop of links
    sources, faults = [], []
    for path in inputs:
        if path.is_dir():
            files, unreadable = walk(path)
            if output is not None and is_unfinished(output):  # it was not there when its run began
                files = [file for file in files if file.resolve() != output.resolve()]
            chosen = _choose(files, kind)
            if not chosen and not unreadable:
                raise ArglinkError(
                    f"{path}: this folder has no files that end in .txt, {', '.join(BY_ENDING)}. "
                    "Name other files one by one, or read web pages with --input-format html."
                )
            if left := len(files) - len(chosen):
                note(f"{path}: passed over {left} file(s) of other kinds.")
            sources += chosen
            faults += unreadable
        elif str(path) == "-" or path.exists():
            sources.append(path)
        else:
            raise ArglinkError(f"{path}: no such file or folder.")
    _check_apart(sources, output or Path("-"))
    return sources, faults


def _choose(files: list[Path], kind: str) -> list[Path]:
    texts, records, pages = (
        [file for file in files if ending(file) in endings]
        for endings in ([".txt"], BY_ENDING, PAGE_ENDINGS)
    )
    return {"text": texts or records, "records": records or texts, "html": pages or texts}[kind]


def _check_apart(sources: list[Path], output: Path) -> None:
    """Compares the files themselves, since links and the shell give one file many names."""
    written = {_identity(output, sys.stdout), _identity(Path("-"), sys.stderr)} - {None}
    for source in sources:
        if _identity(source, sys.stdin) in written:
            raise ArglinkError(
                f"{input_name(source)}: this input is the output too, and would be overwritten "
                "or read without end. Write to another file."
            )


def _identity(path: Path, dash: TextIO) -> tuple[int, int] | None:
    """The device and number of a regular file. A terminal may well be both input and output."""
    with suppress(OSError):
        status = os.fstat(dash.fileno()) if str(path) == "-" else path.stat()
        if stat.S_ISREG(status.st_mode) and status.st_ino:
            return status.st_dev, status.st_ino
    return None
