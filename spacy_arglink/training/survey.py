"""What a user's gold asks of a pipeline: which heads, and how far they must reach."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..annotations.nesting import merged
from ..text.words import Words


@dataclass
class Survey:
    words: int = 0
    partial_triggers: int = 0
    #: In words, for each trigger and each argument.
    trigger_widths: list[int] = field(default_factory=list)
    argument_widths: list[int] = field(default_factory=list)
    #: In sentences, from each argument to its trigger.
    distances: list[int] = field(default_factory=list)
    most_arguments: int = 0
    senses: int = 0

    @classmethod
    def of(cls, docs: Sequence[Doc]) -> Survey:
        survey = cls()
        for doc in docs:
            survey._add(doc)
        return survey

    @property
    def partial(self) -> bool:
        return 2 * self.partial_triggers > len(self.trigger_widths)

    @property
    def heads(self) -> list[str]:
        gold = {
            "event_trigger": self.trigger_widths,
            "arg_linker": self.argument_widths,
            "discourse_rel": self.senses,
        }
        return [name for name, found in gold.items() if found]

    def _add(self, doc: Doc) -> None:
        words = Words(doc)
        self.words += len(doc)
        self.senses += sum(bool(r.accepted_senses) for r in doc._.discourse_relations or ())
        for event in merged(doc._.events or ()):
            first, last = words.extent(event.trigger)
            self.trigger_widths.append(last - first)
            self.partial_triggers += doc._.triggers_partial
            self.most_arguments = max(self.most_arguments, len(event.arguments))
            for argument in event.arguments:
                start, end = words.extent(argument.span)
                self.argument_widths.append(end - start)
                self.distances.append(int(abs(words.sentence[start] - words.sentence[first])))


def covering(values: Sequence[int], least: int, most: int) -> int:
    """The smallest limit in this range that 98% of the values keep to."""
    return min(max(sorted(values)[len(values) * 98 // 100], least), most)
