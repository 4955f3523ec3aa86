"""What we write reads back unchanged, and a damaged file gets a result or our own error."""

import csv
import io
import json
import re
from contextlib import suppress
from html.parser import HTMLParser

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_arglink import ArglinkError, Argument, DiscourseRelation, Event, to_dict, to_rows
from spacy_arglink.corpora.catalogue import FORMATS
from spacy_arglink.corpora.conversion import convert_file
from spacy_arglink.io.docbin import docs_to_bytes, read_docs
from spacy_arglink.io.jsonl import read_jsonl
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.runner.inputs import InputReader
from spacy_arglink.runner.output_formats import BY_ENDING, JSONL

from ..support import CORPORA
from . import annotated, samples
from .test_brat import A1, A2, GENES
from .test_dygie import RECORD as DYGIE
from .test_sentence_pairs import CLEAN

in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

AWKWARD = [
    "=1",
    "-",
    "@a",
    "'+",
    "<b>",
    "&lt;",
    '"',
    ",",
    "\r\n",
    "\t",
    "\u2028",
    "🫖",
    "</script>",
    ".",
]
words = st.sampled_from(AWKWARD) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=4
)
scores = st.none() | st.floats(0, 1)


@st.composite
def documents(draw, vocab):
    tokens = draw(st.lists(st.tuples(words, st.booleans()), min_size=1, max_size=8))
    doc = Doc(vocab, words=[word for word, _ in tokens], spaces=[space for _, space in tokens])
    edges = st.lists(st.integers(0, len(doc)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = edges.map(lambda pair: doc[pair[0] : pair[1]])
    events = []
    for _ in range(draw(st.integers(0, 3))):
        inner = st.sampled_from([None, *events])
        parts = st.none() | st.lists(spans, min_size=2, max_size=2)
        argument = st.builds(
            Argument, role=words, span=spans, score=scores, event=inner, parts=parts
        )
        arguments = draw(st.lists(argument, max_size=2))
        events.append(
            Event(trigger=draw(spans), type=draw(words), score=draw(scores), arguments=arguments)
        )
    doc._.events = events
    relation = st.builds(
        DiscourseRelation,
        arg1=spans,
        arg2=spans,
        kind=st.just("Implicit"),
        sense=words,
        score=scores,
    )
    doc._.discourse_relations = draw(st.lists(relation, max_size=2))
    return set_source(doc, draw(words), draw(st.dictionaries(words, words, max_size=1)))


def written(doc, ending):
    form = BY_ENDING.get(ending, JSONL)
    return form.join([doc]) if form.join else form.header + form.encode([form.piece(doc)], 0)


@pytest.mark.parametrize("ending", [".jsonl", ".spacy"])
@in_one_folder
@given(data=st.data())
def test_a_document_reads_back(blank, tmp_path, ending, data):
    doc, path = data.draw(documents(blank.vocab)), tmp_path / f"a{ending}"
    path.write_bytes(written(doc, ending))
    (back,) = read_jsonl(path, blank) if ending == ".jsonl" else read_docs(path, blank.vocab)
    assert to_dict(back) == to_dict(doc)


@pytest.mark.parametrize(("ending", "separator"), [(".csv", ","), (".tsv", "\t")])
@given(data=st.data())
def test_a_table_reads_back_and_holds_no_formula(blank, ending, separator, data):
    doc = data.draw(documents(blank.vocab))
    text = io.StringIO(written(doc, ending).decode("utf-8-sig"), newline="")
    rows = list(csv.DictReader(text, delimiter=separator))
    assert not any(re.match(r"\s*[=+@-]|[\t\r]", cell) for row in rows for cell in row.values())
    for table in ("arguments", "relations"):
        ours = [row for row in rows if row["row"] == table[:-1]]
        for row, expected in zip(ours, to_rows(doc, table), strict=True):
            del expected["doc"]
            cells = {key: re.sub(r"^'(?=['\s]*[=+@-]|'*[\t\r])", "", row[key]) for key in expected}
            assert cells == {key: "" if v is None else str(v) for key, v in expected.items()}
    assert len({row["event"] for row in rows} - {""}) == len(doc._.events)


class Sentences(HTMLParser):
    def __init__(self):
        super().__init__()
        self.text, self.inside, self.tags = "", False, set()

    def handle_starttag(self, tag, attributes):
        self.inside = self.inside or ("class", "sentence") in attributes
        self.tags.add(tag)

    def handle_endtag(self, tag):
        self.inside = self.inside and tag != "p"

    def handle_data(self, data):
        self.text += data * self.inside


@given(data=st.data())
def test_a_page_holds_the_text_as_text(blank, data):
    doc, parser = data.draw(documents(blank.vocab)), Sentences()
    page = written(doc, ".html").decode()
    parser.feed(page)
    assert parser.text == doc.text
    assert "b" not in parser.tags and page.count("</script>") == 1


VALUES = [
    "null",
    "[]",
    "{}",
    '""',
    '" "',
    "-1",
    "0",
    "1.5",
    "9" * 30,
    "true",
    "NaN",
    "[[]]",
    '"\\ud800"',
]
BYTES = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\t",
    b" ",
    b'"',
    b",",
    b"|",
    b"-",
    b"9",
    b":",
    b";",
    b"\xc2\xb2",
]


@st.composite
def mutations(draw, content):
    """Damage the bytes, or put another value in the place of a JSON one."""
    for _ in range(draw(st.integers(1, 2))):
        values = list(re.finditer(rb'"[^"]*"(?!:)|\d+|\[[^\[\]]*\]|\{[^{}]*\}', content))
        if values and draw(st.booleans()):
            start, end = draw(st.sampled_from(values)).span()
            new = draw(st.sampled_from(VALUES)).encode()
        else:
            start = draw(st.integers(0, len(content)))
            end, new = start + draw(st.sampled_from([0, 1, 3, 20])), draw(st.sampled_from(BYTES))
        content = content[:start] + new + content[end:]
    return content


def valid_file(name, folder, blank):
    def write(file, content):
        (folder / file).write_text(content, "utf-8")
        return folder / file

    if name in annotated.TOOLS:
        return write("a.json", annotated.exported(name, annotated.TOOLS[name]()))
    if name == "dygie":
        return write("a.json", json.dumps(DYGIE))
    if name == "pairs":
        return write("a.csv", CLEAN)
    if name == "inline":
        return write("a.txt", "[Acme](maker) [recalled](*Recall) [it](item).\n")
    if name == "rams":
        return write("a", (CORPORA / "rams/data/train.jsonlines").read_text("utf-8").split("\n")[0])
    if name in ("brat", "jsonl"):
        write("a.txt", GENES)
        path = write("a.ann", A1 + A2)
        (doc,) = read_docs(convert_file(path, folder / "out.spacy").target, blank.vocab)
        return path if name == "brat" else write("a.jsonl", json.dumps(to_dict(doc)))
    return getattr(samples, f"write_{name}")(folder)


@pytest.mark.parametrize(
    "name",
    [name for name in FORMATS if name not in ("oneie", "textee", "wikievents", "gum")],
)
def test_no_mutation_crashes_convert(blank, tmp_path, name):
    path = valid_file(name, tmp_path, blank)
    assert convert_file(path, tmp_path / "out.spacy").format == name

    @given(mutations(path.read_bytes()))
    def check(content):
        path.write_bytes(content)
        with suppress(ArglinkError):
            assert convert_file(path, tmp_path / "out.spacy").kept["documents"]

    check()


@pytest.mark.parametrize("ending", [".txt", ".jsonl", ".csv", ".spacy"])
def test_no_mutation_crashes_the_input_of_extract(blank, tmp_path, ending):
    valid = {
        ".txt": "Café 1.".encode(),
        ".jsonl": b'{"id": 1, "text": "One.", "tags": ["a"]}\n{"id": "b", "text": "Two."}\n',
        ".csv": b'id,text\n1,"One, two."\n2,Three.\n',
        ".spacy": docs_to_bytes([blank("One.")]),
    }

    @given(mutations(valid[ending]))
    def check(content):
        (path := tmp_path / f"a{ending}").write_bytes(content)
        items = list(InputReader(blank.max_length).read(path))
        assert items
        for item in items:
            if not isinstance(item, ArglinkError):
                assert json.loads(written(item.to_doc(blank), ".jsonl"), parse_constant=pytest.fail)

    check()
