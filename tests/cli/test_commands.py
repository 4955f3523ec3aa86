import json

import pytest

from spacy_arglink import to_dict
from spacy_arglink.formats.docbin import write_docs

from ..support import TEXT, close_to, discourse_gold, event_gold


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_extract_reads_files_folders_and_standard_input(arglink, saved, trained, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "note.md").write_text(TEXT, encoding="utf-8-sig")
    (tmp_path / "in/a.txt").write_bytes("Café\r\nopens.".encode("utf-16"))
    (tmp_path / "in/deep/b.TXT").write_text("")
    (tmp_path / "in/photo.png").write_bytes(b"\x89PNG")
    code, out, err = arglink("extract", "note.md", "in", "-", "-m", saved, stdin=b"Piped.")
    assert code == 0
    assert [(record["id"], record["text"]) for record in records(out)] == [
        ("note.md", TEXT),
        ("in/a.txt", "Café\r\nopens."),
        ("in/deep/b.TXT", ""),
        ("-", "Piped."),
    ]
    assert records(out)[0] == close_to(to_dict(trained(TEXT), id="note.md"))
    assert "passed over 1 file" in err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Fine.\nCaf\xe9", "line 2: byte 0xe9"),
        (b"a\0b", "line 1: a NUL"),
        (b"a " * 600_000, "limit"),
    ],
    ids=["latin-1", "binary", "huge"],
)
def test_extract_reports_a_bad_file_and_goes_on(arglink, saved, tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    (tmp_path / "good.txt").write_text(TEXT)
    code, _, err = arglink("extract", "bad.txt", "good.txt", "-m", saved, "-o", "out.jsonl")
    assert (code, "bad.txt" in err, cause in err) == (1, True, True)
    assert [record["id"] for record in records((tmp_path / "out.jsonl").read_text())] == [
        "good.txt"
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt", "-o", "kept.txt"], "missing.txt: no such file"),
        (["bad.txt", "-o", "kept.txt"], "No input could be read"),
        (["kept.txt", "-o", "kept.txt"], "would be overwritten"),
        (["kept.txt", "-o", "out.csv"], "only JSON Lines"),
        (["bad.txt", "-o", "kept.txt", "-m", "no_such_model"], "no_such_model"),
    ],
)
def test_a_failed_extract_leaves_the_output_alone(arglink, saved, tmp_path, arguments, cause):
    (tmp_path / "kept.txt").write_text("Kept.")
    (tmp_path / "bad.txt").write_bytes(b"\0")
    code, _, err = arglink("extract", "-m", saved, *arguments)
    assert (code, cause in err) == (1, True)
    assert (tmp_path / "kept.txt").read_text() == "Kept."
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.txt", "kept.txt"]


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
    (row,) = [line for line in out.splitlines() if "role and type" in line]
    assert (code, row.split()[-3:]) == (0, ["100.0"] * 3)


def test_labels(arglink, saved):
    _, out, _ = arglink("labels", saved)
    assert "  life.die.n/a: place, victim\n" in out
    assert "  Contingency.Cause.Reason\n" in out
