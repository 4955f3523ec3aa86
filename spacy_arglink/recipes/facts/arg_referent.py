"""GUM's coreference (Zeldes, 2017), with each mention cut to the words that a referent has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import conllu
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...annotations import Argument, Event
from ...corpora.discourse.gum import read_splits
from ...corpora.discourse.treebank import make_doc, read_sentences
from ...corpora.reading import SPLITS
from ...errors import ArglinkError
from ...io.jsonl_reader import set_source
from ...pipe.fact_head import UNTYPED
from ...tasks.arg_referent.mentions import GROUPS, Form, Mention
from ...tasks.arg_referent.scoring import REFERENTS
from . import Dataset

#: These become the arguments, on which the head is scored.
_THIRD_PERSON = re.compile(
    r"he|him|his|himself|she|hers?|herself|its?|itself|they|them|theirs?|themselves", re.IGNORECASE
)
#: "(7-person-..." opens a mention of entity 7, and "7)" or a bare ")" after that closes it.
_BRACKET = re.compile(r"\((?P<opens>\d+)-(?P<type>\w+)[^()]*(?P<alone>\))?|(?P<closes>\d+)\)")
_QUANTITIES = {"dozen", "hundred", "thousand", "million", "number", "group", "couple", "lot"}
_QUANTITIES |= {"half", "majority", "rest", "percent"}
_LINKS = ("of", "for")
_MODIFIERS = {"det", "det:predet", "amod", "compound", "nummod", "nmod:poss"}


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    root = assets / "gum"
    splits = read_splits(root)
    for split in SPLITS:
        notes = Counter[str]()
        names = [name for name in splits[split] if not name.startswith("GUM_reddit_")]  # no text
        docs = [read_entities(root / "dep" / f"{name}.conllu", nlp.vocab, notes) for name in names]
        yield f"gum-entities-{split}", docs, notes


def read_entities(path: Path, vocab: Vocab, notes: Counter[str]) -> Doc:
    """The chains, and for each sentence with third-person pronouns an event that has them."""
    sentences = read_sentences(path)
    doc = make_doc(sentences, vocab)
    mentions: dict[Span, Mention] = {}
    pronouns: dict[Span, list[Span]] = {}
    for number, (sentence, whole) in enumerate(zip(sentences, doc.sents, strict=True), 1):
        tree = _Tree([token for token in sentence if isinstance(token["id"], int)])
        for entity, entity_type, start, end in _bracketed(
            tree.tokens, f"{path}, sentence {number}"
        ):
            start, end, form = tree.core(start, end, entity_type == "person")
            span = whole[start:end]
            # Of mentions with one core, such as a noun and its clause, the shortest comes first.
            mentions.setdefault(span, Mention(span, form, f"{path.stem} {entity}"))
        root = tree.head(0, len(whole))
        pronouns[whole[root : root + 1]] = [
            whole[i : i + 1]
            for i, token in enumerate(tree.tokens)
            if token["upos"] == "PRON" and _THIRD_PERSON.fullmatch(token["form"])
        ]

    def argument(span: Span) -> Argument:
        entity = mentions[span].entity if span in mentions else None
        others = [m for m in mentions.values() if m.entity == entity and m.form != Form.PRONOUN]
        others.sort(key=lambda m: (-m.form, m.span > span, abs(m.span.start - span.start)))
        notes["with a referent"] += bool(others)
        return Argument(role="participant", span=span, referent=others[0].span if others else None)

    doc._.events = [
        Event(trigger=root, type=UNTYPED, arguments=list(map(argument, spans)))
        for root, spans in pronouns.items()
        if spans
    ]
    doc._.gold_fields = {REFERENTS: True}
    for form, key in GROUPS.items():
        chosen = [m for m in mentions.values() if m.form is form]
        doc.spans[key] = [Span(doc, m.span.start, m.span.end, m.entity) for m in chosen]
        notes[f"{form.name.lower()}s"] += len(chosen)
    return set_source(doc, path.stem)


def _bracketed(words: list[conllu.Token], place: str) -> Iterator[tuple[str, str, int, int]]:
    """Each mention's entity, that entity's type, and its words, in the order of closing."""
    opened: dict[str, list[tuple[str, int]]] = {}
    for i, token in enumerate(words):
        for found in _BRACKET.finditer((token.get("misc") or {}).get("Entity") or ""):
            entity = found["opens"] or found["closes"]
            if found["opens"]:
                opened.setdefault(entity, []).append((found["type"], i))
            if found["alone"] or found["closes"]:
                if not opened.get(entity):
                    raise _unbalanced(place, entity)
                entity_type, start = opened[entity].pop()
                yield entity, entity_type, start, i + 1
    if unclosed := [entity for entity, starts in opened.items() if starts]:
        raise _unbalanced(place, unclosed[0])


def _unbalanced(place: str, entity: str) -> ArglinkError:
    return ArglinkError(f"{place}: the brackets of entity {entity} do not balance.")


@dataclass(frozen=True)
class _Tree:
    """A sentence's dependency tree. Words count from 0."""

    tokens: list[conllu.Token]

    def head(self, start: int, end: int) -> int:
        tops = [i for i in range(start, end) if not start < (self.tokens[i]["head"] or 0) <= end]
        return max(tops, key=lambda i: self.tokens[i]["deprel"] not in ("punct", "case", "det"))

    def children(self, head: int, start: int, end: int, *relations: str) -> list[int]:
        below = (i for i in range(start, end) if self.tokens[i]["head"] == head + 1)
        return [i for i in below if not relations or self.tokens[i]["deprel"] in relations]

    def core(self, start: int, end: int, is_person: bool) -> tuple[int, int, Form]:
        """A mention without its article, its title and what follows its noun."""
        head = self.head(start, end)
        first, stop, form = self._phrase(head, start, end, is_person)
        if (whole := self._counted(head, end)) is not None:
            stop, form = self._phrase(whole, start, end, False)[1], Form.DESCRIPTION
        conjuncts = self.children(head, head, end, "conj")
        if conjuncts and self.tokens[head]["upos"] in ("NOUN", "PROPN", "PRON"):
            _, stop, last_form = self._phrase(conjuncts[-1], start, end, is_person)
            form = Form.NAME if form is last_form is Form.NAME else Form.DESCRIPTION
        return first, stop, form

    def _counted(self, head: int, end: int) -> int | None:
        """The noun of "two of the guards" or "dozens of homes"."""
        token = self.tokens[head]
        if token["upos"] not in ("NUM", "DET", "ADJ") and token["lemma"] not in _QUANTITIES:
            return None
        nouns = self.children(head, head + 2, end, "nmod", "obl")
        if not nouns or self.tokens[head + 1]["form"] != "of":
            return None
        return nouns[0] if self.tokens[nouns[0]]["upos"] in ("NOUN", "PROPN") else None

    def _phrase(self, head: int, start: int, end: int, is_person: bool) -> tuple[int, int, Form]:
        tag = self.tokens[head]["upos"]
        if tag in ("PRON", "DET", "ADV"):
            return head, head + 1, Form.PRONOUN
        stop = max([head, *self.children(head, head, end, "flat", "goeswith")]) + 1
        first = head
        while modifiers := self.children(
            first, start, first, *(_MODIFIERS if first == head else ())
        ):
            first = modifiers[0]
        has_article = first < head and self.tokens[first]["form"].lower() in ("a", "an", "the")
        first += has_article
        # "The President" has a capital, but names nobody.
        if tag != "PROPN" or (is_person and has_article and stop == head + 1):
            return first, stop, Form.DESCRIPTION
        if is_person and stop > head + 1:
            return head, stop, Form.NAME
        opening = head
        while opening > first and self._in_name(opening - 1):
            opening -= 1
        while not self.tokens[opening]["form"][0].isalnum() and opening < head:
            opening += 1
        return opening, stop if is_person else self._name_end(head, stop, end), Form.NAME

    def _in_name(self, word: int) -> bool:
        text = self.tokens[word]["form"]
        return text[0].isupper() or text in ("-", "&") or self.tokens[word]["upos"] == "PROPN"

    def _name_end(self, head: int, stop: int, end: int) -> int:
        """Past the number of "Apollo 11", the "Inc." of a firm and the rest of "Bank of Ghana"."""
        for child in self.children(head, stop, end, "nummod", "dep", "nmod:desc", "acl", "nmod"):
            token = self.tokens[child]
            if child == stop and (token["upos"] == "NUM" or self._in_name(child)):
                stop += 1
            elif child > stop and self.tokens[stop]["form"] in _LINKS and token["upos"] == "PROPN":
                last = max([child, *self.children(child, child, end, "conj")])
                stop = self._phrase(last, stop, end, False)[1]
        return stop
