"""Pre-annotations for an annotation tool. They never replace a file, which may hold corrections."""

from __future__ import annotations

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..corpora.tools.brat_folder import brat_files
from ..corpora.tools.graphs import Graph
from ..corpora.tools.label_studio_tasks import labelling_config, to_task
from ..corpora.tools.preannotations import Scheme, to_graph
from ..errors import ArglinkError
from ..io.files import is_pipe
from .confidence import confidence
from .description import PipelineDescription
from .notes import note
from .output import Output
from .output_formats import OutputFormat

Piece = tuple[Graph, float | None]  # a document and its confidence


@dataclass(frozen=True, kw_only=True)
class ToolFormat(OutputFormat):
    scheme: Scheme = field(default_factory=Scheme)

    def for_pipeline(self, pipeline: PipelineDescription) -> ToolFormat:
        return replace(self, scheme=pipeline.scheme)

    def piece(self, doc: Doc) -> Piece:
        return to_graph(doc), confidence(doc)


class ToolOutput(Output):
    """All is held until the end, since the tool's configuration lists every label."""

    form: ToolFormat

    def __init__(self, path: Path) -> None:
        super().__init__(path, ToolFormat())
        self.pieces: list[Piece] = []

    def check_free(self) -> None:
        raise NotImplementedError

    def files(self, scheme: Scheme) -> dict[Path, str]:
        raise NotImplementedError

    def advice(self) -> str:
        raise NotImplementedError

    def open(self) -> None:
        self.check_free()
        self._lock()

    def take(self, pieces: Sequence[Any], first: int) -> None:
        self.pieces += pieces

    def finish(self) -> None:
        scheme = deepcopy(self.form.scheme)
        scheme.cover(graph for graph, _ in self.pieces)
        files, written = self.files(scheme), []
        self.check_free()
        try:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("x", encoding="utf-8", newline="") as file:
                    written.append(path)
                    file.write(content)
        except BaseException:
            for path in written:
                path.unlink()
            raise
        note(f"wrote {len(self.pieces):,} document(s) to {self.path}. {self.advice()}")


class BratOutput(ToolOutput):
    def check_free(self) -> None:
        if is_pipe(self.path) or self.path.is_file():
            raise ArglinkError(f"{self.path}: brat's files go to a folder. Name a new one with -o.")
        if self.path.is_dir() and any(self.path.iterdir()):
            raise ArglinkError(
                f"{self.path}: this folder is not empty, and its files may hold corrections. Name "
                "a new one."
            )

    def files(self, scheme: Scheme) -> dict[Path, str]:
        files = brat_files([graph for graph, _ in self.pieces], scheme)
        return {self.path / name: content for name, content in files.items()}

    def advice(self) -> str:
        return "Correct them in brat, and give the whole folder to `arglink convert`."


class LabelStudioOutput(ToolOutput):
    @property
    def config(self) -> Path:
        return self.path.with_suffix(".xml")

    def check_free(self) -> None:
        if self.path.suffix.lower() != ".json":
            raise ArglinkError(f"{self.path}: Label Studio imports a .json file. Name one with -o.")
        for path in (self.path, self.config):
            if path.exists() or path.is_symlink():
                raise ArglinkError(f"{path}: it exists, and may hold corrections. Name a new file.")

    def files(self, scheme: Scheme) -> dict[Path, str]:
        tasks = (json.dumps(to_task(*piece), ensure_ascii=False) for piece in self.pieces)
        return {
            self.config: labelling_config(scheme),
            self.path: "[\n" + ",\n".join(tasks) + "\n]\n",
        }

    def advice(self) -> str:
        return (
            f"Import it into a Label Studio project whose labelling config is {self.config}, and "
            "give the project's JSON export to `arglink convert`."
        )


TOOL_OUTPUTS: dict[str, type[ToolOutput]] = {"brat": BratOutput, "label-studio": LabelStudioOutput}
