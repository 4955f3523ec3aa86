"""The data of the heads that train on the frozen encoder. Each head's module has `datasets`."""

from collections import Counter

from spacy.tokens import Doc

FACT_HEADS = (
    "event_status",
    "event_time",
    "arg_referent",
    "discourse_rel",
    "clause_rel",
    "event_links",
    "predicate_roles",
)

#: What `datasets(assets, corpus, nlp)` yields: a file's stem, its Docs, and counts to report.
Dataset = tuple[str, list[Doc], Counter[str]]
