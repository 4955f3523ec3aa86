"""Comparing today's results with the released ones, which they may extend."""

import csv
import json
from contextlib import suppress
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_arglink import to_dict


def assert_extends(actual, released, *, ordered=True, place="result"):
    """The released keys come first, with the same values. Only a `version` may rise."""
    if isinstance(released, dict):
        assert isinstance(actual, dict), place
        if ordered:
            assert list(actual)[: len(released)] == list(released), place
        for key, value in released.items():
            assert key in actual, f"{place}.{key}"
            if key == "version":
                assert actual[key] >= value, place
            else:
                assert_extends(actual[key], value, ordered=ordered, place=f"{place}.{key}")
    elif isinstance(released, list):
        assert isinstance(actual, list) and len(actual) == len(released), place
        for i, (item, value) in enumerate(zip(actual, released, strict=True)):
            assert_extends(item, value, ordered=ordered, place=f"{place}[{i}]")
    elif isinstance(released, float):
        assert actual == pytest.approx(released, abs=1e-3), place
    else:
        assert actual == released, place


def read_json(path):
    return json.loads(Path(path).read_bytes())


def read_docs(path):
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


def read_records(path):
    """The documents of JSON Lines or a DocBin, or the rows of a table."""
    path = Path(path)
    if path.suffix == ".spacy":
        return [to_dict(doc) for doc in read_docs(path)]
    if path.suffix not in (".csv", ".tsv"):
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    with path.open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\N{BYTE ORDER MARK}"
        rows = list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))
    for row in rows:
        for column in ("event_score", "score", "kind_score"):
            with suppress(ValueError):
                row[column] = float(row[column])
    return rows


def assert_predicts(nlp, path):
    """The pipeline gives the results that the release wrote to `path`."""
    released = read_records(path)
    docs = nlp.pipe(record["text"] for record in released)
    results = [
        to_dict(doc, id=record["id"], meta=record["meta"])
        for doc, record in zip(docs, released, strict=True)
    ]
    assert_extends(results, released)
