"""Calibrating and tuning a saved pipeline, which changes its tables and config but no weights."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from wasabi import msg

from ..annotations.coverage import mark_partial
from ..encoder.model import cache_output, get_encoder
from ..errors import ArglinkError
from ..evaluation.gold import read_gold
from ..evaluation.predictions import components
from ..io.files import replacing
from ..pipe.head import Head
from ..pipe.transformer import ArglinkTransformer
from ..pretrained import shipped_size
from ..pretrained.loader import CONFIG_FILE, load_model

#: The search runs a head on dev many times, so it takes a sample of about this many tokens.
MOST_WORDS = 30_000

Adjustment = Callable[[Language, list[Doc]], bool]


def adjust_saved(
    adjust: Adjustment, model: str, dev: Sequence[Path], output: Path | None, partial: bool
) -> Path:
    """Apply `adjust` to a pipeline, in place or for a copy in `output`. Returns the folder."""
    own = None if shipped_size(model) else Path(model).resolve()
    in_place = output is None or output.resolve() == own
    if output is not None and not in_place and output.exists() and any(output.iterdir()):
        raise ArglinkError(f"{output}: this folder is not empty. Name another.")
    nlp, folder = load_model(model), output or Path(model)
    heads = [name for name, component in nlp.components if isinstance(component, Head)]
    if not heads:
        raise ArglinkError(f"{model}: it has no component of spacy-arglink.")
    if in_place and not all((folder / name).is_dir() for name in heads):
        raise ArglinkError(
            f"{model}: only a folder that spaCy saved can be changed in place. Name a new one "
            "with --output."
        )
    gold = [doc for path in dev for doc in read_gold(path, nlp)]
    if partial:
        mark_partial(gold)
    with tempfile.TemporaryDirectory() as cache, encoding_once(nlp, Path(cache)):
        changed = adjust(nlp, sample(gold))
    if not changed:
        raise ArglinkError(f"{', '.join(map(str, dev))}: this gold cannot adjust any component.")
    if in_place:
        save_adjustments(nlp, folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(folder)
    return folder


def sample(gold: list[Doc]) -> list[Doc]:
    if (words := sum(map(len, gold))) <= MOST_WORDS:
        return gold
    chosen = random.Random(0).sample(gold, max(len(gold) * MOST_WORDS // words, 1))
    msg.info(f"Using a fixed sample of {len(chosen):,} of the {len(gold):,} dev documents")
    return chosen


@contextmanager
def encoding_once(nlp: Language, cache: Path) -> Iterator[None]:
    """Within this block, each window's vectors are kept in a folder."""
    transformers = components(nlp, ArglinkTransformer)
    for transformer in transformers:
        cache_output(transformer.model, cache)
    try:
        yield
    finally:
        for transformer in transformers:
            get_encoder(transformer.model).output_cache = None


def save_adjustments(nlp: Language, folder: Path) -> None:
    """Rewrite only the small files of the pipeline that `nlp` was loaded from."""
    for head in components(nlp, Head):
        with replacing(folder / head.name / "cfg") as scratch:
            srsly.write_json(scratch, head.cfg)
    with replacing(folder / "meta.json") as scratch:
        srsly.write_json(scratch, nlp.meta)
    with replacing(folder / CONFIG_FILE) as scratch:
        nlp.config.to_disk(scratch)
