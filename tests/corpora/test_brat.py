import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.corpora.conversion import convert_file

from .annotated import EXPECTED, TEXT, brat, described

GENES = "Overexpression of abc1 and xyz2 blocks the heavy or light chain."
A1 = "T1\tProtein 18 22\tabc1\nT2\tProtein 27 31\txyz2\nT3\tProtein 43 48;58 63\theavy chain\n"
A2 = """\
T4\tExpression 4 14\texpression
T5\tBlocking 32 38\tblocks
E3\tBlocking:T5 Cause:E1 Cause2:E2 Theme:T3
E1\tExpression:T4 Theme:T1
E2\tExpression:T4 Theme:T2
M1\tNegation E3
*\tEquiv T1 T2
R1\tCoreference Subject:T1 Object:T2
"""


def test_bionlp(converted):
    (doc,), summary = converted({"g.a2": A2, "g.a1": A1, "g.txt": GENES})
    first, second, blocking = doc._.events
    assert described(doc)[:2] == [
        ("Expression", "expression", [("Theme", "abc1")]),
        ("Expression", "expression", [("Theme", "xyz2")]),
    ]
    assert [(a.role, a.event) for a in blocking.arguments] == [
        ("Cause", first),
        ("Cause", second),
        ("Theme", None),
    ]
    theme = blocking.arguments[2]
    assert [span.text for span in (theme.span, *theme.parts)] == [
        "heavy or light chain",
        "heavy",
        "chain",
    ]
    assert (doc.text, doc[0].text, doc._.triggers_partial) == (GENES, "Over", False)
    candidates = [span.text for span in doc.spans["candidates"]]
    assert candidates == ["expression", "abc1", "xyz2", "blocks", "heavy or light chain"]
    assert sorted(note.split()[0].strip(",") for note in summary.notes.elements()) == [
        *("equivalences", "numbered", "relations", "tokens")
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("saved", ["\n", "\r\n"])
@pytest.mark.parametrize("annotated", ["\n", "\r\n"])
def test_files_as_people_save_them(converted, encoding, saved, annotated):
    lines = brat(TEXT.replace("\n", annotated)).replace("\n", saved * 2)
    (doc,), _ = converted({"a.ann": lines, "a.txt": TEXT.replace("\n", saved)}, encoding)
    assert described(doc) == EXPECTED
    assert [span.text for span in doc.spans["candidates"]] == [
        "Acme",
        "café kettle",
        "shops",
        "Varn",
    ]


def test_offsets_that_count_the_byte_order_mark(converted):
    (doc,), summary = converted({"a.txt": TEXT, "a.ann": brat(f"\ufeff{TEXT}")}, "utf-8-sig")
    assert described(doc) == EXPECTED
    assert list(summary.notes) == ["documents whose offsets count a byte order mark"]


def test_a_span_across_a_hard_wrap(converted):
    (doc,), _ = converted({"a.ann": brat(), "a.txt": TEXT.replace("café ", "café\n")})
    assert doc._.events[0].arguments[1].span.text == "café\nkettle"


def test_offsets_that_miss_their_quote_are_reported_and_left_out(converted):
    lines = brat().replace("Org 0 4", "Org 1 5").replace("Anger 42 49", "Anger 420 490")
    (doc,), summary = converted({"a.ann": lines, "a.txt": TEXT})
    assert described(doc) == [("Recall", "recalled", [("Item", "café kettle")])]
    assert doc._.triggers_partial
    assert "cme" not in [span.text for span in doc.spans["candidates"]]
    assert "a.ann, line 1: the text there is 'cme ', not 'Acme'" in str(summary)
    assert "a.ann, line 4: 420-490" in str(summary)


def test_propbank_numbers_are_roles(converted):
    lines = brat().replace("Maker:", "ARG0:").replace("Item:", "ARG1:")
    (doc,), _ = converted({"a.ann": lines, "a.txt": TEXT})
    assert [a.role for a in doc._.events[0].arguments] == ["ARG0", "ARG1"]


def test_relations_make_events_where_there_are_none(converted):
    lines = brat().split("E1")[0] + "R1\tMaker Arg1:T1 Arg2:T2\t\n"
    (doc,), _ = converted({"a.ann": lines, "a.txt": TEXT}, trigger_labels=["recall"])
    assert described(doc) == [("Recall", "recalled", [("Maker", "Acme")])]


@pytest.mark.parametrize(
    ("ends", "arrows"),
    [("E2 Arg2:T6", None), ("T6 Arg2:E2", "to-trigger")],
)
def test_a_relation_beside_events_is_an_argument(converted, ends, arrows):
    files = {"a.ann": f"{brat()}R1\tWhere Arg1:{ends}\n", "a.txt": TEXT}
    (doc,), _ = converted(files, arrows=arrows)
    assert described(doc)[1] == ("Anger", "angered", [("Feeler", "shops"), ("Where", "Varn")])


def test_relations_beside_events_that_are_no_arguments(converted):
    lines = "R1\tCause Arg1:E2 Arg2:E1\nR2\tEffect Arg1:E1 Arg2:E2\nR3\tOf Arg1:T6 Arg2:E2\n"
    (doc,), summary = converted({"a.ann": brat() + lines, "a.txt": TEXT})
    recall, anger = doc._.events
    assert (len(recall.arguments), anger.arguments[-1].event) == (2, recall)
    assert [places[0][-7:] for places in summary.notes.places.values()] == ["line 10", "line 11"]


CHAIN = "".join(f"E{n}\tAnger:T4 Cause:E{n - 1}\n" for n in range(3, 3000))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tOrg four 8\tAcme", "line 9: expected a label, a start and an end"),
        ("T1\tOrg 0 4\tAcme", "line 9: the id 'T1' is taken, by .*line 1"),
        ("E3\tRecall:T2 Maker:T77", "line 9: there is no span or event 'T77'"),
        ("E3\tRecall:T77", "line 9: there is no span 'T77'"),
        ("E3\tRecall:T2 Maker", "line 9: expected a label and an id"),
        ("E3\tRecall:T2 Cause:E3", "line 9: this event is its own argument"),
        ("R1\tSame Arg1:T1", "line 9: expected a type and two arguments"),
        ("hello", "line 9: expected an id"),
        pytest.param(CHAIN, "nested more than 16 deep", id="deep"),
    ],
)
def test_a_bad_line(converted, tmp_path, line, cause):
    with pytest.raises(ArglinkError, match=f"a.ann, .*{cause}"):
        converted({"a.ann": brat() + line, "a.txt": TEXT})
    assert not (tmp_path / "out.spacy").exists()


def test_a_folder(tmp_path):
    (tmp_path / "deep").mkdir()
    files = {"a.ann": brat(), "deep/b.ann": "", "a.txt": TEXT, "deep/b.txt": "Calm.", "c.txt": "?"}
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    summary = convert_file(tmp_path, tmp_path / "out.spacy")
    assert (summary.format, summary.kept["documents"], summary.kept["events"]) == ("brat", 2, 2)
    assert summary.notes.places == {
        "texts skipped: they have no .ann or .a2 file": [str(tmp_path / "c.txt")],
        "documents without any annotation, kept as having no events": [
            str(tmp_path / "deep/b.txt")
        ],
    }
    (tmp_path / "a.txt").unlink()
    with pytest.raises(ArglinkError, match="a.ann: its text, a.txt, is not beside it"):
        convert_file(tmp_path, tmp_path / "out.spacy")
