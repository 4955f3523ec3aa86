"""What `event_trigger` and `arg_linker` have in common."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from .head import Head
from .ontology import Multiplicities, Ontology, load_glossary, load_ontology
from .weights import StartingPoint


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


def learn_ontology(
    source: str | Multiplicities | None, docs: Iterable[Doc], start: StartingPoint | None
) -> dict[str, Any]:
    """An event head's `ontology`, with a `glossary` if there is one."""
    base = start.learnt if start else {}
    learnt: dict[str, Any] = {
        "ontology": load_ontology(source, docs, base.get("ontology")).multiplicities
    }
    if glossary := load_glossary(source, base.get("glossary")):
        learnt["glossary"] = glossary
    return learnt
