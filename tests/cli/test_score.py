import json
from dataclasses import replace
from pathlib import Path

import pytest
from spacy.training import Example

from spacy_arglink import Argument, DiscourseRelation, Event, to_dict
from spacy_arglink.corpora.events.rams_predictions import to_prediction
from spacy_arglink.evaluation.tables import pipeline_tables
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.tasks.discourse_rel.scoring import score_labels
from spacy_arglink.training.passages import join

from ..support import CORPORA, close_to, discourse_gold, event_gold, examples

DEV = CORPORA / "rams/data/dev.jsonlines"
TRAIN = CORPORA / "rams/data/train.jsonlines"


def write(name, records):
    Path(name).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return name


def headline(out):
    return pytest.approx([json.loads(out)[key] for key in ("precision", "recall", "f1")])


def test_rams(arglink):
    marked = [[1, 1], [0, 0, "attacker", 0.9], [0, 0, "attacker", 0.8], [7, 7, "place"]]
    write("ours", [{"doc_key": "dev0", "predictions": [marked, [[10, 10], [8, 8, "x", 1]]]}])
    code, out, err = arglink("score", DEV, "ours", "--format", "rams", "--json")
    assert (code, headline(out)) == (0, [1 / 3, 1 / 5, 1 / 4])
    assert {key: row["count"] for key, row in json.loads(out)["link_per_distance"].items()} == {
        "0": 5,
        "1": 0,
    }
    assert "1 gold documents without a prediction" in err and "1 links not scored" in err
    rows = map(str.split, arglink("score", DEV, "ours", "--format", "rams")[1].splitlines())
    assert ["attacker", "1", "50.0", "100.0", "66.7"] in rows


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"doc_key": "other"}, "the gold has no document 'other'"),
        ({"doc_key": "dev1"}, "listed twice"),
        ({"predictions": None}, "predictions: expected a list"),
        ({"predictions": [[]]}, "expected a trigger"),
        ({"predictions": [[[0, 0, "place", 1]]]}, "expected a trigger"),
        ({"predictions": [[[1, 1], [0, 0]]]}, "expected an argument"),
        ({"predictions": [[[1, 1], [0, 12, "place", 1]]]}, "0-12 is no range in 12 tokens"),
    ],
)
def test_bad_rams_predictions(arglink, change, cause):
    good = {"doc_key": "dev1", "predictions": []}
    write("ours", [good, good | {"doc_key": "dev0"} | change])
    code, out, err = arglink("score", DEV, "ours", "--format", "rams")
    assert (code, out, "ours, line 2" in err, cause in err) == (1, "", True, True)


def test_rams_predictions_in_the_layout_of_the_gold(arglink):
    def scored(records):
        return arglink("score", DEV, write("ours", records), "--format", "rams", "--json")

    records = [json.loads(line) for line in Path(DEV).read_text("utf-8").splitlines()]
    assert headline(scored(records)[1]) == [1, 1, 1]
    trigger, argument, role = records[0]["gold_evt_links"][0]
    links = [[trigger, argument, role[11:]], [trigger, argument, "evt1arg2other"]]
    _, out, _ = scored([{"doc_key": "dev0", "gold_evt_links": links}])
    assert headline(out) == [1 / 2, 1 / 5, 2 / 7]
    assert "other" in json.loads(out)["link_per_role"]
    code, _, err = scored([records[0] | {"sentences": [["Other", "tokens"]]}])
    assert code == 1 and "2 tokens, but the gold has 12" in err


def test_a_label_that_is_only_spelt_differently_gets_a_note(arglink):
    write("ours", [{"doc_key": "dev0", "predictions": [[[1, 1], [0, 0, "Attacker"]]]}])
    _, out, err = arglink("score", DEV, "ours", "--format", "rams", "--json")
    assert headline(out) == [0, 0, 0]
    assert "1 predicted labels 'Attacker' counted as wrong: the gold writes 'attacker'" in err


def test_rams_predictions_keep_to_the_marked_triggers_and_the_gold_tokens(blank):
    gold = event_gold(blank.vocab)[4]
    doc, (event,) = gold.copy(), gold._.events
    at = [event.trigger.start] * 2
    doc._.events = [Event(trigger=doc[0:1], type="x")]
    assert to_prediction(doc, gold) == {"doc_key": "train4", "predictions": [[at]]}
    doc._.events = [replace(event, arguments=[Argument(role="r", span=doc[0:2], score=0.5)])]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert to_prediction(doc, gold)["predictions"] == [[at, [0, 1, "r", 0.5]]]


@pytest.mark.parametrize(("layout", "gold"), [("rams", TRAIN), ("jsonl", "gold.spacy")])
def test_score_agrees_with_evaluate(arglink, saved, blank, tmp_path, layout, gold):
    write_docs(event_gold(blank.vocab), tmp_path / "gold.spacy")
    options = ["--given", "triggers", "--predictions", "ours", "--predictions-format", layout]
    expected = json.loads(arglink("evaluate", saved, "gold.spacy", "--json", *options)[1])
    scores = json.loads(arglink("score", gold, "ours", "--format", layout, "--json")[1])
    assert scores["f1"] == expected["link_f"] > 0
    for key in ("link_per_role", "link_per_distance"):
        assert scores[key] == close_to(expected[key])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a", [], "needs --predictions"),
        ("a", ["--predictions", "ours", "--join", 2], "do not go with --join"),
        ("a", ["--predictions", "ours"], "document 2: an earlier one is named 'a'"),
        (None, ["--predictions", "ours"], "document 1: it has no id"),
    ],
)
def test_evaluate_refuses_rams_predictions_without_keys(arglink, saved, name, options, cause):
    write("gold.jsonl", [{"id": name, "text": "Calm.", "events": []}] * 2)
    code, _, err = arglink(
        "evaluate", saved, "gold.jsonl", "--predictions-format", "rams", *options
    )
    assert (code, cause in err, Path("ours").exists()) == (1, True, False)


def test_jsonl_matches_by_id(arglink, blank):
    gold = [to_dict(doc) | {"triggers_partial": False} for doc in event_gold(blank.vocab)]
    links = [len(record["events"][0]["arguments"]) for record in gold]
    _, out, _ = arglink("score", write("gold", gold), write("ours", gold[:0:-1]), "--json")
    scores = json.loads(out)
    assert [scores[key] for key in ("precision", "recall", "trigger_p", "trigger_r")] == close_to(
        [1.0, 1 - links[0] / sum(links), 1.0, 5 / 6]
    )


def test_jsonl_matches_by_order_without_ids(arglink, blank):
    gold = [to_dict(doc) | {"id": None} for doc in discourse_gold(blank.vocab)]
    _, out, _ = arglink("score", write("gold", gold), "gold", "--json")
    assert (headline(out), json.loads(out)["scored"]) == ([1, 1, 1], "relations")
    _, out, _ = arglink("score", "gold", "gold", "--level", 1)
    assert "Implicit sense" in out and " 1 Contingency  " in out


def test_jsonl_relations(arglink, blank):
    doc = blank("a b c d e f")

    def record(*labels):
        doc._.discourse_relations = [
            DiscourseRelation(arg1=doc[i : i + 1], arg2=doc[i + 1 : i + 2], **fields)
            for i, fields in enumerate(labels)
        ]
        return [to_dict(doc)]

    def implicit(sense, *others):
        return {"kind": "Implicit", "sense": sense, "gold_senses": others and [sense, *others]}

    entity, none = {"kind": "EntRel"}, {"kind": "NoRel"}
    write("gold", record(implicit("A.B", "C.D.E"), entity, implicit("A.B"), none))
    write("ours", record(implicit("C.D.F"), entity, implicit("A.C"), none, entity))
    assert headline(arglink("score", "gold", "ours", "--json")[1]) == [2 / 4, 2 / 3, 4 / 7]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ([{"id": "z"}], "ours, document 'z': the gold has no document"),
        ([{}, {}], "ours, document 'a': it is listed twice"),
        ([{"text": "Storm."}], "its text is not the gold's"),
        ([{"id": None}] * 2, "2 documents, and the gold has 1"),
        ([{"events": None}], "Nothing to score"),
        ([{"events": 3}], "ours, line 1"),
    ],
)
def test_bad_jsonl_predictions(arglink, changes, cause):
    gold = {"id": "a", "text": "Calm.", "events": []}
    write("ours", [gold | change for change in changes])
    code, _, err = arglink("score", write("gold", [gold]), "ours")
    assert (code, cause in err) == (1, True)


def test_conll16(arglink):
    def relation(at, sense):
        arguments = {"Arg1": {"TokenList": [at]}, "Arg2": {"TokenList": [at + 1]}}
        return {"DocID": "d", "Type": "Implicit", "Sense": [sense], **arguments}

    right = relation(0, "Comparison.Contrast")
    write("gold", [right, relation(2, "Expansion.Conjunction"), relation(4, "Temporal.Other")])
    command = ["score", "gold", write("ours", [right]), "--format", "conll16"]
    assert headline(arglink(*command, "--json")[1]) == [1, 1 / 2, 2 / 3]
    out = arglink(*command)[1]
    assert ["2", "Expansion.Conjunction", ".", ".", "1"] in map(str.split, out.splitlines())
    assert "not the task's: 1" in out


def test_disrpt(arglink):
    rows = "doc\tunit1_toks\tunit2_toks\tlabel\nd\t1\t2\tcausal\nd\t2\t3\t{}\n"
    Path("gold").write_text(rows.format("contrast"))
    Path("ours").write_text(rows.format("causal"))
    command = ["score", "gold", "ours", "--format", "disrpt"]
    assert headline(arglink(*command, "--json")[1]) == [1 / 2] * 3
    rows = map(str.split, arglink(*command)[1].splitlines())
    assert ["causal", "1", "50.0", "100.0", "66.7"] in rows


def test_the_tables_of_a_flat_label_set(blank):
    examples = [Example(doc, doc) for doc in discourse_gold(blank.vocab)]
    text = pipeline_tables(score_labels(examples), level=2)
    assert ["Relations", "100.0", "100.0"] in map(str.split, text.splitlines())
    assert "Gold \\ predicted" in text


def test_gold_with_several_relations_on_a_pair_is_right_against_itself(arglink, blank):
    doc = blank("a b")
    labels = [("Explicit", "A.B.C"), ("Implicit", "D.E.F"), ("Implicit", "A.B.G"), ("EntRel", None)]
    doc._.discourse_relations = [
        DiscourseRelation(arg1=doc[:1], arg2=doc[1:], kind=kind, sense=sense)
        for kind, sense in labels
    ]
    scores = json.loads(arglink("score", write("gold", [to_dict(doc)]), "gold", "--json")[1])
    assert [scores[key] for key in ("f1", "kind_acc", "sense_acc_1", "sense_acc_3")] == [1] * 4


@pytest.mark.parametrize("with_candidates", [0, 1])
def test_joined_documents_offer_all_their_spans(blank, with_candidates):
    docs = event_gold(blank.vocab)[:2]
    for doc in docs:
        doc.spans.pop("candidates", None)
    marked = docs[with_candidates]
    marked.spans["candidates"] = [argument.span for argument in marked._.events[0].arguments]
    (example,) = examples(join(docs, lambda: 2), "spans")
    wanted = {a.span.start for event in example.reference._.events for a in event.arguments}
    assert {span.start for span in example.predicted.spans["candidates"]} == wanted
