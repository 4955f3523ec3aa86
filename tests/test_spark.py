"""`spacy_arglink.spark` on a local cluster of two executor processes."""

import doctest
import importlib
import json
import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
import spacy

from spacy_arglink import (
    ArglinkError,
    Argument,
    DiscourseRelation,
    Event,
    EventLink,
    Incident,
    load,
    to_dict,
)
from spacy_arglink.annotations.layers import LAYERS

from .support import ROOT, TEXT, close_to, discourse_gold, event_gold

pyspark = pytest.importorskip("pyspark")
pytest.importorskip("pyarrow")
if not shutil.which("java"):
    pytest.skip("Spark needs Java", allow_module_level=True)

from spacy_arglink.spark import extract  # noqa: E402

MODEL = "watched_pipeline"
#: A pipeline package: the tiny pipeline, which logs its loads and batches and fails on demand.
PACKAGE = """
import json, os, spacy, torch
from tests.test_spark import annotate_fully

def log(what, **more):
    with open({log!r}, "a") as file:
        # Each executor has a working directory of its own.
        place = dict(worker=os.getpid(), executor=os.getcwd())
        print(json.dumps(dict(what=what, **place, **more)), file=file)

@spacy.Language.factory("watcher")
class Watcher:
    def __init__(self, nlp, name):
        self.vocab = nlp.vocab

    def __call__(self, doc):
        if doc.text == "Fail.":
            raise RuntimeError("no good: \\ud800")
        return annotate_fully(doc) if doc.text.startswith("Every key") else doc

    def pipe(self, docs, batch_size):
        docs = list(docs)
        log("batch", size=len(docs), threads=torch.get_num_threads())
        log("vocabulary", size=len(self.vocab.strings))
        yield from map(self, docs)

def load(**overrides):
    log("load")
    torch.set_num_threads(2)
    nlp = spacy.load({saved!r})
    nlp.max_length = 5000
    nlp.add_pipe("watcher")
    return nlp
"""


def annotate_fully(doc):
    """Results with the optional keys that the tiny pipeline never predicts."""
    parts = [doc[0:1], doc[2:3]]
    facts = {"status": "negated", "status_score": 0.5, "time": doc[4:5], "attributes": {"a": "b"}}
    inner = Event(trigger=doc[1:2], type="inner", date=doc._.reference_date, **facts)
    arguments = [
        Argument(role="cause", span=doc[1:2], event=inner),
        Argument(role="theme", span=doc[0:3], parts=parts, quantity=2, referent=doc[:1]),
    ]
    outer = Event(trigger=doc[3:4], type="outer", arguments=arguments)
    doc._.events = [inner, outer]
    doc._.event_links = [EventLink(source=inner, target=outer, kind="cause", score=0.5)]
    roles = [Argument(role="ARG1", span=doc[0:3], parts=parts)]
    doc._.predicates = [Event(trigger=doc[3:4], type="predicate", arguments=roles)]
    doc._.incidents = [Incident(events=doc._.events, score=0.5)]
    sense = "Contingency.Cause.Reason"
    doc._.discourse_relations = doc._.clause_relations = [
        DiscourseRelation(
            arg1=doc[0:3],
            arg1_parts=parts,
            arg2=doc[3:],
            kind="Explicit",
            sense=sense,
            gold_senses=[sense],
            connective="because",
            connective_parts=parts,
        )
    ]
    return doc


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spark")


@pytest.fixture(scope="module")
def spark(folder, saved):
    (folder / f"{MODEL}.py").write_text(PACKAGE.format(log=str(folder / "log"), saved=str(saved)))
    (about := folder / f"{MODEL}-1.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: {MODEL}\nVersion: 1\n")
    # Executors work under SPARK_HOME, which would be in site-packages.
    (home := folder / "home").mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder / "scratch"),
        "PYSPARK_PYTHON": sys.executable,
    }
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        # The standalone master and workers have no such switch: their pages use SPARK_LOCAL_IP.
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.executorEnv.PYTHONPATH": f"{ROOT}{os.pathsep}{folder}",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.execution.arrow.maxRecordsPerBatch": "4",
        "spark.task.maxFailures": "1",
        # No task starts before both executors are up.
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        builder = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]")
        with builder.config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def logged(folder):
    """The log's entries of one kind: those of this test, or all."""
    (log := folder / "log").touch()
    before = len(log.read_text().splitlines())

    def read(what, ever=False):
        entries = map(json.loads, log.read_text().splitlines()[0 if ever else before :])
        return [entry for entry in entries if entry["what"] == what]

    return read


@pytest.fixture(scope="module")
def nlp(saved):
    return spacy.load(saved)


def frame_of(spark, texts, partitions=1):
    """Made in the JVM, so that the only Python workers are those of `extract`."""
    values = [text.encode() if isinstance(text, str) else text for text in texts]
    literals = ", ".join("null" if value is None else f"X'{value.hex()}'" for value in values)
    rows = spark.range(0, len(texts), 1, partitions)
    return rows.selectExpr("id", f"string(array({literals})[id]) as text")


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def collected(results):
    rows = results.select(*LAYERS, "error").collect()
    return [without_nulls(row.asDict(recursive=True)) for row in rows]


def expected(doc):
    data = to_dict(doc)
    return close_to(without_nulls({key: data[key] for key in LAYERS}))


def test_two_executors_equal_one_process_and_load_once(spark, nlp, logged):
    gold = [*event_gold(nlp.vocab), *discourse_gold(nlp.vocab)]
    texts = [*(doc.text for doc in gold), "", " \n", f"😀 Café\0. {TEXT}"] * 2
    docs = [nlp(text) for text in texts]
    assert any(event.arguments for doc in docs for event in doc._.events)
    assert any(relation.sense for doc in docs for relation in doc._.discourse_relations)
    results = extract(frame_of(spark, texts, partitions=4), model=MODEL, batch_size=3)
    for _ in range(2):
        assert collected(results) == [expected(doc) for doc in docs]

    loads, batches = logged("load", ever=True), logged("batch")
    assert len({batch["executor"] for batch in batches}) == 2
    assert set(Counter(load["worker"] for load in loads).values()) == {1}
    assert len({batch["worker"] for batch in batches}) == 2
    assert max(batch["size"] for batch in batches) == 3
    assert {batch["threads"] for batch in batches} == {1}


def test_the_vocabulary_does_not_grow_with_the_rows(spark, logged):
    texts = [f"Zorb{number} came." for number in range(100, 160)]
    assert len(collected(extract(frame_of(spark, texts), model=MODEL, batch_size=2))) == 60
    sizes = [entry["size"] for entry in logged("vocabulary")]
    assert (len(sizes), max(sizes) - min(sizes) < 20) == (30, True), sizes


def test_a_bad_row_gets_an_error_and_spares_its_batch(spark, nlp):
    texts = [TEXT, None, "Fail.", TEXT, "a " * 2501, TEXT, b"ab\xff", TEXT, None]
    good = expected(nlp(TEXT))
    null = {"error": "text: the value is null."}
    long = "text: 5,002 characters, and the limit is 5,000. Split it into several documents."
    assert collected(extract(frame_of(spark, texts), model=MODEL)) == [
        good,
        null,
        {"error": r"RuntimeError: no good: \ud800"},
        good,
        {"error": long},
        good,
        {"error": "text: invalid UTF-8 at byte 2."},
        good,
        null,
    ]


def test_the_schema_holds_the_optional_keys(spark, nlp):
    text = "Every key is set here."
    results = extract(frame_of(spark, [text]), model=MODEL)
    assert collected(results) == [expected(annotate_fully(nlp(text)))]


@pytest.mark.parametrize(
    ("value", "order", "date", "error"),
    [
        ("date'2021-03-07'", None, "2021-03-07", None),
        ("timestamp'2021-03-07 23:30:00'", None, "2021-03-07", None),
        ("timestamp_ntz'2021-03-07 00:30:00'", None, "2021-03-07", None),
        ("'07/03/2021'", "dmy", "2021-03-07", None),
        ("'07/03/2021'", None, None, "day: '07/03/2021' is ambiguous.* Set `date_order` to dmy"),
        ("date(null)", None, None, None),
    ],
)
def test_a_date_column(spark, value, order, date, error):
    frame = frame_of(spark, ["Every key is set here."]).selectExpr("text", f"{value} as day")
    results = extract(frame, model=MODEL, date_column="day", date_order=order)
    (row,) = results.selectExpr("incidents[0].date", "error").collect()
    assert row[0] == date
    assert re.match(error, row.error) if error else row.error is None


def test_offsets_suit_substring(spark):
    results = extract(frame_of(spark, ["Every key😀é is set here."]), model=MODEL)
    triggers = results.selectExpr("text as whole", "inline(events.trigger)")
    rows = triggers.selectExpr("text", "substring(whole, start + 1, end - start)").collect()
    assert rows and all(quoted == cut for quoted, cut in rows)


def test_other_columns_pass_through(spark):
    frame = frame_of(spark, [TEXT, None]).selectExpr(
        "text collate utf8_lcase as `My.``Text`",
        "id",
        "1.50BD as id",
        "make_interval(1, 2, 0, 3) as span",
        "timestamp'+12345-01-02 03:04:05.000006' as far",
        "parse_json('{\"a\": [1]}') as variant",
        "map(array(1), named_struct('a', X'ff', 'a', double('nan'))) as nested",
        "null as nothing",
        "'mine' as error",
    )
    frame = frame.withMetadata("far", {"unit": "time"})
    results = extract(frame, "my.`text", model=MODEL, prefix="nlp.")
    own = len(frame.columns)
    assert results.schema.fields[:own] == frame.schema.fields
    added = ["events", "discourse_relations", "error", *list(LAYERS)[2:]]
    assert results.columns[own:] == [f"nlp.{name}" for name in added]

    def printed(rows):
        rows = rows.toDF(*(f"c{i}" for i in range(len(rows.columns))))
        return rows.selectExpr(*(f"string({name})" for name in rows.columns)).collect()

    assert [row[:own] for row in printed(results)] == [row[:] for row in printed(frame)]


def test_filters_cost_no_extra_runs(spark, logged):
    results = extract(frame_of(spark, [TEXT] * 4), model=MODEL)
    assert len(results.where("error is null and size(events) > 0 and id < 3").collect()) == 3
    assert sum(batch["size"] for batch in logged("batch")) == 3


def test_no_rows(spark):
    assert extract(frame_of(spark, [TEXT]).where("id > 0"), model=MODEL).collect() == []


def test_the_docs_example(spark, saved):
    page = (ROOT / "docs/spark.md").read_text("utf-8").replace("/models/news", str(saved))
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(source, {"spark": spark}, "spark.md", None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed


def test_predicates_come_on_request(spark, saved, tmp_path):
    spacy.load(saved, disable=["predicate_roles"]).to_disk(tmp_path)
    frame = frame_of(spark, [TEXT])
    results = (extract(frame, model=tmp_path, predicates=on) for on in (False, True))
    assert [result.first().predicates is None for result in results] == [True, False]


def test_the_small_size_reaches_the_executors(spark):
    (row,) = collected(extract(frame_of(spark, [TEXT]), size="small"))
    assert row == expected(load(size="small")(TEXT))


def test_a_pipeline_that_cannot_load_fails_the_job(spark, tmp_path):
    results = extract(frame_of(spark, [TEXT]), model=tmp_path / "absent")
    with pytest.raises(pyspark.errors.PythonException, match="cannot load .*absent.*E050"):
        results.collect()


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ("'a' as body", {}, r"no column 'text'. The columns are \['body'\]"),
        ("1 as text", {}, "must be a string, not int"),
        ("'a' as text, 'b' as Text", {}, "2 columns are named 'text'"),
        ("'a' as text, 1 as Events, 2 as error", {}, r"already has .*\['Events', 'error'\]"),
        ("'a' as text, 1 as my_error", {"prefix": "my_"}, r"already has .*\['my_error'\]"),
        ("'a' as text", {"column": 0}, "a column's name"),
        ("'a' as text, 1 as day", {"date_column": "day"}, "a timestamp or a string, not int"),
        ("'a' as text", {"date_column": "day"}, "no column 'day'"),
        ("'a' as text", {"date_order": "DMY"}, "one of dmy, mdy, ymd"),
        ("'a' as text", {"size": "large"}, "'base' or 'small', not 'large'"),
        ("'a' as text", {"size": "small", "model": MODEL}, "does not go with a model"),
        ("'a' as text", {"batch_size": 0}, "at least 1"),
        ("'a' as text", {"model": spacy.blank("en")}, "nlp.to_disk"),
    ],
)
def test_bad_arguments_are_refused_at_once(spark, columns, options, message):
    with pytest.raises(ArglinkError, match=message):
        extract(spark.sql(f"select {columns}"), **options)


def test_without_pyspark_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    monkeypatch.delitem(sys.modules, "spacy_arglink.spark")
    with pytest.raises(ImportError, match=r"spacy-arglink\[spark\]"):
        importlib.import_module("spacy_arglink.spark")
