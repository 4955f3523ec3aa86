"""Reading gold, and the Docs that a pipeline gets in its place."""

from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.coverage import annotates
from ..annotations.dates import get_reference_date, set_reference_date
from ..annotations.groups import UNTYPED_TRIGGERS
from ..annotations.layers import LAYERS
from ..errors import ArglinkError
from ..io.docbin import read_docs
from ..io.jsonl import read_jsonl
from ..pipe.task import all_tasks
from ..text.sentences import has_sentences

GIVEN = ("nothing", "sentences", "untyped", "triggers", "spans")


def make_example(reference: Doc, given: str) -> Example:
    """Pair gold with a Doc that has its tokens and only the inputs that `given` names."""
    if given not in GIVEN:
        raise ArglinkError(f"`given` must be one of {', '.join(GIVEN)}, not {given!r}.")
    keep_sentences = given != "nothing" and has_sentences(reference)
    doc = Doc(
        reference.vocab,
        words=[token.text for token in reference],
        spaces=[bool(token.whitespace_) for token in reference],
        sent_starts=[bool(t.is_sent_start) for t in reference] if keep_sentences else None,
    )
    set_reference_date(doc, get_reference_date(reference))
    for task in all_tasks():
        task.give(doc, reference, as_tasks_know(given))
    return Example(doc, reference)


def as_tasks_know(given: str) -> str:
    """Sentences are no task's input."""
    return "nothing" if given == "sentences" else given


def read_gold(path: Path, nlp: Language) -> list[Doc]:
    """The documents of a DocBin, of a folder of them, or of our JSON Lines."""
    is_json = path.suffix.lower() in (".jsonl", ".json")
    docs = list(read_jsonl(path, nlp)) if is_json else read_docs(path, nlp.vocab)
    if not any(map(_has_gold, docs)):
        layers = " or ".join(f"doc._.{name}" for name in LAYERS)
        raise ArglinkError(
            f"{path}: no document has {layers}. A DocBin keeps them only with store_user_data=True."
        )
    return docs


def _has_gold(doc: Doc) -> bool:
    return any(annotates(doc, name) for name in LAYERS) or UNTYPED_TRIGGERS in doc.spans
