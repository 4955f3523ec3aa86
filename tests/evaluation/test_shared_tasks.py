import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.evaluation.shared_tasks import score_conll16, score_disrpt
from spacy_arglink.evaluation.tables import shared_task_tables

from ..corpora import samples


def predicted(record, sense, **changes):
    tokens = {
        key: {"TokenList": [token[2] for token in record[key]["TokenList"]]}
        for key in ("Arg1", "Arg2")
    }
    return record | tokens | {"Sense": [sense]} | changes


@pytest.fixture
def score(tmp_path):
    return lambda gold, ours: score_conll16(
        samples.write_records(tmp_path / "gold.json", gold),
        samples.write_records(tmp_path / "output.json", ours),
    )


def test_conll16(score):
    cause, entity = gold = samples.conll16_records()
    ours = [
        predicted(cause, "Expansion.Conjunction"),
        predicted(entity, "EntRel", Arg1={"TokenList": [0, 1]}),
        predicted(entity, "EntRel", DocID="other", Type="Explicit"),
    ]
    scores = score(gold, ours)
    figures = [scores[key] for key in ("precision", "recall", "f1", "accuracy")]
    assert figures == pytest.approx([1 / 3, 0.5, 0.4, 0.5])
    assert scores["confusion"]["EntRel"] == {"(none)": 1}
    assert (scores["non_explicit"]["f1"], scores["explicit"]["f1"]) == (0.5, 0)
    assert score(gold, [])["f1"] == 0


def test_conll16_predictions_count_once(score):
    _, entity = samples.conll16_records()
    twin = entity | {"Type": "AltLex", "Sense": ["Comparison.Contrast"]}
    ours = [predicted(twin, "Comparison.Contrast"), predicted(entity, "EntRel")]
    assert score([entity, twin], ours)["f1"] == 1
    assert score([entity], ours[1:] * 2)["precision"] == 0.5


def test_conll16_gold_outside_the_fifteen_senses_is_not_scored(score):
    cause, entity = samples.conll16_records()
    ours = [predicted(cause, "Comparison.Contrast"), predicted(entity, "EntRel")]
    scores = score([cause | {"Sense": ["Contingency.Cause"]}, entity], ours)
    assert (scores["f1"], scores["unscored"], *scores["notes"].values()) == (1, 1, 1)
    assert score([cause | {"Sense": ["Causation"]}, entity], ours)["f1"] == 0.5


def test_bad_conll16_predictions(score):
    cause, entity = gold = samples.conll16_records()
    with pytest.raises(ArglinkError, match="output.json, line 1: .*expected one sense"):
        score(gold, [cause])
    with pytest.raises(ArglinkError, match="none of its documents"):
        score(gold, [predicted(entity, "EntRel", DocID="other")])


def test_disrpt(tmp_path):
    gold, ours = samples.write_disrpt(tmp_path), samples.write_disrpt(tmp_path / "ours", 13)
    samples.edit(ours, "elaboration", "causal")
    scores = score_disrpt(gold, ours)
    assert [scores[key] for key in ("precision", "recall", "f1", "accuracy")] == [0.5] * 4
    assert scores["confusion"] == {"causal": {"causal": 1}, "elaboration": {"causal": 1}}
    header, first, second = ours.read_text().splitlines()
    for lines, message in (([first], "1 relations, but 2"), ([second, first], "line 2: the doc")):
        with pytest.raises(ArglinkError, match=message):
            score_disrpt(gold, samples.write(ours, "\n".join([header, *lines])))


def test_a_label_that_is_only_spelt_differently_gets_a_note(tmp_path):
    gold, predictions = (samples.write_disrpt(tmp_path / name) for name in "ab")
    samples.edit(predictions, "causal", "Causal")
    assert score_disrpt(gold, predictions)["notes"] == {
        "predicted labels 'Causal' counted as wrong: the gold writes 'causal'": 1
    }
    records = samples.conll16_records()
    gold = samples.write_records(tmp_path / "gold", records)
    predictions = samples.write_records(tmp_path / "out", [records[1] | {"Sense": ["entrel"]}])
    assert "the gold writes 'EntRel'" in str(score_conll16(gold, predictions)["notes"])


def test_conll16_connectives_and_arguments(score):
    cause, entity = samples.conll16_records()
    cause |= {"Type": "Explicit", "Connective": {"TokenList": [[0, 0, 7, 0, 0]]}}
    ours = [
        predicted(cause, "Comparison.Contrast", Connective={"TokenList": [7]}),
        predicted(entity, "EntRel", Arg1={"TokenList": [0, 1]}),
    ]
    scores = score([cause, entity], ours)
    names = ("connective", "arg1", "arg2", "arguments")
    assert [scores[name]["f1"] for name in names] == [1, 0.5, 1, 0.5]
    assert (scores["f1"], scores["explicit"]["arguments"]["f1"]) == (0, 1)
    assert "Explicit: both arguments" in shared_task_tables(scores)


def test_disrpt_connectives(tmp_path):
    gold, ours = (samples.write_disrpt(tmp_path / name).with_suffix(".conllu") for name in "ab")
    with pytest.raises(ArglinkError, match="no token has Conn=B-conn"):
        score_disrpt(gold, ours)
    samples.tag(gold, they="Conn=B-conn", said="Conn=I-conn", by="Conn=B-conn")
    samples.tag(ours, they="Seg=B-Conn", said="Seg=B-Conn", by="Seg=B-Conn")
    scores = score_disrpt(gold, ours)
    assert (scores["precision"], scores["recall"]) == pytest.approx((1 / 3, 1 / 2))
    assert "Connectives" in shared_task_tables(scores)
    samples.edit(ours, "weir", "dam")
    with pytest.raises(ArglinkError, match="token 17 is 'dam', but 'weir'"):
        score_disrpt(gold, ours)
