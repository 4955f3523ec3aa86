"""From examples to a saved pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config
from tqdm import tqdm

from ..annotations.coverage import annotates
from ..corpora.conversion import blank, read_corpus
from ..errors import ArglinkError
from ..io.docbin import docs_from_bytes, docs_to_bytes, read_docs
from ..io.files import visible_files
from ..pipe.weights import named_weights
from ..pretrained.loader import TRANSFORMER
from .arguments import REACH, ArgumentData
from .base import Base
from .components import MODEL_FILE, taught_tables
from .examples import FOLDS, choose_docs, encode_background, encode_examples
from .report import Report
from .triggers import MAX_TRIGGER_WIDTH, TriggerData
from .validation import fit_arguments, plain_tensors, validate_triggers

TRIGGER, LINKER = "event_trigger", "arg_linker"

Source = str | PathLike[str] | Doc


def teach_pipeline(
    examples: Source | Iterable[Source],
    output: Path | None,
    *,
    alone: bool,
    weights: str,
    tell: Callable[[str], object],
    **options: Any,
) -> Language:
    """`options` are those of `read_corpus`."""
    if output is not None:
        _check_output(output)
    docs = _read(examples, tell, options)
    base = Base(weights if weights in named_weights() else str(Path(weights).resolve()))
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


def _read(
    examples: Source | Iterable[Source], tell: Callable[[str], object], options: dict[str, Any]
) -> list[Doc]:
    sources = [examples] if isinstance(examples, str | PathLike | Doc) else list(examples)
    nlp = blank("en")
    docs = [doc for source in sources for doc in _read_source(source, nlp, tell, options)]
    annotated = [doc for doc in docs if doc._.events is not None]
    if not any(doc._.events for doc in annotated):
        names = ", ".join(str(source) for source in sources if not isinstance(source, Doc))
        raise ArglinkError(
            f"{names or 'The examples'}: there is no event to learn from. In a text file, mark a "
            "trigger as in: Acme [bought](*Purchase) [a mill](goods)."
        )
    if skipped := len(docs) - len(annotated):
        tell(f"Left out {skipped:,} documents that are not annotated for events.")
    chosen = choose_docs(annotated)
    if len(chosen) < len(annotated):
        tell(
            f"Took {len(chosen):,} of the {len(annotated):,} documents, with every type among "
            "them. `arglink train` learns from a whole corpus."
        )
    for field in ("status", "time", "attributes"):
        if any(annotates(doc, f"events.{field}") for doc in chosen):
            tell(f"The examples' `{field}` is not learnt here. `arglink train` learns it.")
    return chosen


def _read_source(
    source: Source, nlp: Language, tell: Callable[[str], object], options: dict[str, Any]
) -> list[Doc]:
    if isinstance(source, Doc):
        return [source]
    if not isinstance(source, str | PathLike):
        raise ArglinkError(f"An example is a path or a Doc, not a {type(source).__name__}.")
    path = Path(source)
    files = visible_files(path) if path.is_dir() else [path]
    if files and all(file.suffix == ".spacy" for file in files):
        docs = read_docs(path, nlp.vocab)
        for doc in docs if options.get("partial") else ():
            doc._.triggers_partial = True
        return docs
    docs, name, notes = read_corpus(path, nlp, **options)
    tell("\n".join([f"Read {len(docs):,} documents from {path}, as {name}.", *notes.readings]))
    if notes:
        tell("\n".join(notes.lines()))
    return docs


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


def _fit(nlp: Language, base: Base, docs: list[Doc], tell: Callable[[str], object]) -> Report:
    finder, linker = (_component(nlp, name) for name in (TRIGGER, LINKER))
    stored = docs_to_bytes(docs)
    docs = docs_from_bytes(stored, "The examples", blank("en").vocab)  # as a later refit reads them
    with plain_tensors(), tqdm(total=2 * FOLDS + 4, disable=None, leave=False) as bar:
        sentences = encode_examples(docs, base)
        bar.update()
        triggers = TriggerData(base, sentences + encode_background(base))
        bar.update()
        by_type = validate_triggers(base, triggers, sentences, finder.taught_threshold, bar.update)
        trigger_model = triggers.fit()
        bar.update()
        arguments = ArgumentData(base, sentences)
        argument_model, by_role = fit_arguments(
            arguments, linker.taught_threshold, linker.second_role_threshold, bar.update
        )
    tables = taught_tables(arguments.ontology, docs)
    finder.set_taught(trigger_model, tables, stored)
    linker.set_taught(argument_model, tables, stored)
    extents = [event.trigger for sentence in sentences for event in sentence.events]
    if count := sum(end - start > MAX_TRIGGER_WIDTH for start, end in extents):
        tell(f"{count:,} triggers have over {MAX_TRIGGER_WIDTH} words: only a part can be found.")
    if count := arguments.n_out_of_reach:
        tell(
            f"{count:,} arguments are not learnt, and count as missed: they lie outside the "
            f"trigger's sentence, or over {REACH} words from it."
        )
    return Report(by_type, by_role, any(sentence.is_complete for sentence in sentences))


def _component(nlp: Language, name: str) -> Any:
    return nlp.get_pipe(name)
