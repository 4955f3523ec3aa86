from functools import partial

import spacy

from spacy_arglink.runner.extractor import Extractor
from spacy_arglink.runner.inputs import InputRecord
from spacy_arglink.runner.output_formats import JSONL
from spacy_arglink.runner.workers import thread_share

from ..support import TEXT


def test_new_words_are_forgotten_after_their_batch(saved):
    extractor = Extractor(partial(spacy.load, saved), JSONL.piece)
    before = extractor([InputRecord("a", TEXT)])
    size = len(extractor.nlp.vocab.strings)
    (result,) = extractor([InputRecord("b", "Zorblat met Quuxington.")])
    assert (b"Zorblat" in result.piece, len(extractor.nlp.vocab.strings)) == (True, size)
    assert extractor([InputRecord("a", TEXT)]) == before


def test_threads_are_split():
    assert [thread_share(8, number, 3) for number in range(3)] == [3, 3, 2]
    assert [thread_share(2, number, 3) for number in range(3)] == [1, 1, 1]
