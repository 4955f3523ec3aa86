from dataclasses import replace

import numpy
import pytest
import spacy

from spacy_arglink.pipe import calibration
from spacy_arglink.pipe.calibration_error import calibration_error
from spacy_arglink.training.calibration import calibrate

from ..support import TEXT, assert_same, discourse_gold, event_gold, examples


def test_the_error_weighs_each_bin_by_its_size():
    judged = [(0.9, True), (1.0, False), (0.95, True), (0.25, False), (None, True)]
    assert calibration_error(judged) == pytest.approx((abs(2.85 - 2) + 0.25) / 4)
    assert calibration_error([(None, True)]) is None


def test_a_known_distortion_is_undone():
    rng = numpy.random.default_rng(0)
    logits = rng.normal(0, 3, 20_000)
    right = rng.random(len(logits)) < 1 / (1 + numpy.exp(1 - 0.5 * logits))
    judged = list(zip(1 / (1 + numpy.exp(-logits)), right.tolist(), strict=True))
    assert calibration.fit_platt(judged) == pytest.approx([0.5, -1], abs=0.05)

    true = rng.dirichlet([1] * 4, 10_000)
    gold = rng.multinomial(1, true).astype(bool)
    sharp = true**2 / (true**2).sum(1, keepdims=True)
    choices = [
        calibration.Choice(row.tolist(), int(row.argmax()), bool(right[row.argmax()]))
        for row, right in zip(sharp, gold, strict=True)
    ]
    assert calibration.fit_temperature(choices) == pytest.approx(0.5, abs=0.05)


def test_the_fit_stays_finite_where_all_is_right():
    assert all(abs(value) < 20 for value in calibration.fit_platt([(0.8, True)] * 10))


def scores(doc):
    return doc._.events[0].arguments[0].score, doc._.discourse_relations[0].sense_scores(1)


def test_it_is_saved_and_lapses_with_more_training(saved, tmp_path, monkeypatch, capsys):
    nlp = spacy.load(saved, exclude=["clause_rel"])  # which would replace the relation
    before = nlp(TEXT)
    gold = event_gold(nlp.vocab) + discourse_gold(nlp.vocab)
    for doc in gold:  # gold that the pipeline often misses
        doc._.events = [replace(e, arguments=e.arguments[:1]) for e in doc._.events or ()] or None
        doc._.discourse_relations = [
            replace(r, sense="Temporal", gold_senses=None) if r.sense else r
            for r in doc._.discourse_relations or ()
        ] or None
    calibrate(nlp, gold)  # too little data
    assert "arg_linker is not calibrated" in capsys.readouterr().out
    assert_same(nlp(TEXT), before)

    monkeypatch.setattr(calibration, "LEAST", 3)
    calibrate(nlp, gold)
    after = nlp(TEXT)
    assert all(a != b for a, b in zip(scores(after), scores(before), strict=True))
    assert (
        nlp.get_pipe("arg_linker").threshold == spacy.load(saved).get_pipe("arg_linker").threshold
    )
    nlp.to_disk(tmp_path)
    assert scores(spacy.load(tmp_path)(TEXT)) == scores(after)

    nlp.update(examples(gold), sgd=False)
    assert scores(nlp(TEXT)) == scores(before)
