"""`arg_linker`: finds each event's arguments and names their roles."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ...annotations import Argument, Event
from ...annotations.groups import read_group
from ...annotations.nesting import event_roles, merged, nest
from ...annotations.provenance import predicted_scores
from ...errors import ArglinkError
from ...pipe.calibration import Predict
from ...pipe.event_head import EventHead, learn_ontology
from ...pipe.head import CALIBRATION, Scorer, check_threshold
from ...pipe.model import get_network
from ...pipe.ontology import Multiplicities, Ontology
from ...text.words import Extent, Words, describe
from .calibration import all_linked, fit_sources
from .decoding import Link, choose_links, likeliest_roles
from .loss import GoldLinks, link_loss
from .quantity import read_quantity
from .task import TASK
from .types import CandidateSet, LinkScores, Query, ScoredSet, Source

CANDIDATES = ("proposals", "ents", "noun_chunks")


@dataclass(frozen=True)
class PlacedQuery(Query):
    first_word: int  # where the context starts in its Doc


class ArgLinker(EventHead):
    task = TASK

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        triggers_key: str,
        candidates_key: str,
        candidates: str,
        link_all: bool,
        threshold: float,
        second_role_threshold: float,
        context_sentences: int,
        context_words: int,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        if candidates not in CANDIDATES:
            raise ArglinkError(f"`candidates` must be one of {CANDIDATES}, not {candidates!r}.")
        if min(context_sentences, context_words) < 0:
            raise ArglinkError("`context_sentences` and `context_words` cannot be negative.")
        self.triggers_key = triggers_key
        self.candidates_key = candidates_key
        self.candidates = candidates
        self.link_all = link_all
        self.threshold = check_threshold(threshold, "threshold")
        self.second_role_threshold = check_threshold(second_role_threshold, "second_role_threshold")
        self.context_sentences = context_sentences
        self.context_words = context_words

    @property
    def labels(self) -> tuple[str, ...]:
        return self.ontology.roles

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        ontology: str | Multiplicities | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        """`ontology` is a file or a mapping; by default it comes from the data."""
        docs = list(self.references(get_examples))
        start = self.starting_point(init_from, from_shipped)
        learnt = learn_ontology(ontology, docs, start)
        types = Ontology(learnt["ontology"])
        if nested := event_roles(event for doc in docs for event in doc._.events or ()):
            learnt["event_roles"] = nested
        self.build(learnt, start, ancestry=types.ancestry(), role_ids=types.role_ids())
        if start and (spec := get_network(self.model).spec)["sentence_context"] is None:
            spec["sentence_context"] = start.spec.get("sentence_context")

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        types = Ontology(learnt["ontology"])
        return {
            "roles.weight": types.roles,
            "context.types.nodes": types.nodes(),
            "context.slots.weight": [str(i) for i in range(max(map(len, types.values())))],
        }

    def prepare(self, words: Words, offset: int) -> list[PlacedQuery]:
        doc, triggers = words.doc, self._triggers(words.doc)
        if not triggers:
            return []
        given = self._candidates(doc)
        if self.link_all and (given is None or len(triggers) > 1):
            raise ArglinkError(
                f"`link_all` links every given candidate to a document's one trigger, but "
                f"{describe(doc)} has "
                + ("no given candidates." if given is None else f"{len(triggers)} triggers.")
            )
        extents = sorted(words.extents(given or ()))
        if given is None and not self._proposes():
            raise ArglinkError(
                f"{self.name!r} was built with `proposals = 0`, and {describe(doc)} has no "
                f"candidates. Set doc.spans[{self.candidates_key!r}], or the `candidates` setting."
            )
        if given is None:
            candidates = CandidateSet(Source.PROPOSED, propose=True)
        else:
            source = Source.ARGUMENTS if self.link_all else Source.MENTIONS
            candidates = CandidateSet(source, extents)
        ontology, place = self.ontology, f"in {describe(doc)}"
        return [
            self._query(
                words,
                offset,
                words.extent(trigger),
                ontology.type_id(trigger.label_, place),
                [candidates],
                must_cover=extents if self.link_all else [],
            )
            for trigger in triggers
        ]

    def decode(
        self, words: Words, items: list[PlacedQuery], results: list[LinkScores]
    ) -> list[Event]:
        trigger_scores = predicted_scores(words.doc, self.triggers_key)
        types = list(self.learnt["ontology"].items())
        events = []
        for i, (query, result) in enumerate(zip(items, results, strict=True)):
            event_type, multiplicities = types[query.type]
            roles, (scored,) = list(multiplicities), result.sets
            links = self._links(scored, query, list(multiplicities.values()))
            events.append(
                Event(
                    trigger=words.span(_shift(query.trigger, query.first_word)),
                    type=event_type,
                    score=None if trigger_scores is None else trigger_scores[i],
                    arguments=[
                        _argument(roles[role], words.span(span), score)
                        for span, role, score in links
                    ],
                )
            )
        nested = self.learnt.get("event_roles")
        return nest(events, nested) if nested else events

    def annotate(self, doc: Doc, prediction: list[Event]) -> None:
        doc._.events = prediction

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[PlacedQuery, GoldLinks]]:
        if not (events := merged(reference._.events or ())):
            return []
        ontology, place = self.ontology, f"in the gold of {describe(reference)}"
        mentions = words.extents(read_group(reference, self.candidates_key))
        # Where every mention is an argument, proposals stand in for those that are not.
        no_negatives = mentions <= {
            words.extent(a.span) for event in events for a in event.arguments
        }
        prepared: list[tuple[PlacedQuery, GoldLinks]] = []
        for event in events:
            type_id = ontology.type_id(event.type, place)
            gold: dict[str, set[Extent]] = {role: set() for role in ontology[event.type]}
            for argument in event.arguments:
                if argument.role not in gold:
                    raise ArglinkError(
                        f"{event.type!r} has no role {argument.role!r}, {place}. "
                        f"Its roles are {', '.join(gold)}."
                    )
                gold[argument.role].add(words.extent(argument.span))
            arguments = sorted(set().union(*gold.values()))
            given = sorted(mentions.union(arguments))
            sets = [CandidateSet(Source.MENTIONS, given)]
            if self._proposes():  # one model serves all three sources, so it trains on each
                sets = [
                    CandidateSet(Source.PROPOSED, propose=True),
                    CandidateSet(Source.MENTIONS, given, propose=no_negatives),
                    CandidateSet(Source.ARGUMENTS, arguments),
                ]
            trigger = words.extent(event.trigger)
            query = self._query(words, offset, trigger, type_id, sets, must_cover=arguments)
            local = [{_shift(span, -query.first_word) for span in s} for s in gold.values()]
            prepared.append((query, local))
        return prepared

    def loss(self, results: list[LinkScores], targets: list[GoldLinks]) -> torch.Tensor:
        return link_loss(results, targets)

    @property
    def input_keys(self) -> dict[str, str]:
        return {**super().input_keys, "candidates": self.candidates_key}

    def scoring_settings(self, gold: list[Doc], given: str) -> dict[str, Any]:
        return {"link_all": given == "spans" and all_linked(gold)}

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any]:
        if get_network(self.model).empty is not None:  # the paper's softmax has no line to fit
            return {}
        return fit_sources(self.learnt, self._proposes(), gold, predict)

    def decision_rule(self, query: PlacedQuery) -> tuple[float, float, float, float]:
        """The slope and shift that calibrate an event's logits, and its two thresholds."""
        slope, shift = self.learnt.get(CALIBRATION, {}).get(query.sets[0].source.name, (1.0, 0.0))
        return slope, shift, self.threshold, self.second_role_threshold

    def _proposes(self) -> bool:
        return bool(get_network(self.model).n_proposals)

    def _links(
        self, scored: ScoredSet, query: PlacedQuery, multiplicities: list[int]
    ) -> list[Link]:
        spans = [_shift(span, query.first_word) for span in scored.spans]
        if scored.empty is not None:
            scores = torch.cat([scored.logits, scored.empty[:, None]], dim=-1).softmax(-1)
            return likeliest_roles(spans, scores.tolist(), link_all=self.link_all)
        slope, shift, threshold, second_role_threshold = self.decision_rule(query)
        return choose_links(
            spans,
            (scored.logits * slope + shift).sigmoid().tolist(),
            multiplicities,
            sentences={span: query.sentences[span[0] - query.first_word] for span in spans},
            threshold=threshold,
            second_role_threshold=second_role_threshold,
            link_all=self.link_all,
        )

    def _query(
        self,
        words: Words,
        offset: int,
        trigger: Extent,
        type_id: int,
        sets: Sequence[CandidateSet],
        *,
        must_cover: Sequence[Extent],
    ) -> PlacedQuery:
        home = int(words.sentence[trigger[0]])
        first = words.bounds[max(home - self.context_sentences, 0)]
        last = words.bounds[min(home + self.context_sentences + 1, len(words.bounds) - 1)]
        first = max(int(first), trigger[0] - self.context_words)
        last = min(int(last), trigger[1] + self.context_words)
        for start, end in (trigger, *must_cover):
            first, last = min(first, start), max(last, end)
        return PlacedQuery(
            start=offset + first,
            sentences=(words.sentence[first:last] - home).tolist(),
            trigger=_shift(trigger, -first),
            type=type_id,
            sets=[
                CandidateSet(
                    candidates.source,
                    [_shift(s, -first) for s in candidates.spans if first <= s[0] and s[1] <= last],
                    candidates.propose,
                )
                for candidates in sets
            ],
            brackets=words.brackets[first:last],
            first_word=first,
        )

    def _triggers(self, doc: Doc) -> list[Span]:
        key = self.triggers_key
        if key not in doc.spans:
            raise ArglinkError(
                f"{self.name!r} needs triggers, and {describe(doc)} has none. Add "
                f"nlp.add_pipe('event_trigger', before={self.name!r}), or set doc.spans[{key!r}] "
                "to spans labelled with their event types."
            )
        triggers = read_group(doc, key)
        for trigger in triggers:
            if not trigger.label_:
                raise ArglinkError(
                    f"The trigger {trigger.text!r} in {describe(doc)} has no event type. Label "
                    f"it, or add 'event_trigger' before {self.name!r} to type it."
                )
        return triggers

    def _candidates(self, doc: Doc) -> list[Span] | None:
        """The spans that may be arguments, or None where the network proposes them."""
        if self.candidates_key in doc.spans:
            return read_group(doc, self.candidates_key)
        if self.candidates == "proposals":
            return None
        needs = {"ents": ["ENT_IOB"], "noun_chunks": ["DEP", "POS"]}[self.candidates]
        if not all(doc.has_annotation(attribute) for attribute in needs):
            source = "an entity recognizer" if self.candidates == "ents" else "a tagger and parser"
            raise ArglinkError(
                f"`candidates` is {self.candidates!r}, but {describe(doc)} has no such "
                f"annotation. Put {source} before {self.name!r}."
            )
        triggers = self._triggers(doc) if self.learnt.get("event_roles") else []
        return [span for span in (*getattr(doc, self.candidates), *triggers) if span.text.strip()]


def _argument(role: str, span: Span, score: float) -> Argument:
    # Other languages have other number words, and may swap the point and the comma.
    quantity = read_quantity(span.text) if span.doc.lang_ == "en" else None
    return Argument(role=role, span=span, score=score, quantity=quantity)


def _shift(extent: Extent, by: int) -> Extent:
    return extent[0] + by, extent[1] + by
