"""Writing events for brat and Label Studio, and reading them back."""

import json
import re
from xml.etree import ElementTree

import pytest

from spacy_arglink import ArglinkError, Argument, Event, to_dict
from spacy_arglink.corpora.conversion import read_corpus
from spacy_arglink.corpora.tools.brat_folder import brat_files
from spacy_arglink.corpora.tools.label_studio_tasks import labelling_config, to_task
from spacy_arglink.corpora.tools.preannotations import Scheme, to_graph
from spacy_arglink.io.jsonl_reader import set_source

ALIKE = "labels 'trade_recall_n_a' kept, though they look like 'trade.recall.n/a'"
TEXT = (
    "🔥 Norvo \ufffd fell.\r\nOn Monday it recalled red and blue kettles 🫖 and old\r\n  pans, "
    "which angered shops."
)


@pytest.fixture
def doc(blank):
    doc = set_source(blank.make_doc(TEXT), "news/a b.txt", {"desk": "trade"})

    def span(quote):
        return doc.char_span(start := TEXT.index(quote), start + len(quote))

    arguments = [
        Argument(role="ARG0", span=span("it"), referent=span("Norvo")),
        Argument(role="seller", span=span("it"), referent=span("Norvo")),
        Argument(
            role="ARG1", span=span("red and blue kettles"), parts=[span("red"), span("kettles")]
        ),
        Argument(role="ARG1", span=span("blue kettles 🫖")),
        Argument(role="ARG1", span=span("old\r\n  pans")),
    ]
    recall = Event(
        trigger=span("recalled"),
        type="trade.recall.n/a",
        arguments=arguments,
        status="actual",
        time=span("Monday"),
        attributes={"Scale": "very wide", "Forced": "true"},
    )
    cause = Argument(role="why & <how>", span=recall.trigger, event=recall)
    doc._.events = [
        recall,
        Event(trigger=span("recalled"), type="trade_recall_n_a", status="negated", attributes={}),
        Event(trigger=span("angered"), type="Ärger", arguments=[cause], attributes={}),
    ]
    doc._.reference_date = "2021-03-07"
    return doc


def scheme_of(graphs):
    (scheme := Scheme({"unused": ["place"]})).cover(graphs)
    return scheme


def write_brat(folder, *docs):
    graphs = list(map(to_graph, docs))
    for name, content in brat_files(graphs, scheme_of(graphs)).items():
        (folder / name).write_bytes(content.encode())
    return sorted(folder.glob("*.ann"))


def submit(path, task):
    """As Label Studio exports a task whose prediction was accepted."""
    annotation = {"id": 5, "result": task["predictions"][0]["result"]}
    export = [{"id": 91, "data": task["data"], "annotations": [annotation], "predictions": [17]}]
    path.write_text(json.dumps(export), "utf-8")
    return path


def content(doc):
    data = to_dict(doc)
    for event in data["events"]:
        event["arguments"].sort(key=lambda argument: (argument["start"], argument["role"]))
    return {key: data[key] for key in ("id", "meta", "text", "events", "reference_date")}


def test_brat_loses_nothing(doc, blank, tmp_path):
    write_brat(tmp_path, doc)
    (again,), name, notes = read_corpus(tmp_path, blank)
    assert (name, content(again)) == ("brat", content(doc))
    assert [cause[:38] for cause in notes] == ["pre-annotations that nobody has edited", ALIKE[:38]]
    assert again._.gold_fields == {"events.time": True, "events.arguments.referent": True}


def test_label_studio_loses_nothing(doc, blank, tmp_path):
    export = submit(tmp_path / "export.json", to_task(to_graph(doc), 0.5))
    (again,), name, notes = read_corpus(export, blank)
    assert (name, notes, content(again)) == ("label-studio", {ALIKE: 1}, content(doc))


def test_the_files_keep_to_the_rules_of_brat(doc, tmp_path):
    (file,) = write_brat(tmp_path, doc)
    text = file.with_suffix(".txt").read_bytes().decode()
    assert file.name == "0001-a_b.ann"
    assert len(text) == len(text.encode("utf-16-le")) // 2 == len(TEXT)
    config = (tmp_path / "annotation.conf").read_text("utf-8")
    lines = [line.split("\t") for line in file.read_text("utf-8").splitlines()]
    for id, fields, *quote in lines:
        name = re.split("[ :]", fields)[0]
        assert re.fullmatch(r"[\w-]+", name, re.ASCII) and f"\n{name}" in config
        if id[0] == "T":
            ranges = re.findall(r"(\d+) (\d+)", fields)
            assert [" ".join(text[int(a) : int(b)] for a, b in ranges)] == quote
    assert " ARG1_:T4 ARG1_2:T5 ARG1_3:T6 _time:T7" in file.read_text("utf-8")
    assert "\nunused\tplace*:_argument|<EVENT>, _time?:_argument\n" in config
    assert "\nScale\tArg:<EVENT>, Value:very_wide\nForced\tArg:<EVENT>\n" in config
    assert "trade_recall_n_a | trade.recall.n/a" in (tmp_path / "visual.conf").read_text("utf-8")


def test_the_labelling_config_offers_every_result(doc):
    graph = to_graph(doc)
    view = ElementTree.fromstring(labelling_config(scheme_of([graph])))
    results, pairs = to_task(graph, None)["predictions"][0]["result"], []
    for result in results:
        if result["type"] == "relation":
            control, labels = view.find("Relations"), result["labels"]
            pairs.append((result["from_id"], result["to_id"]))
        else:
            value, control = result["value"], view.find(f".//*[@name='{result['from_name']}']")
            assert TEXT[value["start"] : value["end"]] == value["text"]
            assert control.get("toName") == result["to_name"] == view.find(".//Text").get("name")
            labels = value[result["type"]]
        assert set(labels) <= {option.get("value") for option in control}
    assert len(pairs) == len(set(pairs))


def test_corrections_in_brat(doc, blank, tmp_path):
    first, second = write_brat(tmp_path, doc, doc)
    start = TEXT.index("shops")
    lines = first.read_text("utf-8").replace("E1 actual", "E1 possible")
    lines = re.sub("(?m)^(E3\t.*)", r"\1 place:T20", lines)
    first.write_text(f"{lines}T20\t_argument {start} {start + 5}\tshops\n", "utf-8")
    second.write_bytes(second.read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "done").mkdir()
    for file in (first, first.with_suffix(".txt")):
        file.rename(tmp_path / "done" / file.name)
    (again,), _, notes = read_corpus(tmp_path, blank, skip_unchanged=True)
    recall, _, anger = again._.events
    assert (recall.type, recall.status) == ("trade.recall.n/a", "possible")
    assert (anger.arguments[1].role, anger.arguments[1].span.text) == ("place", "shops")
    assert notes == {"pre-annotations skipped: nobody has edited them": 1, ALIKE: 1}


def test_brat_files_without_their_manifest_or_with_another_text(doc, blank, tmp_path):
    text = write_brat(tmp_path, doc)[0].with_suffix(".txt")
    text.write_bytes(text.read_bytes() + "\ufffd".encode())
    with pytest.raises(ArglinkError, match="0001-a_b.txt: .* Undo the changes"):
        read_corpus(tmp_path, blank)
    (tmp_path / "arglink.json").unlink()
    (again,), _, notes = read_corpus(tmp_path, blank)
    assert again._.events[0].type == "trade_recall_n_a"
    assert any("spelling of labels: not in arglink.json" in cause for cause in notes)


def test_corrections_in_label_studio(doc, blank, tmp_path):
    task = to_task(to_graph(doc), 0.5)
    results = task["predictions"][0]["result"]
    for id, label, quote in (("new", "Fall", "fell"), ("who", "_argument", "Norvo")):
        value = {"start": TEXT.index(quote), "end": TEXT.index(quote) + len(quote), "text": quote}
        results.append({**results[0], "id": id, "value": {**value, "labels": [label]}})
    results.append({"type": "relation", "from_id": "new", "to_id": "who", "labels": []})
    (again,), _, notes = read_corpus(submit(tmp_path / "export.json", task), blank)
    assert (again._.events[0].type, again._.events[0].arguments) == ("Fall", [])
    assert list(notes) == ["arrows dropped: they have no label, which would be the role", ALIKE]


def test_predictions_are_no_gold_until_they_are_submitted(doc, blank, tmp_path):
    (path := tmp_path / "tasks.json").write_text(json.dumps([to_task(to_graph(doc), 0.5)]))
    with pytest.raises(ArglinkError, match="once they are submitted"):
        read_corpus(path, blank)


def test_documents_without_events(blank, tmp_path):
    write_brat(tmp_path, calm := blank.make_doc("All was calm."))
    export = submit(tmp_path / "export.json", to_task(to_graph(calm), None))
    for source in (tmp_path, export):
        assert [doc._.events for doc in read_corpus(source, blank).docs] == [[]]
