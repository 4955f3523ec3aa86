"""`arglink train`: from a config to a calibrated and tuned pipeline in a folder."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import srsly
from filelock import FileLock, Timeout
from spacy.language import Language
from spacy.training.loop import create_before_to_disk_callback
from thinc.api import Config, ConfigValidationError
from wasabi import msg

from ..encoder.bert import BertEncoder
from ..encoder.model import get_encoder, use_cache
from ..errors import ArglinkError
from ..evaluation.predictions import components
from ..io.damage import reading
from ..io.files import replacing
from ..pipe.transformer import ArglinkTransformer
from ..pipe.weights import WEIGHTS_FILE
from ..pretrained.loader import CONFIG_FILE
from ..pretrained.saved import WORK_FOLDER, load_saved
from .adjusting import encoding_once, sample, save_adjustments
from .calibration import calibrate
from .checkpoint import OtherRun, TrainingState, load_parameters, save_parameters
from .corpus import reading_once, whole_gold
from .run import CHECKPOINT_FILE, Run
from .stage import init_stage
from .thresholds import tune_thresholds

#: Written last. It says what the pipeline was trained from.
RECORD_FILE = "run.json"

_REMEDY = "Add --force to replace it, or choose another folder."


def train_pipeline(config: Config, output: Path, force: bool = False) -> Language | None:
    """Train, or go on training. None if `output` has the finished result already."""
    work, record = output / WORK_FOLDER, output / RECORD_FILE
    checkpoint, best = work / CHECKPOINT_FILE, work / "best.safetensors"
    if (output / WEIGHTS_FILE).exists():
        raise ArglinkError(f"{output}: it holds exported weights. Choose another folder.")
    if (output / CONFIG_FILE).exists() and not (force or record.exists() or checkpoint.exists()):
        raise ArglinkError(f"{output}: it has a {CONFIG_FILE} already. {_REMEDY}")
    with _working_in(work):
        run = _prepare(config, checkpoint)
        if record.exists() and not checkpoint.exists() and not force:
            with reading(record):
                finished = TrainingState(**srsly.read_json(record))
            finished.check_same(run.state, output, _REMEDY)
            return None
        try:
            run.resume(_REMEDY)
        except OtherRun:
            if not force:
                raise
            checkpoint.unlink()
            msg.info(f"Replacing the unfinished run in {output}")
        _cache_frozen_layers(run.nlp, work / "cache")
        run.fit(keep=lambda: save_parameters(run.nlp, best))

        record.unlink(missing_ok=True)
        load_parameters(run.nlp, best)
        create_before_to_disk_callback(run.settings["before_to_disk"])(run.nlp).to_disk(output)
        nlp = _finish(run, output)
        with replacing(record) as scratch:
            srsly.write_json(scratch, asdict(run.state))
        checkpoint.unlink()
    return nlp


@reading_once()
def _prepare(config: Config, checkpoint: Path) -> Run:
    msg.text("Reading the data and building the pipeline")
    try:
        return Run(init_stage(config, checkpoint.with_name("cache")), checkpoint)
    except (ArglinkError, ConfigValidationError):
        raise
    except ValueError as error:  # spaCy's, such as for an unknown factory
        raise ArglinkError(f"The config cannot be used: {str(error).strip()}") from error


def _finish(run: Run, output: Path) -> Language:
    """Calibrate and tune the saved pipeline, which predicts as it will for its users."""
    msg.text("Calibrating and tuning on dev")
    nlp, frozen = load_saved(output), run.settings["frozen_components"]
    gold = sample(whole_gold(run.dev_corpus, nlp))
    with encoding_once(nlp, output / WORK_FOLDER / "cache"):
        calibrate(nlp, gold, frozen)
        tune_thresholds(nlp, gold, frozen)
        score, nlp.meta["performance"] = run.evaluate(nlp, "dev at the end")
    if not score:
        msg.warn("The pipeline gets nothing right on dev. It needs more data or more steps.")
    save_adjustments(nlp, output)
    return nlp


def _cache_frozen_layers(nlp: Language, folder: Path) -> None:
    """Where the config names no cache, and the encoder can use one."""
    for transformer in components(nlp, ArglinkTransformer):
        encoder = get_encoder(transformer.model)
        if isinstance(encoder, BertEncoder) and not (encoder.cache or encoder.output_cache):
            use_cache(transformer.model, str(folder))


@contextmanager
def _working_in(work: Path) -> Iterator[None]:
    """Hold the folder against a second run, and remove it unless there is something to resume."""
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise ArglinkError(f"{work.parent}: another `arglink train` is writing there.") from None
    try:
        yield
    finally:
        lock.release()
        if not (work / CHECKPOINT_FILE).exists():
            shutil.rmtree(work, ignore_errors=True)
            with suppress(OSError):  # a run that failed at its start leaves no empty folder
                work.parent.rmdir()
