"""The layout of the TextEE benchmark: one window of text a line, with no sentence boundaries."""

from __future__ import annotations

from collections.abc import Iterator

from spacy.tokens import Doc

from ...io.jsonl import source_of
from ..reading import ReadRequest, Sample
from .mentions import read_mentions

#: How every `doc_key` of RAMS begins. Nothing else in a record names its corpus.
_RAMS_PREFIX = "nw_RC"


def recognise(sample: Sample) -> bool:
    return sample.keys >= {"event_mentions", "wnd_id"}


def read(request: ReadRequest) -> Iterator[Doc]:
    for doc in read_mentions(request, ["wnd_id"], lambda *_: None):
        if str(source_of(doc)["meta"].get("doc_id")).startswith(_RAMS_PREFIX):
            doc._.triggers_partial = True
            request.notes["RAMS passages whose triggers were marked as partial"] += 1
        yield doc
