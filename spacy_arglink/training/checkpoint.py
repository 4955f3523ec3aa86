"""All that a run needs to go on: the trainable weights, Adam's state, the step, the best score."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from spacy.language import Language
from thinc.api import Model, Optimizer, torch2xp, xp2torch
from thinc.types import FloatsXd

from ..backend.shim import wrapped
from ..errors import ArglinkError
from ..io.damage import reading
from ..io.files import replacing
from ..io.versions import CHECKPOINT
from .identity import changes


class OtherRun(ArglinkError):
    """A folder holds a run with another config or other data."""


@dataclass
class TrainingState:
    recipe: str  # a digest of the config and the data
    #: The same by name, as `identify` gives it. Checkpoints of release 0.1.0 have none.
    inputs: dict[str, Any] = field(default_factory=dict)
    step: int = 0  # the number of finished steps
    best_step: int = 0
    best_score: float | None = None

    def check_same(self, now: TrainingState, path: Path, remedy: str) -> None:
        """Refuse to take this stored state for that of another run."""
        changed = changes(self.inputs, now.inputs) if self.inputs else ""
        if changed or self.recipe != now.recipe:
            cause = f"another config or other data{changed and ': '}{changed}"
            raise OtherRun(f"{path} belongs to a run with {cause}. {remedy}")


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
def load_checkpoint(
    path: Path, nlp: Language, optimizer: Optimizer, fresh: TrainingState, remedy: str
) -> TrainingState:
    """`fresh` is this run at step 0. `remedy` tells the user how to start afresh."""
    try:
        file: Any = safe_open(path, "pt")
    except SafetensorError as error:
        raise ArglinkError(f"{path}: damaged ({error}). Delete it to train afresh.") from None
    with file:
        with reading(path):
            state = json.loads(file.metadata()["spacy_arglink"])
            CHECKPOINT.check(state["version"], str(path))
            progress = TrainingState(**state["progress"])
        progress.check_same(fresh, path, remedy)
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


def save_parameters(nlp: Language, path: Path) -> None:
    """The trainable weights alone, in full precision."""
    with replacing(path) as scratch:
        save_file({name: weights.detach() for name, _, weights in _parameters(nlp)}, scratch)


@torch.no_grad()
def load_parameters(nlp: Language, path: Path) -> None:
    with reading(path), safe_open(path, "pt") as file:
        for name, _, weights in _parameters(nlp):
            weights.copy_(file.get_tensor(name))


def trainable_tensors(nlp: Language) -> list[torch.Tensor]:
    return [weights for _, _, weights in _parameters(nlp)]


def _parameters(nlp: Language) -> Iterator[tuple[str, tuple[int, str], torch.Tensor]]:
    """Each trainable tensor, after a name that outlives the process and the optimizer's key.

    Those of thinc's own layers share their memory with the layer's array.
    """
    for name, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for number, node in enumerate(model.walk() if isinstance(model, Model) else ()):
            for key in filter(node.has_param, node.param_names):
                yield f"{name}/{number}.{key}", (node.id, key), xp2torch(node.get_param(key))
            if node.shims:
                for key, weights in wrapped(node).named_parameters():
                    if weights.requires_grad:
                        yield f"{name}/{key}", (node.shims[0].id, key), weights
