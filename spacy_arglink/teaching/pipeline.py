"""From examples to a saved pipeline."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from spacy import util
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config
from tqdm import tqdm

from ..errors import ArglinkError
from ..io.docbin import docs_to_bytes
from ..pipe.weights import WEIGHTS_FILE, named_weights
from ..pretrained import choose_size
from ..pretrained.loader import TRANSFORMER
from .arguments import REACH, ArgumentData
from .base import Base
from .components import MODEL_FILE, TaughtLinker, TaughtTrigger, taught_tables
from .examples import FOLDS, encode_background, encode_examples
from .report import Report
from .sources import Source, Tell, read_examples
from .triggers import MAX_TRIGGER_WIDTH, TriggerData
from .validation import fit_arguments, plain_tensors, validate_triggers

TRIGGER, LINKER = "event_trigger", "arg_linker"


def teach_pipeline(
    examples: Source | Iterable[Source],
    output: Path | None,
    *,
    alone: bool,
    size: str | None,
    weights: str | None,
    tell: Tell,
    **options: Any,
) -> Language:
    """`options` are those of `read_corpus`."""
    size = choose_size(size, weights, "`weights`")
    if output is not None:
        _check_output(output)
    docs = read_examples(examples, tell, **options)
    # As for a model, an export in a folder comes before a set of weights of that name.
    is_folder = weights and (weights not in named_weights() or Path(weights, WEIGHTS_FILE).exists())
    base = Base(str(Path(weights).resolve()) if weights and is_folder else weights or size)
    nlp = util.load_model_from_config(_config(base, alone), auto_fill=True)
    report = _fit(nlp, base, docs, tell)
    nlp.meta.update(
        name="taught",
        description=f"Events of the types {', '.join(report.triggers)}, by `arglink teach`.",
        license=base.weights.license or "",
        performance=report.performance(),
    )
    tell(str(report))
    terms = base.weights.license or f"that of the weights in {base.source}."
    tell(f"\nThe licence of the weights that it builds on carries over: {terms}")
    if output is not None:
        output.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(output)
        tell(f"Wrote {output}, which holds a copy of the examples.")
    return nlp


def _check_output(folder: Path) -> None:
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_free and not (folder / TRIGGER / MODEL_FILE).is_file():
        raise ArglinkError(
            f"{folder}: this exists, and `teach` did not write it. Name a new or empty folder."
        )


def _config(base: Base, alone: bool) -> Config:
    """That of the base, with each model replaced by a reference to it."""
    config = Config({part: base.config[part] for part in ("nlp", "components")}).copy()
    for name in (TRANSFORMER, TRIGGER, LINKER):
        base.model_section(name)  # raises if it is missing
    for name, section in config["components"].items():
        if name == TRANSFORMER:
            section["model"] = {"@architectures": "spacy_arglink.BorrowedEncoder.v1"}
        elif "model" in section:
            section["model"] = {"@architectures": "spacy_arglink.BorrowedHead.v1"}
            section["model"]["component"] = name
        if "model" in section:
            section["model"]["weights"] = base.source
        if name in (TRIGGER, LINKER):
            section.update(factory=f"taught_{name}", weights=base.source, alone=alone)
    return config


def _fit(nlp: Language, base: Base, docs: list[Doc], tell: Tell) -> Report:
    finder = cast(TaughtTrigger, nlp.get_pipe(TRIGGER))
    linker = cast(TaughtLinker, nlp.get_pipe(LINKER))
    stored = docs_to_bytes(docs)
    with plain_tensors(), tqdm(total=2 * FOLDS + 4, disable=None, leave=False) as bar:
        sentences = encode_examples(docs, base)
        bar.update()
        triggers = TriggerData(base, sentences + encode_background(base))
        bar.update()
        by_type = validate_triggers(base, triggers, sentences, finder.taught_threshold, bar.update)
        trigger_model = triggers.fit()
        bar.update()
        arguments = ArgumentData(base, sentences)
        argument_model, by_role = fit_arguments(arguments, linker.taught_threshold, bar.update)
    tables = taught_tables(arguments.ontology, docs)
    finder.set_taught(trigger_model, tables, stored)
    linker.set_taught(argument_model, tables, stored)
    extents = [event.trigger for sentence in sentences for event in sentence.events]
    if count := sum(end - start > MAX_TRIGGER_WIDTH for start, end in extents):
        tell(f"Triggers over {MAX_TRIGGER_WIDTH} words, which are found only in part: {count:,}")
    if count := arguments.n_out_of_reach:
        tell(
            f"Arguments outside their trigger's sentence or over {REACH} words from it, which are "
            f"not learnt and count as missed: {count:,}"
        )
    return Report(by_type, by_role, any(sentence.is_complete for sentence in sentences))
