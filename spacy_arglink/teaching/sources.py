"""Reading what `teach` is given: files, Docs or marked text."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.coverage import annotates, mark_partial
from ..corpora.catalogue import FORMATS, detect_format
from ..corpora.conversion import blank, read_corpus
from ..corpora.notes import Notes
from ..corpora.spelling import unify_labels
from ..corpora.tools import inline
from ..errors import ArglinkError
from ..io.docbin import docs_from_bytes, docs_to_bytes, read_docs
from ..io.files import visible_files
from .examples import choose_docs

Source = str | PathLike[str] | Doc
Tell = Callable[[str], object]


def read_examples(
    examples: Source | Iterable[Source], tell: Tell, *, partial: bool = False, **options: Any
) -> list[Doc]:
    """Copies of the Docs to learn from. Strings are paths, unless one has a marked trigger."""
    sources = [examples] if isinstance(examples, str | PathLike | Doc) else list(examples)
    if unknown := sorted(options.keys() - {"format"}.union(*(f.options for f in FORMATS.values()))):
        raise ArglinkError(f"`teach` has no option {unknown[0]!r}.")
    nlp, notes = blank("en"), Notes()
    texts = [source for source in sources if isinstance(source, str)]
    docs: list[Doc] = []
    if any("](*" in text for text in texts):
        lines = [line for text in texts for line in text.splitlines() or [""]]
        placed = [(f"line {i}", line) for i, line in enumerate(lines, 1) if line.strip()]
        docs += inline.read_marked(placed, nlp, notes)
        sources = [source for source in sources if not isinstance(source, str)]
    for source in sources:
        docs += _read(source, nlp, tell, options, is_only=len(sources) == 1)
    annotated = [doc for doc in docs if doc._.events is not None]
    if not any(doc._.events for doc in annotated):
        names = ", ".join(str(source) for source in sources if not isinstance(source, Doc))
        raise ArglinkError(
            f"{names or 'The examples'}: there is no event to learn from. {inline.HINT}"
        )
    if skipped := len(docs) - len(annotated):
        tell(f"Documents left out, as they are not annotated for events: {skipped:,}")
    chosen = docs_from_bytes(docs_to_bytes(choose_docs(annotated)), "The examples", nlp.vocab)
    if len(chosen) < len(annotated):
        tell(
            f"Took {len(chosen):,} of the {len(annotated):,} documents, with every type among "
            "them. `arglink train` learns from a whole corpus."
        )
    unify_labels(chosen, notes)  # across the sources
    if partial:
        mark_partial(chosen)
    for line in notes.lines():
        tell(line)
    for field in ("status", "time", "attributes"):
        if any(annotates(doc, f"events.{field}") for doc in chosen):
            tell(f"The examples' `{field}` is not learnt here. `arglink train` learns it.")
    return chosen


def _read(
    source: Source, nlp: Language, tell: Tell, options: dict[str, Any], *, is_only: bool
) -> list[Doc]:
    if isinstance(source, Doc):
        return [source]
    if not isinstance(source, str | PathLike):
        raise ArglinkError(
            f"An example is a path, marked text or a Doc, not a {type(source).__name__}."
        )
    path = Path(source)
    files = visible_files(path) if path.is_dir() else [path]
    if files and all(file.suffix == ".spacy" for file in files):
        docs, name, notes = read_docs(path, nlp.vocab), "a DocBin", Notes()
    else:
        if not is_only and path.exists() and not options.get("format"):
            # Among sources of several formats, an option is for those that have it.
            known = FORMATS[detect_format(path)].options
            options = {key: value for key, value in options.items() if key in known}
        docs, name, notes = read_corpus(path, nlp, **options)
    heading = f"Read {len(docs):,} documents from {path}, as {name}."
    tell("\n".join([heading, *notes.readings, *notes.lines()]))
    return docs
