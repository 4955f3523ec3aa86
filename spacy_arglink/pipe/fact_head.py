"""The base of the heads that add to events which others have found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations import Event, update_events
from ..annotations.coverage import annotates
from ..annotations.groups import read_group
from ..annotations.layers import EVENTS
from ..annotations.results import read_bare_events, read_layer, set_event_fields, write_layer
from ..annotations.storage import offsets
from ..encoder.listener import Listener
from ..errors import ArglinkError
from ..text.words import describe
from .head import Head, Scorer, check_threshold

#: The type of an event whose trigger has no label, and of those in corpora without types.
UNTYPED = "event"


class FactHead(Head):
    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, triggers_key: str, scorer: Scorer | None
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.triggers_key = triggers_key

    @property
    def input_keys(self) -> dict[str, str]:
        return {"triggers": self.triggers_key}

    def events(self, doc: Doc) -> list[Event]:
        """`doc._.events`, or else an event for each given trigger, in text order."""
        events = read_layer(EVENTS, doc)
        return self._given_events(doc) if events is None else events

    def bare_events(self, doc: Doc) -> list[Event]:
        """`events` without their arguments."""
        events = read_bare_events(doc)
        return self._given_events(doc) if events is None else events

    def _given_events(self, doc: Doc) -> list[Event]:
        if (key := self.triggers_key) not in doc.spans:
            if isinstance(self.model.get_ref("tok2vec"), Listener):
                return []  # A program may turn off the heads that find events, and not name this.
            raise ArglinkError(
                f"{self.name!r} needs events, and {describe(doc)} has none. Add "
                f"nlp.add_pipe('event_trigger', before={self.name!r}), or set doc.spans[{key!r}] "
                "to the triggers."
            )
        triggers = sorted(read_group(doc, key), key=offsets)
        return [Event(trigger=span, type=span.label_ or UNTYPED) for span in triggers]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Any]) -> None:
        for doc, prediction in zip(docs, predictions, strict=True):
            if self.triggers_key in doc.spans or annotates(doc, EVENTS.name):
                super().set_annotations([doc], [prediction])

    def set_event_fields(self, doc: Doc, values: Sequence[Mapping[str, Any]]) -> None:
        """Give each of `events` new values for some fields, other than its arguments."""
        self.store_given(doc)
        set_event_fields(doc, values)

    def update_events(self, doc: Doc, update: Callable[[int, Event], Event]) -> None:
        """Replace each of `events` by `update(its index, the event)`."""
        self.store_given(doc)
        update_events(doc, update)

    def store_given(self, doc: Doc) -> None:
        """From now on, `events` are `doc._.events`."""
        if not annotates(doc, EVENTS.name):
            write_layer(EVENTS, doc, self.events(doc))


class ThresholdHead(FactHead):
    """One that leaves out what scores below its `threshold`."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        triggers_key: str,
        threshold: float,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, triggers_key=triggers_key, scorer=scorer)
        self.threshold = check_threshold(threshold, "threshold")
