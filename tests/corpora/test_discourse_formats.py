import re

import pytest

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.corpora import catalogue
from spacy_arglink.corpora.catalogue import detect_format
from spacy_arglink.corpora.reading import ReadRequest

from . import samples
from .samples import EXPECTED, TEXT, described, edit

FORMATS = {
    name: getattr(samples, f"write_{name}") for name in ("pdtb2", "pdtb3", "conll16", "disrpt")
}


@pytest.fixture
def read(blank):
    def read(name, path, *split):
        request = ReadRequest(path, blank, *split)
        return list(catalogue.FORMATS[name].read(request)), request.notes

    return read


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_or_its_corpus_gives_parts_and_senses(read, tmp_path, name):
    for path in (FORMATS[name](tmp_path), tmp_path):
        (doc,), notes = read(name, path)
        assert (described([doc]), notes) == (EXPECTED, {})
        first = doc._.discourse_relations[0]
        assert first.arg2.text.replace(" ,", ",") == "Grain, they said, was scarce"
        assert (first.arg1_parts, first.sense) == (None, "Contingency.Cause.Reason")
        assert (first.connective, to_dict(doc)["id"]) in (("because", "wsj_2101"), (None, "mill"))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(read, tmp_path, name, encoding):
    FORMATS[name](tmp_path)
    clean, _ = read(name, tmp_path)
    for path in tmp_path.rglob("*"):
        if path.is_file():
            path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert list(map(to_dict, read(name, tmp_path)[0])) == list(map(to_dict, clean))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("pdtb2", "EntRel|21|01|", "EntRel|21|01", "line 2: expected 48 columns"),
        ("pdtb2", "|21|", "|XXI|", "line 1: expected a section"),
        ("pdtb2", "9..24", "9-24", "line 1: '9-24' is not a range"),
        ("pdtb3", "EntRel|", "EntRel", "line 2: expected 34 columns"),
        ("conll16", '"DocID"', '"Doc"', "line 1: relation.DocID: expected a string"),
        ("conll16", '["EntRel"]', "[]", "line 2: relation.Sense: there is no sense"),
        ("conll16", "[9, 12, 0, 0, 0]", "[9, 12]", r"line 1: .*TokenList\[0\]: expected 5"),
        ("disrpt", "\trel_type", "", "line 1: .* lacks rel_type"),
        ("disrpt", "\t1-3", "\t3-1", "line 2: unit1_toks is '3-1'"),
        ("disrpt", "\t1<2", "", "line 2: expected 15 columns"),
        ("disrpt", "1<2", "<", "line 2: dir is '<'"),
    ],
)
def test_a_malformed_line_is_an_error(read, tmp_path, name, old, new, message):
    path = FORMATS[name](tmp_path)
    edit(path, old, new)
    with pytest.raises(ArglinkError, match=f"{path.name}, {message}"):
        read(name, path)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("pdtb2", "Implicit", "Tacit", "the kind 'Tacit'"),
        ("pdtb2", "9..24", "", "an argument is missing"),
        ("pdtb3", "9..24", "9..924", "outside the raw text"),
        ("pdtb3", "Contingency.", "", "the sense 'Cause.Reason'"),
        ("conll16", "[26, 31, 4,", "[26, 31, 5,", "not those of parses.json"),
        ("disrpt", "Grain <*>", "Corn <*>", "not at its token numbers"),
        ("disrpt", "implicit", "none", "the kind 'none'"),
    ],
)
def test_an_unreadable_relation_is_counted(read, tmp_path, name, old, new, cause):
    path = FORMATS[name](tmp_path)
    edit(path, old, new)
    docs, notes = read(name, path)
    (note,) = notes.elements()
    assert note.startswith("relations dropped") and cause in note
    assert described(docs) == EXPECTED[1:]


@pytest.mark.parametrize("name", ["pdtb2", "pdtb3"])
def test_the_papers_sections(read, tmp_path, name):
    for section in (0, 1, 2, 20, 21, 22, 23):
        FORMATS[name](tmp_path, f"wsj_{section:02}07")
    for split, sections in {"train": "02 20", "dev": "00 01", "test": "21 22"}.items():
        docs, _ = read(name, tmp_path, split)
        assert [to_dict(doc)["id"][4:6] for doc in docs] == sections.split()
    assert len(read(name, tmp_path)[0]) == 7


def test_without_the_text_each_relation_is_a_document(read, tmp_path):
    for name, path in (
        ("pdtb2", samples.write_pdtb2(tmp_path / "a", raw=False)),
        ("conll16", samples.write_conll16(tmp_path / "b", beside=None)),
    ):
        docs, notes = read(name, path)
        assert (described(docs), docs[0].text) == (EXPECTED, "The mill closed Grain was scarce")
        assert notes == {"relations made documents of their own: there is no raw text": 2}


def test_a_relation_outlives_a_raw_text_that_differs(read, tmp_path):
    path = samples.write_pdtb2(tmp_path)
    edit(path, "It stands by", "It stood by")
    docs, notes = read("pdtb2", path)
    assert [doc.text for doc in docs] == [TEXT, "The mill closed It stood by a weir"]
    assert "differs" in next(iter(notes))


def test_a_quote_that_cannot_be_divided(read, tmp_path):
    path = samples.write_pdtb2(tmp_path, raw=False)
    edit(path, "Grain was", "Grain ... was")
    docs, notes = read("pdtb2", path)
    assert described(docs)[0][3] == ["Grain ... was scarce"]
    assert any("one piece" in note for note in notes)


def test_a_pipe_file_may_quote_latin_1(read, tmp_path):
    path = samples.write_pdtb2(tmp_path, raw=False)
    path.write_bytes(path.read_text().replace("weir", "wéir").encode("latin-1"))
    docs, _ = read(detect_format(path), path)
    assert described(docs)[1][3] == ["It stands by a wéir"]


def test_offsets_win_over_the_tokenizer(read, tmp_path):
    path = samples.write_pdtb3(tmp_path)
    edit(path, "9..24", "8..22")
    (tmp_path / "raw/21/wsj_2101").write_bytes(TEXT.replace("weir", "wéir").encode("latin-1"))
    docs, notes = read("pdtb3", path)
    assert [relation[2:] for relation in described(docs)] == [
        (["The mill clos"], ["Grain", "was scarce"]),
        (["The mill closed"], ["It stands by a wéir"]),
    ]
    assert sorted(note.split()[0] for note in notes.elements()) == ["tokens"]


def test_pdtb3_needs_its_text_and_sections(read, tmp_path):
    samples.write_pdtb3(tmp_path, "talk_one")
    with pytest.raises(ArglinkError, match="'talk_one' is not a name such as wsj_2100"):
        read("pdtb3", tmp_path, "dev")
    (tmp_path / "raw/_o/talk_one").unlink()
    with pytest.raises(ArglinkError, match="raw/_o/talk_one: No such file"):
        read("pdtb3", tmp_path)
    with pytest.raises(ArglinkError, match="no folder gold/"):
        read("pdtb3", tmp_path / "raw")


def test_conll16_text(read, tmp_path):
    (doc,), _ = read("conll16", samples.write_conll16(tmp_path / "a"))
    assert [sentence.text for sentence in doc.sents] == samples.SENTENCES
    (doc,), _ = read("conll16", samples.write_conll16(tmp_path / "b", beside="raw"))
    assert (doc.text, described([doc])) == (TEXT, EXPECTED)


@pytest.mark.parametrize("columns", [13, 15])
@pytest.mark.parametrize("beside", [".conllu", ".tok", None])
def test_disrpt_layouts(read, tmp_path, columns, beside):
    (doc,), notes = read("disrpt", samples.write_disrpt(tmp_path, columns, beside))
    assert described([doc]) == EXPECTED
    assert [(sentence.start, sentence.end) for sentence in doc.sents] == samples.BOUNDS
    assert notes.total() == (beside is None)


def test_disrpt_rows_of_15_columns_under_a_header_of_13(read, tmp_path):
    path = samples.write_disrpt(tmp_path)
    edit(path, "\tu1_raw\tu2_raw", "")
    assert described(read("disrpt", path)[0]) == EXPECTED


def test_disrpt_directions(read, tmp_path):
    path = samples.write_disrpt(tmp_path)
    edit(path, "1<2", "1>2")
    edit(path, "1<2\tentrel\tentrel", "1>2\taltlex\thypophora")
    cause, question = described(read("disrpt", path)[0])
    assert cause[2:] == EXPECTED[0][:1:-1]
    assert question == ("Hypophora", *EXPECTED[1][1:])


def test_a_disrpt_direction_that_only_repeats_the_sense(read, tmp_path):
    path = samples.write_disrpt(tmp_path, 13)
    edit(path, "1<2", "1>2")
    edit(path, "cause.reason", "purpose.arg1-as-goal")
    docs, notes = read("disrpt", path)
    assert described(docs)[0][2:] == EXPECTED[0][2:]
    assert "dir only repeats the sense" in next(iter(notes))


def test_disrpt_splits_and_masked_text(read, tmp_path):
    path = samples.write_disrpt(tmp_path)
    assert described(read("disrpt", tmp_path, "dev")[0]) == EXPECTED
    with pytest.raises(ArglinkError, match=r"no file named \*_test.rels"):
        read("disrpt", path, "test")
    samples.write(path, path.read_text().replace("The mill closed", "___ ____ ______"))
    assert read("disrpt", path) == ([], {"documents skipped (distributed without text)": 1})


def write_rels(path, *rows, doc="d"):
    """Each row is a `dir`, a kind and senses, on the same two units."""
    header = "doc unit1_toks unit2_toks unit1_txt unit2_txt s1_toks s2_toks unit1_sent unit2_sent"
    lines = [[*header.split(), "dir", "rel_type", "orig_label", "label"]]
    lines += [[doc, *["1-2", "3-4", "Ice formed", "Boats stayed"] * 2, *row, "x"] for row in rows]
    return samples.write(path, "".join("\t".join(line) + "\n" for line in lines))


@pytest.mark.parametrize(("name", "doc"), [("eng.pdtb.pdtb_dev", "d"), ("a", "wsj_1"), ("a", "d")])
def test_a_disrpt_direction_that_follows_the_sense(read, tmp_path, name, doc):
    arg1_of = {
        ("1>2", "implicit", "contingency.cause.result"): "Ice formed",
        ("1>2", "implicit", "contingency.cause+belief.result+belief"): "Ice formed",
        ("1>2", "implicit", "expansion.conjunction;temporal.asynchronous.precedence"): "Ice formed",
        ("1<2", "implicit", "contingency.cause.reason"): "Ice formed",
        ("1>2", "explicit", "comparison.concession.arg1-as-denier"): "Ice formed",
        ("1<2", "explicit", "comparison.concession.arg1-as-denier"): "Boats stayed",
        ("1<2", "explicit", "temporal.asynchronous.precedence"): "Boats stayed",
        ("1>2", "explicit", "contingency.condition.arg2-as-cond"): "Boats stayed",
    }
    docs, notes = read("disrpt", write_rels(tmp_path / f"{name}.rels", *arg1_of, doc=doc))
    assert [arg1 for _, _, (arg1,), _ in described(docs)] == list(arg1_of.values())
    assert any("dir is reversed for Result" in note for note in notes)


def test_a_disrpt_direction_that_ignores_the_sense(read, tmp_path):
    rows = [
        ("1<2", "implicit", "contingency.cause.result"),
        ("1>2", "explicit", "temporal.asynchronous.precedence"),
    ]
    docs, _ = read("disrpt", write_rels(tmp_path / "a.rels", *rows))
    assert [arg1 for _, _, (arg1,), _ in described(docs)] == ["Ice formed", "Boats stayed"]


@pytest.mark.parametrize("empty", ["_", ""])
@pytest.mark.parametrize("unit", [("1-2", "Ice formed"), ("3-4", "Boats stayed")])
def test_a_disrpt_row_with_an_empty_unit_is_counted(read, tmp_path, empty, unit):
    path = write_rels(tmp_path / "a.rels", *[("1<2", "implicit", "comparison.contrast")] * 2)
    header, first, second = path.read_text().splitlines()
    cells = [empty if cell in unit else cell for cell in first.split("\t")]
    docs, notes = read("disrpt", samples.write(path, "\n".join([header, "\t".join(cells), second])))
    assert len(described(docs)) == 1
    assert notes.places["relations dropped: an argument is missing"] == [f"{path}, line 2"]


COUNTINGS = {
    "characters": len,
    "a byte order mark": lambda text: len(text) + 1,
    "a mark and CRLF": lambda text: len(text) + 1 + text.count("\n"),
    "UTF-16": lambda text: len(text.encode("utf-16-le")) // 2,
    "bytes": lambda text: len(text.encode("utf-8")),
    "bytes with a mark": lambda text: len(text.encode("utf-8-sig")),
}


@pytest.mark.parametrize("counting", COUNTINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "arguments", [("Zoë sold the café", "Rents rose"), ("工厂关闭", "粮食短缺")]
)
def test_standoff_offsets_however_they_count(
    read, tmp_path, counting, encoding, newline, arguments
):
    text, count = "🫖 News\n{}.\n\n{}.\n".format(*arguments), COUNTINGS[counting]
    spans = [(text.index(part), text.index(part) + len(part)) for part in arguments]
    cells = [""] * 34
    cells[0], cells[14], cells[20] = (
        "EntRel",
        *(f"{count(text[:a])}..{count(text[:b])}" for a, b in spans),
    )
    samples.write(tmp_path / "gold/a", "|".join(cells))
    samples.write(tmp_path / "raw/a", "").write_text(text, encoding, newline=newline)
    docs, _ = read("pdtb3", tmp_path)
    assert described(docs) == [("EntRel", [], [arguments[0]], [arguments[1]])]


@pytest.mark.parametrize("name", ["pdtb2", "pdtb3"])
def test_offsets_that_count_a_byte_order_mark_are_reported(read, tmp_path, name):
    path = FORMATS[name](tmp_path)
    shifted = re.sub(r"\d+(?=\.\.)|(?<=\.\.)\d+", lambda m: str(int(m[0]) + 1), path.read_text())
    samples.write(path, shifted)
    samples.write(tmp_path / "raw/21/wsj_2101", f"\ufeff{TEXT}")
    docs, notes = read(name, path)
    assert (described(docs), docs[0].text) == (EXPECTED, TEXT)
    assert notes == {"documents whose offsets count a byte order mark": 1}


def test_a_text_that_has_changed_is_reported(read, tmp_path):
    path = samples.write_pdtb3(tmp_path)
    samples.write(tmp_path / "raw/21/wsj_2101", "Unquestionably " * 9)
    assert any("arguments cut a word" in note for note in read("pdtb3", path)[1])


def test_a_rejected_relation_is_counted(read, tmp_path):
    path = samples.write_pdtb3(tmp_path)
    first, second = path.read_text().splitlines()
    cells = second.split("|")
    cells[27] = "Rejected"
    docs, notes = read("pdtb3", samples.write(path, f"{first}\n{'|'.join(cells)}"))
    assert described(docs) == EXPECTED[:1]
    assert notes.places == {"relations dropped: they are marked as Rejected": [f"{path}, line 2"]}


def test_missing_senses_and_an_empty_gold_file_are_reported(read, tmp_path):
    path = write_rels(tmp_path / "a.rels", ("1<2", "implicit", "_"))
    assert read("disrpt", path)[1]["relations kept that lack a sense"] == 1
    path = samples.write(samples.write_pdtb3(tmp_path), "")
    assert read("pdtb3", path)[1] == {"documents kept as having no relations": 1}


def connective_of(docs):
    relation = docs[0]._.discourse_relations[0]
    return relation.connective, [part.text for part in relation.connective_parts or ()]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pdtb2", {}),
        ("pdtb2", {"raw": False}),
        ("pdtb3", {}),
        *(("conll16", {"beside": beside}) for beside in ("parses", "raw", None)),
    ],
)
def test_a_connective_keeps_its_parts(read, tmp_path, monkeypatch, name, options):
    # One part stands in Arg1, and the other between the parts of Arg2.
    monkeypatch.setattr(samples, "RELATIONS", [("Explicit", *samples.RELATIONS[0][1:])])
    monkeypatch.setattr(samples, "CONNECTIVE", ["mill", "said"])
    docs, _ = read(name, FORMATS[name](tmp_path, **options))
    assert connective_of(docs)[1] == ["mill", "said"]
    assert described(docs) == [("Explicit", *EXPECTED[0][1:])]


def test_a_connective_outside_the_text_is_reported(read, tmp_path):
    path = samples.write_pdtb3(tmp_path)
    edit(path, "Implicit||", "Explicit|900..907|")
    docs, notes = read("pdtb3", path)
    assert connective_of(docs) == ("because", []) and notes.dropped


def test_disrpt_connectives_go_to_the_nearest_explicit_relation(read, tmp_path):
    path = samples.write_disrpt(tmp_path)
    edit(path, "implicit", "explicit")
    samples.tag(path.with_suffix(".conllu"), mill="Conn=B-conn", said="Conn=B-conn")
    docs, notes = read("disrpt", path)
    assert connective_of(docs) == ("said", ["said"])
    assert notes == {"Explicit relations given the nearest marked connective": 1}


def test_only_a_whole_text_with_connectives_is_gold_for_the_parser(read, tmp_path, monkeypatch):
    assert read("pdtb2", samples.write_pdtb2(tmp_path / "a"))[0][0]._.clause_relations is None
    adjacent = ("Explicit", samples.SENSES, "", ["The mill closed"], ["Grain", "was scarce"])
    monkeypatch.setattr(samples, "RELATIONS", [adjacent, samples.RELATIONS[1]])
    monkeypatch.setattr(samples, "CONNECTIVE", ["said"])
    assert (
        read("pdtb2", samples.write_pdtb2(tmp_path / "b", raw=False))[0][0]._.clause_relations
        is None
    )
    (doc,), _ = read("conll16", samples.write_conll16(tmp_path / "c"))
    assert [len(doc._.discourse_relations), doc._.clause_relations[0].kind] == [2, "EntRel"]
