"""`arglink extract` with `--table`, Parquet and dates."""

import csv
import json
import os
import sys
from functools import cache
from pathlib import Path

import pytest
import spacy
from pyarrow import BufferReader, parquet
from spacy.language import Language

from spacy_arglink import Argument, Event, Incident, to_dict, to_rows
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.pretrained import loader
from spacy_arglink.runner import batches
from spacy_arglink.runner.progress import ProgressFile

from ..support import HEADS, fact_gold

GOLD = fact_gold(spacy.blank("en").vocab)
DATED = [{"id": 7, "text": doc.text, "day": doc._.reference_date} for doc in GOLD]


@Language.component("known_facts", assigns=["doc._.events", "doc._.incidents"])
def known_facts(doc):
    """Gold for the fixtures' texts, so that the tables do not depend on a tiny model's luck."""
    for gold in GOLD:
        if gold.text == doc.text:
            doc._.events, groups = gold._.events, to_dict(gold)["incidents"]
            mentions = [[doc._.events[i] for i in group["events"]] for group in groups]
            doc._.incidents = [Incident(events=events) for events in mentions]
    if doc.text.startswith("="):
        arguments = [Argument(role="odd", span=doc[:1])]
        doc._.events, doc._.incidents = [Event(trigger=doc[:], type="t", arguments=arguments)], []
    return doc


@cache
def with_facts(model, size):
    nlp = spacy.load(model, disable=["predicate_roles"])
    nlp.add_pipe("known_facts")
    return nlp


@pytest.fixture
def extract(arglink, saved, monkeypatch):
    monkeypatch.setattr(loader, "load_model", with_facts)
    monkeypatch.setattr(batches, "BATCH_DOCS", 1)
    write_lines("in.jsonl", DATED)
    return lambda *arguments, **options: arglink("extract", "-m", saved, *arguments, **options)


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def read_table(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if name.endswith("tsv") else ","))


def reference_dates(out):
    return [json.loads(line)["reference_date"] for line in out.splitlines()]


@pytest.mark.parametrize("table", ["incidents", "events", "arguments", "relations", None])
def test_each_format_holds_the_same_table(extract, table, monkeypatch):
    monkeypatch.setattr("spacy_arglink.runner.parquet.GROUP_ROWS", 2)
    options = ["--date-field", "day", *(["--table", table] if table else [])]
    for name in ("o.csv", "o.tsv", "o.parquet"):
        assert extract("in.jsonl", *options, "-o", name) == (0, "", "")
    typed = parquet.read_table("o.parquet").to_pylist()
    printed = [{key: "" if v is None else str(v) for key, v in row.items()} for row in typed]
    assert read_table("o.csv") == read_table("o.tsv") == printed
    assert (typed[-1]["id"], typed[-1]["meta"]) == ("7", '{"day": "2021-06-01"}')
    assert sorted(os.listdir()) == ["in.jsonl", "o.csv", "o.parquet", "o.tsv"]
    if table is None:
        assert {row["row"] for row in typed} == {"argument", "event", "relation"}
        assert (typed[2]["incident"], typed[2]["sentence"]) == (0, "The assault was brief.")
    elif table != "relations":
        for row, expected in zip(typed, to_rows(GOLD, table), strict=True):
            assert (expected | {"id": "7"}).items() <= row.items()


def test_the_columns_follow_from_the_pipeline_and_not_from_the_text(extract, saved, monkeypatch):
    head = with_facts(str(saved), None).get_pipe("event_trigger")
    glossary = {"types": {"life.die.n/a": ["Fatality", "Someone dies."]}}
    monkeypatch.setitem(head.learnt, "glossary", glossary)
    code, out, err = extract("-", "--table", "incidents", stdin=GOLD[0].text.encode())
    header, *rows = csv.reader(out.splitlines())
    assert (code, [row[3] for row in rows]) == (0, ["Attack", "Fatality"])
    assert header[header.index("attributes") + 1 : -1 : 2] == list(head.ontology.roles)
    assert "1 document(s) have no --date-field or --date" in err
    assert extract("-", "--table", "incidents", "-o", "o.parquet")[0] == 0
    empty = parquet.read_table("o.parquet")
    assert (empty.column_names, empty.num_rows) == (header, 0)


def test_a_formula_stays_text_and_an_unforeseen_role_is_kept(extract):
    with pytest.warns(UserWarning, match="role 'odd' is not in the pipeline's ontology"):
        extract("-", "--table", "incidents", "-o", "o.csv", stdin=b"=cmd")
    (row,) = read_table("o.csv")
    assert (row["sentence"], row["participants"]) == ("'=cmd", "Odd: =")


def test_parquet_goes_through_a_pipe(extract):
    if os.name != "posix":
        pytest.skip("needs /dev/fd")
    source, sink = os.pipe()
    Path("o.parquet").symlink_to(f"/dev/fd/{sink}")
    assert extract("in.jsonl", "--table", "events", "-o", "o.parquet")[0] == 0
    os.close(sink)
    with open(source, "rb") as file:
        assert parquet.read_table(BufferReader(file.read())).num_rows == 6


def test_a_failed_run_spares_an_older_parquet_file(extract, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    Path("o.parquet").write_text("Older.")
    monkeypatch.setattr(parquet.ParquetWriter, "write_table", fail)
    assert extract("in.jsonl", "-o", "o.parquet")[0] == 1
    assert sorted(os.listdir()) == ["in.jsonl", "o.parquet"]
    assert Path("o.parquet").read_text() == "Older."


def test_a_resumed_table_keeps_its_numbers_and_counts(extract, monkeypatch):
    write_lines("in.jsonl", [{**DATED[0], "day": ""}, *DATED])
    arguments = ["in.jsonl", "--table", "incidents", "--date-field", "day", "-o"]
    extract(*arguments, "whole.csv")
    add = ProgressFile.add
    with monkeypatch.context() as patch:
        patch.setattr(ProgressFile, "add", lambda *given: (add(*given), sys.exit(9)))
        assert extract(*arguments, "o.csv")[0] == 9
    for option, value in (("--table", "events"), ("--date-order", "dmy"), ("--date-field", "id")):
        assert f"since {option} was" in extract(*arguments, "o.csv", "--resume", option, value)[2]
    code, _, err = extract(*arguments, "o.csv", "--resume")
    assert (code, "going on after 1" in err, "1 document(s) have nothing" in err) == (0, True, True)
    assert Path("o.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--table", "people"], "--table must be one of events, arguments, relations, incidents"),
        (["--table", "events", "-o", "o.html"], "end the name in .csv, .tsv or .parquet"),
        (["-o", "o.parquet.gz"], "compressed already"),
        (["-o", "o.parquet", "--resume"], "--resume needs --output with a JSON Lines, .csv"),
        (["--date", "03/04/2021"], "--date: '03/04/2021' is ambiguous"),
        (["--date", ""], "--date: '' is not a date"),
        (["--date", "2021-03-07", "--date-field", "day"], "one date for all"),
    ],
)
def test_bad_options_are_refused_before_the_pipeline_loads(arglink, arguments, cause):
    code, _, err = arglink("extract", "-", "-m", "absent", *arguments)
    assert (code, cause in err, os.listdir()) == (1, True, []), err


def test_parquet_without_pyarrow(arglink, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "spacy_arglink.runner.parquet", raising=False)
    code, _, err = arglink("extract", "-", "-m", "absent", "-o", "o.parquet")
    assert (code, "spacy-arglink[parquet]" in err) == (1, True)


def test_a_table_whose_component_would_not_run(arglink, saved, monkeypatch):
    nlp = spacy.load(saved, exclude=["event_links", "predicate_roles"])
    monkeypatch.setattr(loader, "load_model", lambda *_: nlp)
    code, out, err = arglink("extract", "-", "--table", "incidents")
    assert (code, out, "incidents needs the component event_links" in err) == (1, "", True)
    code, out, err = arglink("extract", "-", "--table", "events", "--no-events")
    assert (code, out, "an option leaves it out" in err) == (1, "", True)
    assert set(HEADS) & set(nlp.pipe_names) == {"discourse_rel", "clause_rel"}


def test_a_column_of_dates(extract):
    Path("a.csv").write_text("text;Published\nA.;7 March 2021\nB.;\nC.;03/04/2021\nD.;May 2021")
    code, out, err = extract("a.csv", "--date-field", "published")
    assert (code, reference_dates(out)) == (1, ["2021-03-07", None])
    assert "a.csv, line 4, Published: '03/04/2021' is ambiguous" in err
    assert "a.csv, line 5, Published: 'May 2021' lacks" in err
    assert "1 document(s) have nothing under 'published'" in err
    out = extract("a.csv", "--date-field", "published", "--date-order", "dmy")[1]
    assert reference_dates(out) == ["2021-03-07", None, "2021-04-03"]
    assert "header with 'text', 'day'" in extract("a.csv", "--date-field", "day")[2]


def test_a_field_that_records_lack(extract):
    write_lines("a.jsonl", [{"text": "A."}, {"text": "B.", "day": 20210307}])
    code, out, err = extract("a.jsonl", "--date-field", "day")
    assert (code, reference_dates(out)) == (0, [None, "2021-03-07"])
    assert "a.jsonl, line 1 has no field 'day' for --date-field, only: text." in err
    code, _, err = extract("a.jsonl", "--date-field", "dya")
    assert (code, "no record has a field called 'dya'" in err) == (1, True)
    assert "Use --date" in extract("a.jsonl", "--date-field", "day", "--input-format", "text")[2]


def test_our_own_files_keep_their_dates_unless_an_option_gives_others(extract):
    write_lines("own.jsonl", [to_dict(GOLD[0], meta={"seen": "2022-01-02"})])
    extract("own.jsonl", "-o", "own.spacy")
    for name in ("own.jsonl", "own.spacy"):
        assert reference_dates(extract(name)[1]) == ["2021-03-07"]
        assert reference_dates(extract(name, "--date-field", "seen")[1]) == ["2022-01-02"]
    out = extract("own.jsonl", "own.spacy", "-", "--date", "1 May 2020", stdin=b"A.")[1]
    assert reference_dates(out) == ["2020-05-01"] * 3


def test_stored_incidents_are_no_result(arglink, saved):
    write_docs(GOLD[:1], Path("gold.spacy"))
    out = arglink("extract", "gold.spacy", "-m", saved, "--no-events")[1]
    assert json.loads(out)["incidents"] is None
