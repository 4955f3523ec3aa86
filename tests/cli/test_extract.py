import csv
import json
import sys

import pytest
import spacy
from spacy.vocab import Vocab

from spacy_arglink import to_dict
from spacy_arglink.io.docbin import read_docs, write_docs

from ..support import TEXT, close_to, event_gold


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
        (b"Caf\xc3\xa9.\nCaf\x81", "line 2: a NUL or undecodable byte"),
        (b"a\0b", "line 1: a NUL"),
        (b"a " * 600_000, "limit"),
    ],
    ids=["damaged", "binary", "huge"],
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
        (["kept.txt", "-o", "out.xlsx"], "end the name in .jsonl"),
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


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.jsonl", '{"Key": "k1", "BODY": "Café, two.", "year": "1999"}\r\n\r\n', "utf-8-sig"),
        ("a.json", '[\n {"key": "k1",\n "body": "Café, two.", "year": "1999"}]', "utf-16"),
        ("a.csv", 'key,body,year\nk1,"Café, two.",1999\n', "utf-8"),
        ("a.csv", "Notes\r\n\r\nKEY;Body;year\r\n;;\r\nk1;Café, two.;1999\r\n", "cp1252"),
        ("a.csv", 'Body\nKey,body\n\nkey,body,year\nk1,"Café, two.",1999\n', "utf-8"),
        ("a.txt", "key\tbody\tyear\nk1\tCafé, two.\t1999\n", "utf-16"),
        ("-", 'key,body,year\nk1,"Café, two.",1999\n', "utf-8"),
    ],
)
def test_records_as_people_save_them(arglink, saved, tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(data := content.encode(encoding))
    options = ["--text-field", "body", "--id-field", "key", "-m", saved]
    code, out, _ = arglink("extract", name, *options, stdin=data)
    (found,) = records(out)
    assert (code, found["id"], found["text"]) == (0, "k1", "Café, two.")
    assert found["meta"] == {"year": "1999"}


@pytest.mark.parametrize(
    ("name", "content", "causes"),
    [
        (
            "a.jsonl",
            '{"text": "One."}\n{"text": \n{"text": 5}\n{"body": "x"}\n[]\n{"text": "Two."}',
            ["line 2: not JSON", "line 3: record.text", "line 4: no field", "line 5: record"],
        ),
        (
            "a.csv",
            'n,text\n1,One.\n2,a,b\n3,"a"b\n4\n5,Two.',
            ["line 3: 3", "line 4: a quot", "line 5: 1"],
        ),
    ],
)
def test_bad_records_are_named_and_passed(arglink, saved, tmp_path, name, content, causes):
    (tmp_path / name).write_text(content)
    code, out, err = arglink("extract", name, "-m", saved)
    assert (code, [record["text"] for record in records(out)]) == (1, ["One.", "Two."])
    assert records(out)[1]["id"] == f"{name}, line 6"
    assert all(f"{name}, {cause}" in err for cause in causes), err


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "Text\n\nid,text\n1,One.\n2,a,b", ["One."]),
        ("a.csv", "id,type,body\n1,image,a\n2,text,b\n3,text,c", []),
        ("a.csv", 'id,text\n1,"Open.\n2,Two.\n3,Three.', ["Two.", "Three."]),
        ("a.csv", "id,text,desk\n1,A hard\nwrap,x\n2,Two.,y", ["Two."]),
        ("a.jsonl", '[1]\n{"text": "Two."}', ["Two."]),
        ("a.json", '[{"text": "\\ud83d"},\n{"text": "Two."}]', ["Two."]),
    ],
)
def test_a_fault_costs_only_its_own_record(arglink, saved, tmp_path, name, content, texts):
    (tmp_path / name).write_text(content)
    code, out, _ = arglink("extract", name, "-m", saved)
    assert (code, [record["text"] for record in records(out)]) == (1, texts)


def test_stored_gold_is_no_result(arglink, saved, blank, tmp_path):
    write_docs(event_gold(blank.vocab)[:1], tmp_path / "gold.spacy")
    _, out, _ = arglink("extract", "gold.spacy", "-m", saved, "--no-events")
    assert records(out)[0]["events"] is None


def test_its_own_output_as_input(arglink, saved, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": 7, "text": TEXT, "year": 1999}))
    arglink("extract", "a.jsonl", "-m", saved, "-o", "b.jsonl")
    again = records(arglink("extract", "b.jsonl", "-m", saved)[1])
    assert again == close_to(records((tmp_path / "b.jsonl").read_text()))


def test_docbins_keep_their_given_triggers(arglink, saved, blank, tmp_path):
    docs = [blank(TEXT) for _ in range(3)]
    for doc, label in zip(docs, ["life.die.n/a", "dance"], strict=False):
        doc.spans["triggers"] = [doc.char_span(4, 9, label)]
    docs[2]._.triggers_partial = True
    write_docs(docs, tmp_path / "in.spacy")
    code, _, err = arglink("extract", "in.spacy", "-m", saved, "-o", "out.spacy")
    given, free = read_docs(tmp_path / "out.spacy", blank.vocab)
    assert (code, "in.spacy, document 2: Unknown event type 'dance'" in err) == (1, True)
    assert [doc._.events[0].trigger.text for doc in (given, free)] == ["night", "attacked"]
    assert not free._.triggers_partial


def test_a_table_and_a_page(arglink, saved, trained, tmp_path):
    (tmp_path / "=a.txt").write_text(TEXT)
    for name in ("out.csv", "out.html"):
        assert arglink("extract", "=a.txt", "-m", saved, "-o", name)[0] == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    doc = trained(TEXT)
    (event,), relations = doc._.events, doc._.discourse_relations + doc._.clause_relations
    kinds = [row["row"] for row in rows if not row["row"].startswith("predicate")]
    assert kinds == ["argument"] * len(event.arguments) + ["relation"] * len(relations)
    assert (rows[0]["id"], rows[0]["trigger"]) == ("'=a.txt", "attacked")
    assert TEXT[int(rows[0]["argument_start"]) : int(rows[0]["argument_end"])] == "Raiders"
    assert 'data-label="attacker"' in (tmp_path / "out.html").read_text("utf-8")


def test_flags(arglink, saved, monkeypatch):
    def run(*flags):
        return records(arglink("extract", "-", "-m", saved, *flags, stdin=TEXT.encode())[1])[0]

    without_events = run("--no-events")
    assert (without_events["events"], len(without_events["discourse_relations"])) == (None, 2)
    strict = run("--no-discourse", "--argument-threshold", 1)
    assert (strict["discourse_relations"], strict["events"][0]["arguments"]) == (None, [])
    assert len(run("--trigger-threshold", 0)["events"]) > 3

    def as_shipped(model, size):
        return spacy.load(model, disable=["predicate_roles"])

    monkeypatch.setattr("spacy_arglink.pretrained.loader.load_model", as_shipped)
    for flags in (["--no-discourse"], ["--trigger-threshold", 0.5]):
        code, _, err = arglink("extract", "-", "-m", saved, "--no-events", *flags)
        assert (code, "run" in err) == (1, True)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal(arglink, saved, monkeypatch, capsys, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    _, _, err = arglink("extract", "-", "-m", saved, "-o", "out.jsonl", stdin=b"One.")
    assert ("1/1" in err) == terminal


def test_a_docbins_own_annotations_pass_through_many_batches(arglink, saved, blank, tmp_path):
    docs = [blank(f"Zorb{number} came.") for number in range(40)]
    for doc in docs:
        doc[1].lemma_ = "come"
        doc[1].set_morph("Tense=Past")
        doc.ents = [doc.char_span(0, len(doc[0]), "ALIEN")]
    write_docs(docs, tmp_path / "in.spacy")
    assert arglink("extract", "in.spacy", "-m", saved, "-o", "out.spacy")[0] == 0
    assert [
        (doc.text, doc[1].lemma_, str(doc[1].morph), doc.ents[0].label_)
        for doc in read_docs(tmp_path / "out.spacy", Vocab())
    ] == [(doc.text, "come", "Tense=Past", "ALIEN") for doc in docs]


def test_a_given_encoding(arglink, saved, tmp_path):
    (tmp_path / "a.csv").write_bytes(data := "s1,s2,label\nWałęsa won.,So.,x".encode("cp1250"))
    options = ["--text-field", "s1", "--encoding", "cp1250", "-m", saved]
    out = arglink("extract", "a.csv", "-", *options, stdin=data)[1]
    assert [record["text"] for record in records(out)] == ["Wałęsa won."] * 2
    assert arglink("convert", "a.csv", "a.spacy", "--encoding", "cp1250")[0] == 0
    assert read_docs(tmp_path / "a.spacy", Vocab())[0].text == "Wałęsa won. So."
