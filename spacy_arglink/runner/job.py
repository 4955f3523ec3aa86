"""All that decides what a run of `arglink extract` writes, to tell whether two are the same."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any

from spacy import util

from ..io.files import is_pipe, walk
from ..io.jsonl_reader import path_id
from ..pretrained import SIZES, shipped_size

#: Python's caches, and results that are kept beside the model.
_NO_PART_OF_A_MODEL = (".pyc", ".jsonl", ".csv", ".tsv", ".parquet", ".log")


@dataclass(frozen=True)
class ExtractionJob:
    release: str
    model: str  # a digest of its files, so that the folder may be moved
    options: dict[str, Any]
    inputs: list[list[str]]  # each file's name and digest

    @classmethod
    def of(
        cls, sources: Iterable[Path], model: str | None, size: str | None, options: dict[str, Any]
    ) -> ExtractionJob:
        inputs = [[path_id(path), "" if is_pipe(path) else _digest([path])] for path in sources]
        return cls(version("spacy-arglink"), _digest(_model_files(model, size)), options, inputs)

    def change_from(self, earlier: ExtractionJob) -> str | None:
        """The first difference, in words."""
        if self.release != earlier.release:
            return f"it was begun by spacy-arglink {earlier.release}, and this is {self.release}"
        if self.model != earlier.model:
            return "the model or its size is another one, or its files have changed"
        for option, value in self.options.items():
            if value != (was := earlier.options.get(option)):
                return f"{option} was {_setting(was)}, and now is {_setting(value)}"
        for now, then in zip_longest(self.inputs, earlier.inputs):
            if now is None or then is None:
                return f"{now[0]} is a new input" if now else f"{then[0]} is no longer an input"
            if now[0] != then[0]:
                return f"the inputs have {now[0]} where they had {then[0]}"
            if now != then:
                return f"{now[0]} has changed"
        return None


def _setting(value: Any) -> str:
    return "not given" if value is None or value is False else "given" if value is True else value


def _model_files(model: str | None, size: str | None) -> list[Path]:
    model = model or "spacy_arglink"
    if size := shipped_size(model, size):
        folder = SIZES[size]
    elif not Path(model).exists() and util.is_package(model):
        folder = util.get_package_path(model.replace("-", "_"))
    else:
        folder = Path(model)
    # An export's folder may hold logs and results too.
    if (folder / "weights.safetensors").is_file():
        return [folder / "config.cfg", folder / "weights.safetensors"]
    return [file for file in walk(folder)[0] if file.suffix not in _NO_PART_OF_A_MODEL]


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    try:
        for path in paths:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    except OSError:  # reported when the file is used
        return "unreadable"
    return digest.hexdigest()[:32]
