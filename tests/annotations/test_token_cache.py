import weakref

from spacy_arglink import Event
from spacy_arglink.text.words import Words


def test_words_follow_new_tokens_and_sentences(blank):
    doc = blank("Rebels took New Varn. They left")
    assert Words(doc).texts is Words(doc).texts
    assert Words(doc).sentences() == [(0, 5), (5, 7)]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert Words(doc).texts[2] == "New Varn" and Words(doc).sentences() == [(0, 4), (4, 6)]
    doc[2].is_sent_start = True
    assert Words(doc).sentences() == [(0, 2), (2, 6)]


def test_the_cache_neither_keeps_a_doc_nor_is_stored_with_it(blank):
    doc = blank("Rebels took Varn")
    before = doc.to_bytes()
    Words(doc)
    assert doc.to_bytes() == before
    doc._.events = [Event(trigger=doc[1:2], type="attack")]
    assert doc._.events
    alive = weakref.ref(doc)
    del doc
    assert alive() is None
