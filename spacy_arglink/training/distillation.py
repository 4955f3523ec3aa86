"""What a small pipeline learns from a large one: its results, and its token vectors."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from wasabi import msg

from ..annotations.coverage import coverage, set_gold_fields
from ..encoder.model import cache_output
from ..errors import ArglinkError
from ..evaluation.gold import make_example, read_gold
from ..evaluation.predictions import components
from ..io.docbin import write_docs
from ..pipe.head import Head
from ..pipe.transformer import ArglinkTransformer
from ..pretrained.loader import load_model

#: Against the sum of squares of a channel. Without it, a map would fit a small batch exactly.
_RIDGE = 0.05


def label(model: str, output: Path, texts: list[Path], cache: Path | None = None) -> None:
    """Write MODEL's results on each distinct text of the gold files TEXTS to OUTPUT, as gold.

    Its vectors go to the folder CACHE, where `spacy_arglink.Teacher.v1` finds them.
    """
    nlp = load_model(model)
    if cache:
        cache_output(_transformer(nlp, f"The teacher {model!r}").model, cache)
    distinct = {doc.text: doc for path in texts for doc in read_gold(path, nlp)}
    docs = list(nlp.pipe(make_example(doc, "sentences").predicted for doc in distinct.values()))
    heads = components(nlp, Head)
    learnt = {path for head in heads for path in (head.task.gold, *head.task.other_gold)}
    # A text in which the pipeline finds no time or no cause teaches that it has none.
    found = {path for doc in docs for path, annotated in coverage(doc).items() if annotated}
    for doc in docs:
        doc.spans.clear()
        set_gold_fields(doc, {path: True for path in learnt & found if "." in path})
    write_docs(docs, output)
    msg.good(str(output), f"{len(docs):,} documents, {sum(map(len, docs)):,} tokens")


def create_teacher(
    model: str | None, weight: float = 1.0, cache: str | None = None
) -> Callable[[Language], Language]:
    """`spacy_arglink.Teacher.v1`, a callback for `[initialize.after_init]`."""
    if not weight >= 0:
        raise ArglinkError(f"The teacher's `weight` must be 0 or more, not {weight}.")

    def add_teacher(nlp: Language) -> Language:
        if model is None:
            return nlp
        teacher = _transformer(load_model(model), f"The teacher {model!r}").model
        if cache:
            cache_output(teacher, Path(cache))
        student = _transformer(nlp, "A pipeline with a teacher")
        student.own_loss = partial(_imitation_loss, teacher, weight)
        return nlp

    return add_teacher


def unexplained(student: torch.Tensor, teacher: torch.Tensor) -> torch.Tensor:
    """The share of the teacher's variance that no linear map of the student's vectors explains.

    The map is solved for on each batch, so the widths may differ and nothing more is trained.
    """
    inputs, targets = (_standardized(vectors) for vectors in (student, teacher))
    with torch.no_grad():
        gram = inputs.T @ inputs
        gram.diagonal().add_(_RIDGE * len(inputs))
        best = torch.linalg.solve(gram, inputs.T @ targets)
    return (inputs @ best - targets).square().mean()


def _standardized(vectors: torch.Tensor) -> torch.Tensor:
    variance, mean = torch.var_mean(vectors, dim=0, correction=0)
    return (vectors - mean) / (variance + 1e-6).sqrt()


def _imitation_loss(
    teacher: Model, weight: float, docs: list[Doc], vectors: Sequence[Floats2d]
) -> tuple[float, list[Any]]:
    student = torch.cat([xp2torch(part) for part in vectors]).requires_grad_()
    wanted = torch.cat([xp2torch(part) for part in teacher.predict(docs)])
    loss = weight * unexplained(student, wanted)
    (gradient,) = torch.autograd.grad(loss, student)
    return loss.item(), [torch2xp(part) for part in gradient.split([len(doc) for doc in docs])]


def _transformer(nlp: Language, what: str) -> ArglinkTransformer:
    if len(found := components(nlp, ArglinkTransformer)) != 1:
        raise ArglinkError(f"{what} needs one arglink_transformer, and has {len(found)}.")
    return found[0]
