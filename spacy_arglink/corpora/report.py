"""What training data holds, by type and role, and what in it will train badly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from spacy.tokens import Doc

from ..annotations import Event
from ..annotations.coverage import annotates
from ..annotations.groups import read_group
from ..annotations.results import relations_once
from ..annotations.storage import offsets
from ..text.sentences import sentence_starts
from .attributes import attribute_labels
from .notes import PLACES_SHOWN, count_lines

#: With fewer examples than these, a label is rarely learnt.
LEAST_OF_A_TYPE = 20
LEAST_OF_A_LABEL = 10
_SAMPLE_DOCS = 200


def data_report(docs: Sequence[Doc], dev: Sequence[Doc] = ()) -> list[str]:
    """The lines that `convert` and `init` print about training data."""
    census = _Census(docs)
    warnings = [*census.rare_labels(), *census.gaps(), *census.shape(), *census.against(dev)]
    return [*census.tables(), *(f"Warning: {warning}" for warning in warnings)]


class _Census:
    def __init__(self, docs: Sequence[Doc]) -> None:
        self.annotated: list[tuple[Doc, Sequence[Event]]] = [
            (doc, events) for doc in docs if (events := doc._.events) is not None
        ]
        self.events = [event for _, events in self.annotated for event in events]
        self.types = Counter(event.type for event in self.events)
        self.roles: dict[str, Counter[str]] = {name: Counter() for name in self.types}
        for event in self.events:
            self.roles[event.type].update(argument.role for argument in event.arguments)
        self.statuses = Counter(event.status for event in self.events if event.status)
        self.attributes = Counter(x for e in self.events for x in attribute_labels(e.attributes))
        self.senses = Counter(
            sense
            for doc in docs
            for relation in relations_once(doc)
            for sense in relation.accepted_senses
        )
        self.bare = self.spans = self.unlinked = 0
        for doc, events in self.annotated:
            if annotates(doc, "events.arguments"):
                self.bare += sum(not event.arguments for event in events)
            spans = set(map(offsets, read_group(doc, "candidates")))
            spans -= {offsets(event.trigger) for event in events}
            self.spans += len(spans)
            self.unlinked += len(spans - {offsets(a.span) for e in events for a in e.arguments})

    def tables(self) -> Iterator[str]:
        types = [
            (f"{name}: {_counted(roles.most_common())}" if roles else name, count)
            for name, count in self.types.most_common()
            for roles in [self.roles[name]]
        ]
        loose = Counter(
            {"events without arguments": self.bare, "spans without links": self.unlinked}
        )
        sections = {
            "Events by type, with their roles:": types,
            "Not linked:": list((+loose).items()),
            "Statuses:": self.statuses.most_common(),
            "Attributes:": sorted(self.attributes.items()),
            "Senses:": self.senses.most_common(),
        }
        for title, rows in sections.items():
            yield from [title, *count_lines(rows)] if rows else []

    def rare_labels(self) -> Iterator[str]:
        roles: Counter[str] = Counter()
        for counts in self.roles.values():
            roles.update(counts)
        groups: list[tuple[str, Mapping[str, int], int]] = [
            ("event types", self.types, LEAST_OF_A_TYPE),
            ("roles", roles, LEAST_OF_A_LABEL),
            ("statuses", self.statuses, LEAST_OF_A_LABEL),
            ("attributes", self.attributes, LEAST_OF_A_LABEL),
            ("senses", self.senses, LEAST_OF_A_LABEL),
        ]
        for noun, labels, least in groups:
            if rare := sorted(((k, n) for k, n in labels.items() if n < least), key=lambda r: r[1]):
                more = len(rare) - PLACES_SHOWN
                listed = _counted(rare[:PLACES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
                yield f"these {noun} have fewer than {least} examples, so add more: {listed}."

    def gaps(self) -> Iterator[str]:
        """Annotations that seem to be missing."""
        total, advice = len(self.events), ""
        if self.unlinked:
            advice = " If the spans' labels are the roles, convert with --roles-from-labels."
        if 3 * self.bare > total:
            yield (
                f"{self.bare:,} of {total:,} events have no arguments, which teaches the linker to "
                f"find none.{advice}"
            )
        if 2 * self.unlinked > self.spans and total:
            yield (
                f"{self.unlinked:,} of {self.spans:,} spans are linked to no event, and are learnt "
                "as no argument."
            )
        if self.statuses and (unmarked := total - self.statuses.total()):
            yield f"{unmarked:,} of {total:,} events have no status, and teach none."
        if len(self.statuses) == 1:
            yield f"the only status is {min(self.statuses)}, so every event will get it."
        silent = sum(len(e) for doc, e in self.annotated if not annotates(doc, "events.attributes"))
        if self.attributes and silent:
            yield (
                f"{silent:,} of {total:,} events teach no attributes: their document has none. "
                'Write "attributes": {} for an event that has none.'
            )
        empty = sum(not events and not doc._.triggers_partial for doc, events in self.annotated)
        if total and 2 * empty > len(self.annotated):
            yield (
                f"{empty:,} of {len(self.annotated):,} documents teach that their text has no "
                "events. Remove those that nobody has annotated."
            )

    def shape(self) -> Iterator[str]:
        """What the documents cannot teach, or the components cannot predict."""
        if not self.events:
            return
        sample = self.annotated[:: len(self.annotated) // _SAMPLE_DOCS + 1]
        if 10 * sum(len(sentence_starts(doc)) > 1 for doc, _ in sample) < len(sample):
            yield (
                "the documents are single sentences, which say little about paragraphs. Check "
                "the result with `arglink evaluate --join 5`."
            )
            if all(events and not doc._.triggers_partial for doc, events in self.annotated):
                yield "every sentence has an event, so too many will be found. Add some without."
        clashes = sum(
            len({(offsets(e.trigger), e.type) for e in events})
            - len({offsets(e.trigger) for e in events})
            for _, events in self.annotated
        )
        if clashes:
            yield f"{clashes:,} event(s) share a trigger with another type; only one is found."
        if split := sum(bool(a.parts) for event in self.events for a in event.arguments):
            yield f"{split:,} argument(s) are discontinuous; a predicted one is one span."

    def against(self, dev: Sequence[Doc]) -> Iterator[str]:
        events = [event for doc in dev for event in doc._.events or ()]
        if unseen := Counter(event.type for event in events if event.type not in self.types):
            listed = _counted(unseen.most_common(PLACES_SHOWN))
            yield f"only the dev data has these types: {listed}."
        texts = {doc.text for doc, _ in self.annotated}
        if shared := sum(doc.text in texts for doc in dev):
            yield f"{shared:,} dev document(s) are in the training data too, which inflates scores."


def _counted(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{label} ({count:,})" for label, count in counts)
