"""The papers' tables, on invented corpora with a tiny encoder."""

import json
import shlex
import shutil

import pytest
import spacy
import srsly
from weasel.util import load_project_config, parse_config_overrides

from spacy_arglink import ArglinkError
from spacy_arglink.cli.papers import app
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.recipes.papers.plan import read_tables
from spacy_arglink.recipes.papers.tables import run_tables
from spacy_arglink.recipes.papers.trial import Trial
from spacy_arglink.training import run

from ..corpora import samples
from ..corpora.test_mentions import RECORD
from ..support import CORPORA, ROOT

DEFINITIONS = ROOT / "configs/papers/tables.yml"


@pytest.fixture(scope="module")
def licensed(tmp_path_factory):
    root = tmp_path_factory.mktemp("licensed corpora")
    for name in ("wsj_0001", "wsj_0201", "wsj_2101"):
        samples.write_pdtb2(root / "pdtb2", name)
    for split in ("train", "dev", "test", "blind-test"):
        samples.write_conll16(root / f"conll16/conll16st-en-{split}")
        samples.write_records(root / f"ace/{split}.oneie.json", [RECORD | {"sent_id": "d-0"}])
    return {name: root / name for name in ("ace", "pdtb2", "conll16")}


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("chen-table-3", "independent"),
        ("chen-table-4", "independent"),
        ("chen-table-5", "independent"),
        ("liu-table-2", "siamese"),
        ("liu-table-3", "siamese"),
        ("liu-table-4", "source-self-attention"),
        ("liu-table-5", "no-se"),
        ("open-rams", "joint"),
        ("open-gdtb", "full"),
    ],
)
def test_each_command_of_the_project_fills_its_table(
    command, row, licensed, encoder, tmp_path, monkeypatch, capsys
):
    overrides = f" --paths.encoder '{encoder}' --training.max_epochs 2"
    if row == "joint":
        overrides += " --components.arg_linker.model.heads 2"
    variables = {**licensed, "assets": CORPORA, "work": tmp_path / "work"}
    variables |= {"rows": row, "overrides": overrides}
    flags = [str(part) for name, value in variables.items() for part in (f"--vars.{name}", value)]
    shutil.copy(ROOT / "project.yml", tmp_path)
    project = load_project_config(tmp_path, overrides=parse_config_overrides(flags))
    (script,) = [entry["script"][-1] for entry in project["commands"] if entry["name"] == command]
    monkeypatch.chdir(ROOT)
    app(shlex.split(script)[3:], standalone_mode=False)

    output, tables = capsys.readouterr().out, list(tmp_path.glob(f"work/*/*.{row}.md"))
    assert len(tables) == 1 + command.startswith("open")
    for path in tables:
        text = path.read_text("utf-8")
        assert text in output
        name, *cells = (cell.strip() for cell in text.splitlines()[2].strip("|").split("|"))
        expected = []
        for column in read_tables(DEFINITIONS)[path.name.split(".")[0]].columns:
            run_folder = path.parent / "runs" / column.task.name / row / "seed-0"
            score = srsly.read_json(run_folder / "scores.json")["scores"]
            for key in column.score:  # only a distance may be missing: no fixture link has it
                score = score.get(key) if key[-1] in "12" else score and score[key]
            expected.append("-" if score is None else f"{100 * score:.1f}")
        assert (name, cells) == (row, expected)


def test_a_run_counts_in_epochs_resumes_and_leaves_a_model(encoder, tmp_path, monkeypatch, capsys):
    def save_and_die(path, nlp, optimizer, progress, save=run.save_checkpoint):
        if progress.step == 4:
            raise KeyboardInterrupt
        save(path, nlp, optimizer, progress)

    overrides = {
        "paths.encoder": str(encoder),
        "training.max_epochs": 3,
        "training.batcher.size": 4,
    }
    options = {"work": tmp_path, "seeds": 1, "rows": ["independent"], "overrides": overrides}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "save_checkpoint", save_and_die)
        run_tables(DEFINITIONS, ["chen-4"], folders={"rams": CORPORA / "rams"}, **options)
    run_tables(DEFINITIONS, ["chen-4"], folders={"rams": CORPORA / "rams"}, **options)
    assert "Resuming after step 2 of 6" in capsys.readouterr().out
    nlp = load_model(tmp_path / "runs/rams/independent/seed-0")
    training = nlp.config.interpolate()["training"]
    assert (training["eval_frequency"], training["patience"]) == (2, 20)
    assert training["optimizer"]["learn_rate"]["total_steps"] == 6
    with pytest.raises(ArglinkError, match="system.seed is set for each run"):
        options["overrides"] = {"system.seed": 7}
        run_tables(DEFINITIONS, ["chen-4"], folders={"rams": CORPORA / "rams"}, **options)


def test_seeds_are_averaged_and_a_finished_run_is_kept(encoder, tmp_path, monkeypatch):
    def table(epochs):
        overrides = {"paths.encoder": str(encoder), "training.max_epochs": epochs}
        options = {"work": tmp_path, "seeds": 2, "rows": ["independent"], "overrides": overrides}
        run_tables(DEFINITIONS, ["chen-4"], folders={"rams": CORPORA / "rams"}, **options)
        return (tmp_path / "chen-4.independent.md").read_text("utf-8")

    table(1)
    runs = sorted(tmp_path.glob("runs/rams/independent/*"))
    assert len({(folder / "weights.safetensors").read_bytes() for folder in runs}) == 2
    for folder, score in zip(runs, (0.7, 0.8), strict=True):
        stored = srsly.read_json(folder / "scores.json")
        stored["scores"]["test"]["link_f"] = score
        (folder / "scores.json").write_text(json.dumps(stored))
    monkeypatch.setattr(run, "train", None)
    assert "| 75.0 (7.1) |" in table(1)
    with pytest.raises(ArglinkError, match="another config or other data"):
        table(2)


def test_every_run_of_every_table_has_a_valid_config(tmp_path):
    tables = read_tables(DEFINITIONS).values()
    runs = {(r.name, c.task.name): (r, c.task) for t in tables for r in t.rows for c in t.columns}
    data = {"train": tmp_path, "dev": tmp_path}
    for row, task in runs.values():
        config = Trial(row, task, 0, data, tmp_path, {}).config()
        weights = config["training"]["score_weights"]
        assert [key for key, weight in weights.items() if weight] == [task.select]
    for row, task in {row.name: (row, task) for row, task in runs.values()}.values():
        config = Trial(row, task, 0, data, tmp_path, {}).config()
        assert spacy.util.load_model_from_config(config, auto_fill=True).pipe_names


@pytest.mark.parametrize(
    ("table", "rows", "cause"),
    [
        ("liu-2", [], "needs the corpus 'conll16', whose folder is not set"),
        ("chen-3", [], r"expected one entry that matches train.*found none"),
        ("liu-9", [], "Unknown table 'liu-9'"),
        ("liu-2", ["joint"], "Unknown row 'joint': expected one of siamese, full"),
    ],
)
def test_mistakes_show_before_any_training(licensed, tmp_path, monkeypatch, table, rows, cause):
    monkeypatch.setattr(run, "train", None)
    options = {"work": tmp_path, "seeds": 1, "rows": rows, "overrides": {}}
    folders = {"pdtb2": licensed["pdtb2"], "ace": licensed["pdtb2"]}
    with pytest.raises(ArglinkError, match=cause):
        run_tables(DEFINITIONS, [table], folders=folders, **options)
