"""What `discourse_rel` learns from besides GDTB: labelled news, and pairs mined by connective."""

from __future__ import annotations

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotations import DiscourseRelation
from ...errors import ArglinkError
from ...io.docbin import read_docs
from ...io.json_text import read_json_lines
from ...io.jsonl_reader import SOURCE_KEY, set_source
from ...text.words import Words
from . import Dataset
from .propbank import read_passages


def _by_words(connectives: Mapping[str, str]) -> dict[tuple[str, ...], str]:
    return {tuple(c.split()): sense for sense, each in connectives.items() for c in each.split("|")}


_REASON, _RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
_CONCESSION, _CONJUNCTION = "Comparison.Concession.Arg2-as-denier", "Expansion.Conjunction"
#: For each sense, the connectives that nearly always have it at the start of a sentence.
_OPENING = _by_words(
    {
        _REASON: "after all ,|that 's because|that is because|this is because|that ’s because",
        _RESULT: "so|thus|therefore|hence|as a result ,|consequently|accordingly|that 's why|"
        "that is why|this is why|that ’s why|for this reason|because of this ,",
        _CONCESSION: "but|however|yet|still ,|nevertheless|nonetheless",
        "Comparison.Contrast": "by contrast|in contrast ,|on the other hand|conversely",
        _CONJUNCTION: "also|in addition ,|moreover|furthermore|additionally|further ,|and|plus ,",
        "Expansion.Instantiation.Arg2-as-instance": "for example|for instance",
        "Expansion.Level-of-detail.Arg2-as-detail": "in fact|indeed|specifically|in particular",
        "Expansion.Equivalence": "in other words|that is ,",
        "Expansion.Substitution.Arg2-as-subst": "instead ,|rather ,",
        "Temporal.Asynchronous.Precedence": "then|and then|later ,|afterwards|afterward|next ,|"
        "subsequently|eventually|after that ,",
    }
)
#: Those at which a sentence is cut in two, if a subject follows.
_INNER = _by_words(
    {
        _REASON: "because",
        _RESULT: ", so|and so|and therefore|and thus",
        "Temporal.Asynchronous.Precedence": "and then|, then",
    }
)
_SUBJECT = re.compile(
    "i|you|he|she|it|we|they|there|the|an?|this|these|those|his|her|its|our|their|my|your|"
    "many|most|some|no"
)
#: These follow a connective's words in another use, such as "so far".
_OTHER_USE = re.compile("far|much|many|long|that|what|why|how|of")
_LENGTHS = range(5, 46)
#: The most pairs of a sense to hide the connective in. Few implicit relations are concessions.
_MOST_HIDDEN = {_CONCESSION: 150, _REASON: 300, _RESULT: 300}
#: The most pairs to keep each connective in.
_MOST_KEPT = 25

Sentence = tuple[str, ...]


class MinedPair(NamedTuple):
    """Two clauses or sentences, and the words between them."""

    first: Sentence
    connective: Sentence
    second: Sentence
    sense: str
    inner: bool  # whether they are one sentence

    @property
    def name(self) -> str:
        return " ".join(word for word in self.connective if word != ",").lower()

    def hidden(self, vocab: Vocab) -> Doc:
        first = (*self.first[: -1 if self.first[-1] == "," else None], ".")
        first = first if self.inner else self.first
        opener = self.second[0][0].upper() + self.second[0][1:]
        doc = _sentences(vocab, first, (opener, *self.second[1:]))
        return self._relate(doc, len(first), len(first), kind="Implicit")

    def kept(self, vocab: Vocab) -> Doc:
        rest = (*self.connective, *self.second)
        doc = _sentences(vocab, *([(*self.first, *rest)] if self.inner else [self.first, rest]))
        start, end = len(self.first), len(self.first) + len(self.connective)
        end -= self.connective[-1] == ","
        return self._relate(doc, start, end, kind="Explicit", connective_parts=[doc[start:end]])

    def _relate(self, doc: Doc, end: int, start: int, **fields: Any) -> Doc:
        doc._.discourse_relations = [
            DiscourseRelation(
                arg1=doc[:end], arg2=doc[start:], sense=self.sense, connective=self.name, **fields
            )
        ]
        return doc


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    def texts(split: str, names: Sequence[str]) -> list[list[Sentence]]:
        docs = [doc for name in names for doc in read_docs(corpus / f"{name}-{split}.spacy", vocab)]
        docs += [passage.doc for passage in read_passages(assets, split, vocab, Counter())]
        return [[tuple(w.texts[slice(*s)]) for s in w.sentences()] for w in map(Words, docs)]

    vocab = nlp.vocab
    for split in ("train", "dev"):
        news = read_docs(corpus / f"news-{split}.spacy", vocab)
        labels = Path("data", f"news-senses-{split}.jsonl")  # in the project's folder
        yield labels.stem, list(label_news(labels, news)), Counter()

    gum = read_docs(corpus / "gum-train.spacy", vocab)
    yield "openers-train", [each for doc in gum for each in opening_sentences(doc)], Counter()

    scored = texts("dev", ["rams", "gum", "news"]) + texts("test", ["rams", "gum"])
    pairs = mine(texts("train", ["rams", "gum"]), {_letters(s) for text in scored for s in text})
    random.Random(0).shuffle(pairs)
    docs, hidden, kept = [], Counter[str](), Counter[str]()
    for pair in pairs:
        if hidden[pair.sense] < _MOST_HIDDEN.get(pair.sense, len(pairs)):
            hidden[pair.sense] += 1
            docs.append(pair.hidden(vocab))
        if kept[pair.name] < _MOST_KEPT:
            kept[pair.name] += 1
            docs.append(pair.kept(vocab))
    yield "connectives-train", docs, hidden


def label_news(path: Path, news: Iterable[Doc]) -> Iterator[Doc]:
    """The articles that the file names, with its relations as their only gold."""
    articles = {json.loads(doc.user_data[SOURCE_KEY])["id"]: doc for doc in news}
    for place, record in read_json_lines(path):
        name = record["document"]
        if name not in articles or len(articles[name].text) != record["characters"]:
            raise ArglinkError(f"{place}: the converted news lacks the labelled text of {name}.")
        tokens = articles[name]
        spaces = [bool(token.whitespace_) for token in tokens]
        doc = Doc(tokens.vocab, words=[token.text for token in tokens], spaces=spaces)
        doc._.discourse_relations = [
            DiscourseRelation(
                **fields | {key: doc.char_span(*fields[key]) for key in ("arg1", "arg2")}
            )
            for fields in record["relations"]
        ]
        yield set_source(doc, name)


def opening_sentences(doc: Doc) -> Iterator[Doc]:
    """Each sentence that opens with the connective of its own two clauses, as a text by itself.

    The encoder's vector of a text's first word hardly tells "Because" from "Although".
    """
    for relation in doc._.discourse_relations or ():
        parts, sentence = relation.connective_parts or (), relation.arg2.sent
        spans = [relation.arg1, relation.arg2, *parts]
        if not parts or parts[0].start != sentence.start:
            continue
        if all(sentence.start <= span.start and span.end <= sentence.end for span in spans):
            alone = _sentences(doc.vocab, tuple(token.text for token in sentence))
            arg1, arg2, *parts = (
                alone[span.start - sentence.start : span.end - sentence.start] for span in spans
            )
            fields = {"kind": relation.kind, "sense": relation.sense, "connective_parts": parts}
            alone._.discourse_relations = [DiscourseRelation(arg1=arg1, arg2=arg2, **fields)]
            yield alone


def mine(texts: Iterable[Sequence[Sentence]], held_out: set[str]) -> list[MinedPair]:
    """Each pair once. `held_out` has the letters of the sentences to leave alone."""
    pairs = (
        pair
        for text in texts
        for before, sentence in pairwise([(), *text])
        if held_out.isdisjoint(map(_letters, filter(None, [before, sentence])))
        for pair in _find_pairs(before, sentence)
    )
    return list(dict.fromkeys(pairs))


def _find_pairs(before: Sentence, sentence: Sentence) -> Iterator[MinedPair]:
    lower = tuple(word.lower() for word in sentence)
    for start in range(len(sentence)):
        senses = _INNER if start else _OPENING
        end = next((i for i in range(start + 4, start, -1) if lower[start:i] in senses), None)
        if end is None:
            continue
        sense = senses[lower[start:end]]
        end += lower[end : end + 1] == (",",)
        cut = start + (lower[start] == ",")
        first, second = sentence[:cut] or before, sentence[end:]
        if len(first) not in _LENGTHS or len(second) not in _LENGTHS:
            continue
        if _SUBJECT.fullmatch(lower[end]) if start else not _OTHER_USE.fullmatch(lower[end]):
            yield MinedPair(first, sentence[cut:end], second, sense, inner=start > 0)


def _sentences(vocab: Vocab, *sentences: Sentence) -> Doc:
    words = [word for sentence in sentences for word in sentence]
    return Doc(vocab, words=words, sent_starts=[not i for s in sentences for i in range(len(s))])


def _letters(sentence: Sentence) -> str:
    return "".join(filter(str.isalnum, "".join(sentence))).lower()
