"""`spacy.load`, with errors that name the file at fault. Our components name their own files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import spacy
import srsly
from spacy import util
from spacy.language import Language
from spacy.strings import StringStore
from thinc.api import Model

from ..encoder.listener import Listener
from ..encoder.model import is_private
from ..errors import ArglinkError
from ..io.damage import brief, check_files, damaged, reading
from ..pipe.head import Head
from . import CONFIG_FILE, WORK_FOLDER


def load_saved(name: str | Path) -> Language:
    try:
        nlp = spacy.load(name)
    except Exception as error:
        if not Path(name).is_dir():
            raise
        if (Path(name) / WORK_FOLDER).is_dir() and not (Path(name) / CONFIG_FILE).exists():
            raise ArglinkError(f"{name}: `arglink train` has not finished it yet.") from None
        check_files(Path(name), _READERS)
        if isinstance(error, (ArglinkError, OSError, MemoryError)):
            raise
        raise ArglinkError(f"{name}: cannot load this pipeline ({brief(error)}).") from error
    if nlp.path:
        _check_listeners(nlp, nlp.path / CONFIG_FILE)
        _check_thinc_weights(nlp, nlp.path)
    return nlp


def build_from_config(path: Path, **options: Any) -> Language:
    """The pipeline of a stored config, without weights."""
    with reading(path):
        config = util.load_config(path)
        if "nlp" not in config:
            raise damaged(path, "it has no section [nlp]")
        try:
            nlp = util.load_model_from_config(config, auto_fill=True, **options)
        except ValueError as error:  # the file may be whole, and name code that is not installed
            raise ArglinkError(str(error).strip()) from error
    # Where the file is cut short, the defaults of a bare `add_pipe` fill in the last sections.
    for name, component in nlp.components:
        private = isinstance(component, Head) and is_private(component.model.get_ref("tok2vec"))
        if private and "tok2vec" not in config["components"][name].get("model", {}):
            raise damaged(path, f"it has no section [components.{name}.model.tok2vec]")
    _check_listeners(nlp, path)
    return nlp


def _check_listeners(nlp: Language, config: Path) -> None:
    """A config that is cut inside the name of an `upstream` still parses."""
    for name, node in _layers(nlp):
        if isinstance(node, Listener) and node.upstream_name not in nlp.component_names:
            raise ArglinkError(
                f"{config}: {name!r} listens to {node.upstream_name!r}, but the pipeline has no "
                "such component."
            )


def _check_thinc_weights(nlp: Language, folder: Path) -> None:
    """Those of spaCy's own layers, such as the CNN that our heads can listen to."""
    for name, node in _layers(nlp):
        for key in filter(node.has_param, node.param_names):
            if not (abs(node.get_param(key)) < 1e6).all():
                raise damaged(folder / name / "model", "its weights are out of range")


def _layers(nlp: Language) -> list[tuple[str, Model]]:
    models = {name: getattr(component, "model", None) for name, component in nlp.components}
    return [(name, n) for name, m in models.items() if isinstance(m, Model) for n in m.walk()]


def _read_mapping(read: Callable[[Path], Any], path: Path) -> None:
    if not isinstance(read(path), dict):
        raise damaged(path, "it holds something else")


_json, _msgpack = (partial(_read_mapping, read) for read in (srsly.read_json, srsly.read_msgpack))

_READERS: dict[str, Callable[[Path], Any]] = {
    "meta.json": util.load_meta,
    "vocab/strings.json": lambda path: StringStore().from_disk(path),
    "vocab/vectors": numpy.load,
    "vocab/vectors.cfg": _json,
    "vocab/key2row": _msgpack,
    "tokenizer": _msgpack,
    "*/lookups.bin": _msgpack,
    "*/cfg": _json,
    "*/moves": _msgpack,
    "*/model": _msgpack,
    CONFIG_FILE: build_from_config,
}
