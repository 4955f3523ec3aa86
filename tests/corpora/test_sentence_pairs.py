import pytest

from spacy_arglink import ArglinkError, to_dict

CLEAN = """\
sentence1,sentence2,label
The café shut,"Rent, it seems, had doubled.",Contingency.Cause.Reason
It rained.,We met Mira.,NoRel
"""
EXPECTED = [
    ("The café shut", "Rent, it seems, had doubled.", "Implicit", "Contingency.Cause.Reason"),
    ("It rained.", "We met Mira.", "NoRel", None),
]
SEMICOLONS = CLEAN.replace(",", ";").replace("; ", ", ").replace('"', "")


def described(docs):
    relations = [relation for doc in docs for relation in doc._.discourse_relations]
    return [(" ".join(r.arg1.text.split()), r.arg2.text, r.kind, r.sense) for r in relations]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (SEMICOLONS, "cp1252"),
        ("sep=;\n" + SEMICOLONS, "utf-8"),
        (SEMICOLONS.replace(";", "\t"), "utf-16"),
        ("Pairs, second batch\n\n" + CLEAN.replace("\n", "\n,,\n"), "utf-8"),
        (CLEAN.replace("sentence1,sentence2,label", "Sentence 1, ARG2, Label "), "utf-8"),
        (
            CLEAN.replace("Contingency.Cause", "CONTINGENCY.cause").replace("NoRel", "norel"),
            "utf-8",
        ),
        (CLEAN.replace("The café shut", '"The café\nshut"'), "utf-8"),
        (CLEAN.replace("\n", ",,\n"), "utf-8"),
    ],
)
def test_tables_as_people_save_them(converted, content, encoding):
    docs, summary = converted({"pairs.txt": content}, encoding)
    assert (summary.format, summary.notes, described(docs)) == ("pairs", {}, EXPECTED)
    assert [len(list(doc.sents)) for doc in docs] == [2, 2]


def test_own_columns_and_labels(converted):
    rows = ["why\tleft\tright\tKind\tid\tby", 'cause\t"Go," he said.\tWe went.\texplicit\ta\tx']
    rows += ["Cause\tA.\tB.", "cause\tC.\tD.", "\tE.\tF.", "cause\t\tG."]
    docs, summary = converted({"a.tsv": "\n".join(rows)}, columns=["left", "right", "why"])
    assert described(docs)[:2] == [
        ('"Go," he said.', "We went.", "Explicit", "cause"),
        ("A.", "B.", "Implicit", "cause"),
    ]
    assert (to_dict(docs[0])["id"], to_dict(docs[0])["meta"]) == ("a", {"by": "x"})
    assert {cause: places[0][-6:] for cause, places in summary.notes.places.items()} == {
        "relations dropped: the label is missing": "line 5",
        "relations dropped: a sentence is missing": "line 6",
    }


def test_a_quotation_over_several_rows_of_a_tsv(converted):
    docs, _ = converted({"a.tsv": 'label\targ1\targ2\na\tSo.\t"We go.\nb\tNow.\tWe must."\n'})
    assert [row[1] for row in described(docs)] == ['"We go.', 'We must."']


def test_labels_that_are_no_senses(converted):
    docs, _ = converted({"a.csv": "s1,s2,label,kind\nA,B,none,NoRel\nC,D,Explicit,\nE,F,.,\n"})
    assert [row[2:] for row in described(docs)] == [
        (k, None) for k in ("NoRel", "Explicit", "Implicit")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace('"', ""), "a.csv, line 2: 5 cell.*header has 3"),
        (CLEAN.replace('doubled."', "doubled."), "a.csv, line 2: a quotation mark is not paired"),
        (CLEAN.replace("We met", "We\nmet"), "a.csv, line 3: too few cells"),
        (CLEAN.replace("label", "label,label"), "line 1: two columns are called 'label'"),
        (CLEAN.replace("sentence", "x"), "is a header with.*'x1,x2,label'.*--columns"),
        (CLEAN.split("\n")[0], "no rows below the header"),
    ],
)
def test_a_bad_table(converted, content, cause):
    with pytest.raises(ArglinkError, match=cause):
        converted({"a.csv": content})
