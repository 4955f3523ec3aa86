"""Reading gold, and the Docs that a pipeline gets in its place."""

from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.groups import UNTYPED_TRIGGERS, read_group, set_candidates
from ..annotations.nesting import merged
from ..errors import ArglinkError
from ..io.docbin import read_docs
from ..io.jsonl import read_jsonl
from ..text.sentences import has_sentences

GIVEN = ("nothing", "untyped", "triggers", "spans")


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
    events, relations = reference._.events, reference._.discourse_relations

    def copy(span: Span, label: str = "") -> Span:
        return Span(doc, span.start, span.end, label=label)

    # Where there is no gold to score against, an empty group spares the component its work.
    if given != "nothing" or events is None:
        triggers = [(e.trigger, "" if given == "untyped" else e.type) for e in merged(events or ())]
        doc.spans["triggers"] = [copy(*trigger) for trigger in dict.fromkeys(triggers)]
    if given != "nothing" or relations is None:
        doc.spans["discourse_arg1"] = [copy(relation.arg1) for relation in relations or ()]
        doc.spans["discourse_arg2"] = [copy(relation.arg2) for relation in relations or ()]
    if given == "spans":
        spans = [argument.span for event in events or () for argument in event.arguments]
        if "candidates" in reference.spans:
            spans = read_group(reference, "candidates")
        set_candidates(doc, spans)
    return Example(doc, reference)


def read_gold(path: Path, nlp: Language) -> list[Doc]:
    """The documents of a DocBin, of a folder of them, or of our JSON Lines."""
    is_json = path.suffix.lower() in (".jsonl", ".json")
    docs = list(read_jsonl(path, nlp)) if is_json else read_docs(path, nlp.vocab)
    if not any(map(_has_gold, docs)):
        raise ArglinkError(
            f"{path}: no document has doc._.events or doc._.discourse_relations. "
            "A DocBin keeps them only with store_user_data=True."
        )
    return docs


def _has_gold(doc: Doc) -> bool:
    results = doc._.events, doc._.discourse_relations
    return results != (None, None) or UNTYPED_TRIGGERS in doc.spans
