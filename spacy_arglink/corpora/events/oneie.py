"""ACE 2005 as OneIE (Lin et al., 2020) prepares it: one sentence a line."""

from __future__ import annotations

from collections.abc import Iterator

from spacy.tokens import Doc

from ..reading import ReadRequest, Sample
from .mentions import read_mentions


def recognise(sample: Sample) -> bool:
    return "event_mentions" in sample.keys and sample.has_any("sent_id", "pieces")


def read(request: ReadRequest) -> Iterator[Doc]:
    """Some copies call the `sent_id` `wnd_id`."""
    return read_mentions(request, ["sent_id", "wnd_id"], lambda data, _: [len(data["tokens"])])
