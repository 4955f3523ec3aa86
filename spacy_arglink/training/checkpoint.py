"""All that a run needs to go on: the trainable weights, Adam's state, the step, the best score."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from spacy.language import Language
from thinc.api import Optimizer, torch2xp, xp2torch
from thinc.types import FloatsXd

from ..backend.shim import wrapped
from ..errors import ArglinkError
from ..io.files import replacing
from ..io.versions import CHECKPOINT


@dataclass
class TrainingState:
    recipe: str  # a digest of the config and the data
    step: int = 0  # the number of finished steps
    best_step: int = 0
    best_score: float | None = None


def save_checkpoint(
    path: Path, nlp: Language, optimizer: Optimizer, progress: TrainingState
) -> None:
    tensors, updates = {}, {}
    for name, key, weights in _parameters(nlp):
        tensors[name] = weights.detach()
        if key in optimizer.mom1:
            tensors[f"{name}/mom1"] = xp2torch(optimizer.mom1[key])
            tensors[f"{name}/mom2"] = xp2torch(optimizer.mom2[key])
            updates[name] = optimizer.nr_update[key]
            if optimizer.averages is not None:
                tensors[f"{name}/average"] = xp2torch(optimizer.averages[key])
    state = {"version": CHECKPOINT.version, "progress": asdict(progress), "updates": updates}
    with replacing(path) as scratch:
        save_file(tensors, scratch, metadata={"spacy_arglink": json.dumps(state)})


@torch.no_grad()
def load_checkpoint(path: Path, nlp: Language, optimizer: Optimizer, recipe: str) -> TrainingState:
    try:
        file: Any = safe_open(path, "pt")
    except SafetensorError as error:
        raise ArglinkError(f"{path}: damaged ({error}). Delete it to train afresh.") from None
    with file:
        state = json.loads(file.metadata()["spacy_arglink"])
        CHECKPOINT.check(state["version"], str(path))
        progress = TrainingState(**state["progress"])
        if progress.recipe != recipe:
            raise ArglinkError(
                f"{path} belongs to a run with another config or other data. Delete it to train "
                "afresh, or choose another output folder."
            )
        tables = {"mom1": optimizer.mom1, "mom2": optimizer.mom2}
        if optimizer.averages is not None:
            tables["average"] = optimizer.averages
        for name, key, weights in _parameters(nlp):
            weights.copy_(file.get_tensor(name))
            if name in state["updates"]:
                for suffix, moments in tables.items():
                    stored = file.get_tensor(f"{name}/{suffix}")
                    moments[key] = cast(FloatsXd, torch2xp(stored.to(weights.device, copy=True)))
                optimizer.nr_update[key] = state["updates"][name]
    for _ in range(progress.step):
        optimizer.step_schedules()
    return progress


def _parameters(nlp: Language) -> Iterator[tuple[str, tuple[int, str], torch.Tensor]]:
    """Each trainable tensor, after a name that outlives the process and the optimizer's key."""
    for name, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for node in model.walk() if model is not None else ():
            if node.shims:
                for key, weights in wrapped(node).named_parameters():
                    if weights.requires_grad:
                        yield f"{name}/{key}", (node.shims[0].id, key), weights
