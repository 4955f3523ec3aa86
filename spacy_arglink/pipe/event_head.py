"""What `event_trigger` and `arg_linker` have in common."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from .head import Head
from .ontology import Multiplicities, Ontology


class EventHead(Head):
    triggers_key: str
    _ontology: tuple[Multiplicities, Ontology] | None = None

    @property
    def ontology(self) -> Ontology:
        """Each event type's roles."""
        table = self.learnt.get("ontology", {})
        if self._ontology is None or self._ontology[0] is not table:
            self._ontology = table, Ontology(table)
        return self._ontology[1]

    @property
    def input_keys(self) -> dict[str, str]:
        return {"triggers": self.triggers_key}

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return super().score(examples, triggers_key=self.triggers_key, **options)
