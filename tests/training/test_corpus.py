import json
import random
from collections import Counter

import pytest
from spacy.tokens import Doc

from spacy_arglink import ArglinkError
from spacy_arglink.evaluation.gold import make_example
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.io.jsonl import source_of
from spacy_arglink.recipes.corrections import add_triggers
from spacy_arglink.training import passages
from spacy_arglink.training.corpus import create_corpus, reading_once

from ..support import HEADS, all_gold, discourse_gold, event_gold, fit, links, tiny_pipeline


def all_links(docs):
    return sorted((event.type, links(event)) for doc in docs for event in doc._.events or ())


def all_relations(docs):
    return {(r.arg1.text, r.arg2.text, r.kind) for doc in docs for r in doc._.discourse_relations}


def test_what_each_setting_gives(blank):
    gold = event_gold(blank.vocab)[2]
    nothing, triggers, spans = (
        make_example(gold, given).predicted for given in ("nothing", "triggers", "spans")
    )
    assert "triggers" not in nothing.spans and not nothing.has_annotation("SENT_START")
    assert [span.text for span in triggers.spans["triggers"]] == ["bought"]
    assert "candidates" not in triggers.spans
    candidates = [(span.text, span.label_) for span in spans.spans["candidates"]]
    assert candidates == [("Mira", ""), ("a boat", ""), ("Tomas", "")]
    assert spans._.events is None
    doc = make_example(gold, "untyped").predicted
    (untyped,) = doc.spans["triggers"]
    assert (untyped.text, untyped.label_) == ("bought", "")


def test_crops_move_the_trigger_and_keep_every_link(blank):
    docs = event_gold(blank.vocab)
    crops = [passages.crop(docs[0], [1, 1], random.Random(seed)) for seed in range(20)]
    assert {(crop._.events[0].trigger.start, len(list(crop.sents))) for crop in crops} == {
        (1, 1),
        (1, 2),
        (6, 2),
        (6, 3),
    }
    assert all_links(passages.crop(doc, [1], random.Random(0)) for doc in docs) == all_links(docs)


@pytest.mark.parametrize("max_words", [1, 12, 20])
def test_splitting_loses_no_relation(blank, max_words):
    docs = discourse_gold(blank.vocab)
    parts = [part for doc in docs for part in passages.split(doc, max_words)]
    assert len(parts) > len(docs)
    assert all_relations(parts) == all_relations(docs)


def test_splitting_leaves_no_event_without_its_arguments(blank):
    docs = event_gold(blank.vocab)
    parts = list(passages.split(Doc.from_docs(docs), 8))
    assert len(parts) > 5
    assert set(map(str, all_links(parts))) == set(map(str, all_links(docs)))


def test_joined_documents_without_sentences_get_them(blank):
    (doc,) = passages.join([blank("One. Two."), blank("Three. Four.")], lambda: 2)
    assert len(list(doc.sents)) == 4


def test_joining_keeps_kinds_of_gold_apart_and_is_repeatable(blank, tmp_path):
    docs = event_gold(blank.vocab) + discourse_gold(blank.vocab)
    write_docs(docs, tmp_path / "a.spacy")
    corpus = create_corpus(tmp_path / "a.spacy", join=4)
    joined = [example.reference for example in corpus(blank)]
    assert len(joined) < len(docs)
    assert all_links(joined) == all_links(docs)
    assert all((d._.events is None) != (d._.discourse_relations is None) for d in joined)
    assert all(doc._.triggers_partial for doc in joined if doc._.events)
    assert [example.text for example in corpus(blank)] == [doc.text for doc in joined]


def test_only_the_heads_that_a_corpus_names_learn_from_it_and_are_scored(encoder, tmp_path):
    nlp = fit(tiny_pipeline(encoder, ["event_trigger", "arg_linker"]), 0)
    write_docs(event_gold(nlp.vocab), tmp_path / "a.spacy")
    batch = list(create_corpus(tmp_path / "a.spacy", heads=["arg_linker"])(nlp))
    losses, scores = nlp.update(batch), nlp.evaluate(batch)
    assert losses["arg_linker"] > 0 == losses["event_trigger"]
    assert scores["link_f"] is not None and scores.get("trigger_id_r") is None
    with pytest.raises(ArglinkError, match=r"a.spacy: the pipeline has no 'linker'"):
        list(create_corpus(tmp_path / "a.spacy", heads=["linker"])(nlp))


def test_no_head_is_scored_on_a_corpus_that_leaves_it_out(trained, tmp_path):
    write_docs(all_gold(trained.vocab), tmp_path / "a.spacy")
    batch = list(create_corpus(tmp_path / "a.spacy", heads=[])(trained))
    for name in HEADS:
        assert trained.get_pipe(name).score(batch) == trained.get_pipe(name).score([]), name


def test_a_run_reads_a_corpus_once_and_the_next_reads_it_anew(blank, tmp_path):
    write_docs(docs := event_gold(blank.vocab), tmp_path / "a.spacy")
    with reading_once():
        assert len(list(create_corpus(tmp_path / "a.spacy")(blank))) == len(docs)
        write_docs(docs[:1], tmp_path / "a.spacy")
        assert len(list(create_corpus(tmp_path / "a.spacy")(blank))) == len(docs)
        assert len(list(create_corpus(tmp_path / "a.spacy", weight=2)(blank))) == 2
    assert len(list(create_corpus(tmp_path / "a.spacy")(blank))) == 1


def test_a_corpus_without_gold_is_an_error(blank, tmp_path):
    write_docs([blank("No gold.")], tmp_path / "a.spacy")
    with pytest.raises(ArglinkError, match="a.spacy: no document has"):
        list(create_corpus(tmp_path / "a.spacy")(blank))


def test_added_triggers_survive_splitting_and_stay_apart_in_joining(blank, tmp_path):
    marked, other = discourse_gold(blank.vocab)[0], discourse_gold(blank.vocab)[0]
    record = {"document": source_of(marked)["id"], "tokens": len(marked), "triggers": [[14, 15]]}
    (path := tmp_path / "triggers.jsonl").write_text(json.dumps(record))
    add_triggers([marked], path, Counter())
    parts = list(passages.split(marked, 8))
    assert {s.text for part in parts for s in part.spans["untyped_triggers"]} == {
        marked[14:16].text
    }
    assert len(list(passages.join([marked, other], lambda: 2))) == 2
    for change, cause in [
        ({"tokens": 3}, "is for 3 tokens"),
        ({"triggers": [[2, 999]]}, "outside"),
    ]:
        path.write_text(json.dumps(record | change))
        with pytest.raises(ArglinkError, match=f"triggers.jsonl.*1.*{cause}"):
            add_triggers([marked], path, Counter())


def test_untyped_triggers_alone_are_gold(blank, tmp_path):
    doc = blank("It fell.")
    doc.spans["untyped_triggers"] = [doc[1:2]]
    write_docs([doc], tmp_path / "a.spacy")
    (example,) = create_corpus(tmp_path / "a.spacy")(blank)
    assert [span.text for span in example.reference.spans["untyped_triggers"]] == ["fell"]
