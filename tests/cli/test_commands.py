import json
from dataclasses import replace

import pytest

from spacy_arglink.io.docbin import write_docs

from ..support import close_to, discourse_gold, event_gold


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_evaluate(arglink, saved, blank, tmp_path):
    write_docs(event_gold(blank.vocab) + discourse_gold(blank.vocab), tmp_path / "gold.spacy")

    def scores(*options):
        return json.loads(arglink("evaluate", saved, "gold.spacy", "--json", *options)[1])

    both = scores("--given", "spans", "--given", "nothing")
    assert both == close_to({"spans": scores("--given", "spans"), "nothing": scores()})
    assert (both["spans"]["link_f"], both["spans"]["implicit_acc_2"]) == pytest.approx((1, 1))
    assert both["nothing"]["trigger_r"] == pytest.approx(1)
    assert both["nothing"]["pair_coverage"] == 7 / 8


def test_evaluate_reads_its_own_predictions_as_gold(arglink, saved, blank, tmp_path):
    write_docs(event_gold(blank.vocab), tmp_path / "gold.spacy")
    arglink("evaluate", saved, "gold.spacy", "--join", 4, "--predictions", "ours.jsonl")
    assert len(records((tmp_path / "ours.jsonl").read_text())) == 2
    code, out, _ = arglink("evaluate", saved, "ours.jsonl")
    (row,) = [line for line in out.splitlines() if "triggers: span, role and type" in line]
    assert (code, row.split()[-3:]) == (0, ["100.0"] * 3)


def test_evaluate_writes_a_page_of_errors(arglink, saved, blank, tmp_path):
    right, wrong = event_gold(blank.vocab)[:2]
    wrong._.events = [replace(wrong._.events[0], arguments=[])]
    write_docs([right, wrong], tmp_path / "gold.spacy")
    code, out, _ = arglink("evaluate", saved, "gold.spacy", "--errors", "errors.html")
    page = (tmp_path / "errors.html").read_text("utf-8")
    assert (code, "Triggers: span" in out) == (0, True)
    assert "Errors in 1 of 2 documents" in page and "Spurious argument" in page


def test_labels(arglink, saved):
    _, out, _ = arglink("labels", saved)
    assert "  life.die.n/a: place, victim\n" in out
    assert "  Contingency.Cause.Reason\n" in out
