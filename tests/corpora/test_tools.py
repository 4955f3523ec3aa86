"""Label Studio, doccano and Prodigy."""

import re
from itertools import pairwise

import pytest

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.corpora.conversion import convert_file
from spacy_arglink.io.docbin import read_docs

from . import annotated
from .annotated import EXPECTED, LINKS, SPANS, TEXT, TOOLS, described, exported

BACKWARDS = [(b, role, a) for a, role, b in LINKS]
each_tool = pytest.mark.parametrize("tool", TOOLS)


@pytest.fixture
def read(converted):
    def run(tool, *records, **options):
        return converted({"export.txt": exported(tool, *records)}, **options)

    return run


@each_tool
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_is_recognised_however_it_is_saved(converted, tool, encoding):
    content = exported(tool, TOOLS[tool]()).replace("\n", "\r\n\r\n")
    (doc,), summary = converted({"export": content}, encoding)
    assert (summary.format, summary.notes, described(doc)) == (tool, {}, EXPECTED)
    assert "Triggers are the spans labelled Anger, Recall, and arrows point from" in str(summary)
    assert len(doc.spans["candidates"]) == 4


@each_tool
@pytest.mark.parametrize(
    "option", [{"arrows": "to-trigger"}, {"trigger_labels": ["RECALL", "anger"]}]
)
def test_either_option_tells_the_other(read, tool, option):
    (doc,), summary = read(tool, TOOLS[tool](links=BACKWARDS), **option)
    assert (described(doc), summary.notes) == (EXPECTED, {})


@each_tool
def test_an_event_as_an_argument_needs_the_labels(read, tool):
    record = TOOLS[tool](links=[*LINKS, ("T4", "Cause", "T2")])
    with pytest.raises(ArglinkError, match="both start and end at spans labelled Recall"):
        read(tool, record)
    (doc,), _ = read(tool, record, trigger_labels=["Recall", "Anger"])
    assert doc._.events[1].arguments[1].event == doc._.events[0]


@each_tool
def test_stray_arrows(read, tool):
    record = TOOLS[tool](links=[*LINKS[:2], BACKWARDS[2], ("T5", "In", "T6")])
    (doc,), summary = read(tool, record, trigger_labels=["Recall", "Anger"])
    assert described(doc) == EXPECTED
    assert [note.split(":")[0] for note in summary.notes] == [
        "arrows turned round",
        "arrows dropped",
    ]


@each_tool
def test_labels_in_another_letter_case(read, tool):
    shouted = TOOLS[tool](
        links=[(a, role.lower(), b) for a, role, b in LINKS],
        spans={name: (label.upper(), quote) for name, (label, quote) in SPANS.items()},
    )
    records = [{**r, "id": n} for n, r in enumerate([TOOLS[tool](), shouted, TOOLS[tool]()])]
    docs, summary = read(tool, *records)
    assert list(map(described, docs)) == [EXPECTED] * 3
    assert summary.notes["labels 'RECALL' read as 'Recall'"] == 1


@each_tool
@pytest.mark.parametrize("count", [len, lambda text: len(text.encode("utf-16-le")) // 2])
def test_offsets_after_an_emoji(read, tool, count):
    (doc,), _ = read(tool, TOOLS[tool](f"🫖 {TEXT}", count=count))
    assert described(doc) == EXPECTED


@each_tool
def test_offsets_as_floats_in_a_text_with_decomposed_accents(converted, tool):
    content = re.sub(r'((?:start|end)\w*": \d+)', r"\1.0", exported(tool, TOOLS[tool]()))
    (doc,), _ = converted({"export": content.replace("é", "e\u0301")})
    assert str(described(doc)).replace("e\u0301", "é") == str(EXPECTED)


def test_the_whole_file_decides_how_unquoted_offsets_count(read):
    untidy = {"text": "😀😀 Acme recalled it.", "label": [[5, 10, "Org"], [10, 18, "Recall"]]}
    chinese = {"text": "😀 公司，破产了", "label": [[6, 8, "Recall"]]}
    docs, _ = read("doccano", untidy, chinese, trigger_labels=["Recall"])
    assert [doc._.events[0].trigger.text for doc in docs] == ["recalled", "破产"]
    _, summary = read("doccano", chinese, trigger_labels=["Recall", "Recal"], partial=True)
    assert "may count UTF-16 units" in str(summary)
    assert "Recal; the nearest is Recall" in str(summary)


def test_partial_is_stored(read):
    (doc,), _ = read("doccano", {**annotated.doccano(), "answer": "no"}, partial=True)
    assert doc._.triggers_partial


def test_an_unquoted_span_inside_a_word_is_not_moved(read):
    record = {"text": "Acme unloaded\nit", "label": [[7, 13, "Load"], [1, 5, "Org"]]}
    (doc,), summary = read("doccano", record, trigger_labels=["Load"])
    assert described(doc) == [("Load", "loaded", [])]
    assert "record.label[1]: 'cme'" in str(summary)


@each_tool
def test_errors_name_the_place(read, converted, tool):
    with pytest.raises(ArglinkError, match="no span has one of the --trigger-labels.*Anger, Org"):
        read(tool, TOOLS[tool](), trigger_labels=["Recal"])
    content = exported(tool, TOOLS[tool](), TOOLS[tool]("x " + TEXT)).replace(": 33,", ': "33",')
    content = content.replace(": 44,", ': "44",')
    with pytest.raises(ArglinkError, match=r"export, line (2|127)\b.*start.*expected an integer"):
        converted({"export": content})
    with pytest.raises(ArglinkError, match=r"export, line \d+: not JSON"):
        converted({"export": exported(tool, TOOLS[tool]())[:-9]})


def test_label_studio_chooses_an_annotation(read):
    task, other = (
        annotated.label_studio(),
        annotated.label_studio(links=LINKS[:1])["annotations"][0],
    )
    task["annotations"][0]["ground_truth"] = True
    task["annotations"] += [other, {"was_cancelled": True, "result": []}]
    task["data"] = {"url": "a.html", "body": TEXT}
    (doc,), summary = read("label-studio", task, {**task, "annotations": []}, text_field="body")
    assert (described(doc), to_dict(doc)["meta"]) == (EXPECTED, {"url": "a.html"})
    assert summary.notes["tasks skipped: nobody has annotated them"] == 1
    with pytest.raises(ArglinkError, match="with --text-field: url, body"):
        read("label-studio", task)


def test_label_studio_arrows_that_point_left_or_have_no_label(read):
    task = annotated.label_studio(links=BACKWARDS[:1])
    task["annotations"][0]["result"][-1].update(direction="left", labels=[])
    (doc,), _ = read("label-studio", task)
    assert described(doc) == [("Recall", "recalled", [("Org", "Acme")])]


def test_doccano_without_relations(read):
    record = {"id": 1, "text": TEXT, "label": [[5, 13, "Recall"], [0, 4, "Org"]]}
    with pytest.raises(ArglinkError, match="Say so with --trigger-labels"):
        read("doccano", record)
    (doc,), _ = read("doccano", record, trigger_labels=["Recall"])
    assert described(doc) == [("Recall", "recalled", [])]


def test_prodigy_arrows_between_tokens_and_rejected_records(read):
    record = {
        "text": "Acme recalled it",
        "tokens": [{"start": start, "end": end} for start, end in [(0, 4), (5, 13), (14, 16)]],
        "spans": [{"start": 5, "end": 13, "token_start": 1, "token_end": 1, "label": "Recall"}],
        "relations": [{"head": 1, "child": 2, "label": "Item"}],
    }
    (doc,), summary = read("prodigy", record, {**record, "answer": "reject"})
    assert described(doc) == [("Recall", "recalled", [("Item", "it")])]
    assert summary.notes == {"records skipped: their answer is 'reject'": 1}


def test_a_split_keeps_a_document_on_one_side(read, tmp_path, blank):
    records = [{**annotated.doccano(f"{TEXT} {n // 2}"), "id": n} for n in range(20)]
    splits = []
    for seed in (0, 0, 1):
        train, summary = read("doccano", *records, dev=tmp_path / "dev.spacy", seed=seed)
        dev = read_docs(tmp_path / "dev.spacy", blank.vocab)
        assert (len(train), len(dev), summary.kept["documents"]) == (16, 4, 16)
        assert not {doc.text for doc in train} & {doc.text for doc in dev}
        splits.append([doc.text for doc in dev])
    assert splits[0] == splits[1] != splits[2]
    with pytest.raises(ArglinkError, match="only one document"):
        read("doccano", *records[:2], dev=tmp_path / "dev.spacy")
    with pytest.raises(ArglinkError, match="named twice"):
        read("doccano", *records, dev=tmp_path / "out.spacy")


TRIGGERS = ["Recall", "Anger"]


@pytest.mark.parametrize("controls", [1, 2])
def test_label_studio_reads_every_label_of_a_span(read, controls):
    task = annotated.label_studio()
    results = task["annotations"][0]["result"]
    if controls == 1:
        results[1]["value"]["labels"].insert(0, "Past")
    else:
        results.insert(0, {**results[1], "value": {**results[1]["value"], "labels": ["Past"]}})
    (doc,), summary = read("label-studio", task, trigger_labels=TRIGGERS)
    assert described(doc) == EXPECTED
    assert "1 triggers whose other labels" in str(summary)
    (doc,), summary = read("label-studio", task, trigger_labels=[*TRIGGERS, "Past"])
    assert (described(doc), summary.notes) == ([("Past", *EXPECTED[0][1:]), *EXPECTED], {})


@pytest.mark.parametrize(
    "address",
    ["/data/upload/2/a.txt", "/data/local-files/?d=my notes/a.txt", "s3://b/a", "https://a.test/b"],
)
def test_label_studio_texts_by_address(read, address):
    task = annotated.label_studio()
    for result in task["annotations"][0]["result"]:
        result.get("value", {}).pop("text", None)
    task["data"]["text"] = address
    with pytest.raises(ArglinkError, match="holds an address, not the text"):
        read("label-studio", task)
    (doc,), summary = read("label-studio", task, annotated.label_studio())
    assert described(doc) == EXPECTED and "holds an address" in str(summary)


@pytest.mark.parametrize("kind", ["hypertextlabels", "paragraphlabels", "taxonomy"])
def test_label_studio_regions_that_are_not_read(read, kind):
    task = annotated.label_studio()
    results = task["annotations"][0]["result"]
    results[0]["type"] = kind
    (doc,), summary = read("label-studio", task)
    assert described(doc)[0][2] == [("Item", "café kettle")]
    assert summary.notes["arrows dropped: they join a result that is not read"] == 1
    for result in results[: len(SPANS)]:
        result["type"] = kind
    with pytest.raises(ArglinkError, match=f"'{kind}', which is not read"):
        read("label-studio", task, trigger_labels=TRIGGERS)


@each_tool
@pytest.mark.parametrize("circle", [["T2", "T4", "T2"], ["T2", "T4", "T6", "T2"]])
def test_the_arrow_that_closes_a_circle_is_dropped(read, tool, circle):
    record = TOOLS[tool](links=[(a, "Cause", b) for a, b in pairwise(circle)])
    (doc,), summary = read(tool, record, trigger_labels=[*TRIGGERS, "Place"])
    assert sum(len(event.arguments) for event in doc._.events) == len(circle) - 2
    assert doc._.events[0].arguments[0].event == doc._.events[1]
    assert summary.notes == {"arrows dropped: they would make an event its own argument": 1}


def test_doccano_with_the_text_under_data(read):
    record = {"id": 1, "data": TEXT, "label": [[5, 13, "Recall"]]}
    (doc,), summary = read("doccano", record, trigger_labels=["Recall"])
    assert (summary.format, to_dict(doc)["meta"]) == ("doccano", {})
    assert described(doc) == [("Recall", "recalled", [])]


@pytest.mark.parametrize("as_folder", [False, True])
def test_doccano_with_a_file_for_each_annotator(tmp_path, blank, as_folder):
    one, two = annotated.doccano(), {**annotated.doccano(f"{TEXT} More."), "id": 2}
    unseen = {"entities": [], "relations": []}
    files = [exported("doccano", one, two | unseen), exported("doccano", one | unseen, two), ""]
    (folder := tmp_path / "export").mkdir()
    for number, content in enumerate(files if as_folder else ["".join(files)]):
        (folder / f"{number}.jsonl").write_text(content, "utf-8")
    summary = convert_file(folder if as_folder else folder / "0.jsonl", tmp_path / "a.spacy")
    assert list(map(described, read_docs(summary.target, blank.vocab))) == [EXPECTED] * 2
    assert "conflict" not in str(summary)


@each_tool
def test_a_document_that_was_annotated_twice(read, tool):
    first, second = TOOLS[tool](links=[LINKS[0], LINKS[2]]), TOOLS[tool]()
    (doc,), summary = read(tool, second, TOOLS[tool](links=LINKS[::-1]))
    assert summary.notes == {"repeated records read once": 1}
    (doc,), summary = read(tool, first, second)
    assert described(doc) == EXPECTED
    assert re.search(r"1 documents whose records conflict.*\s+.*, and not .*line \d", str(summary))
    docs, summary = read(tool, first, {**second, "id": 2})
    assert len(docs) == 2 and "1 texts kept under several ids" in str(summary)


def test_an_accepted_record_without_spans_is_a_conflict(read):
    record = annotated.prodigy()
    (doc,), summary = read("prodigy", record, {**record, "spans": [], "relations": []})
    assert described(doc) == EXPECTED and "records conflict" in str(summary)


@each_tool
@pytest.mark.parametrize("typed", [" Recall ", "Recall.", "\uff32ecall"])
def test_a_label_typed_another_way(read, tool, typed):
    other = TOOLS[tool](f"{TEXT} More.", spans={**SPANS, "T2": (typed, "recalled")})
    docs, summary = read(tool, TOOLS[tool](), other, trigger_labels=TRIGGERS)
    assert list(map(described, docs)) == [EXPECTED] * 2
    assert summary.notes == {f"labels {typed!r} read as 'Recall'": 1}
