"""`arglink train`, `calibrate` and `tune`."""

import json
import random
import re
import shutil

import pytest
import spacy
from filelock import FileLock

from spacy_arglink import Argument, Event
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.pipe import calibration
from spacy_arglink.pipe.head import Head
from spacy_arglink.training import pipeline, run, thresholds
from spacy_arglink.training.init import write_config

from ..support import TEXT, all_gold, event_gold, links

SMALL = {
    f"components.{head}.model.{key}": value
    for head in ("event_trigger", "arg_linker")
    for key, value in {"width": 16, "tok2vec.width": 16, "tok2vec.depth": 1}.items()
} | {"components.arg_linker.model.context_layers": 0, "training.batcher.size": 60}


def sentences(nlp, count, seed):
    """Single sentences. Some name no maker, which a neighbour in a paragraph then offers."""
    rng, docs = random.Random(seed), []
    for _ in range(count):
        maker, item = rng.choice(["Acme", "Borg", None]), rng.choice(["kettles", "lamps"])
        doc = nlp.make_doc(f"{maker or 'They'} recalled {item}.")
        arguments = [Argument(role="maker", span=doc[:1])] if maker else []
        arguments.append(Argument(role="item", span=doc[2:3]))
        doc._.events = [Event(trigger=doc[1:2], type="recall", arguments=arguments)]
        docs.append(doc)
    return docs


@pytest.fixture
def train(arglink, blank, tmp_path):
    """Runs `arglink train` for some steps on the config of `arglink init --encoder cnn`."""
    write_docs(sentences(blank, 15, 0), tmp_path / "train.spacy")
    write_docs(sentences(blank, 5, 1), tmp_path / "dev.spacy")
    options = ["--encoder", "cnn", "--lang", "xx"]  # this language's tokenizer loads quickly
    _, out, _ = arglink("init", "train.spacy", "dev.spacy", *options, "-o", "own.cfg")
    assert out.endswith("Next: arglink train own.cfg -o trained\n")

    def command(folder, *options, steps=4, every=2):
        settings = SMALL | {"training.max_steps": steps, "training.eval_frequency": every}
        overrides = [f"--{key}={value}" for key, value in settings.items()]
        return arglink("train", "own.cfg", "-o", folder, *overrides, *options)

    return command


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(thresholds, "GRID", (0.1, 0.5))


@pytest.fixture
def killing(monkeypatch):
    """Interrupts the next run just after its first checkpoint."""

    def save_and_die(*arguments, save=run.save_checkpoint):
        save(*arguments)
        monkeypatch.setattr(run, "save_checkpoint", save)
        raise KeyboardInterrupt

    return lambda: monkeypatch.setattr(run, "save_checkpoint", save_and_die)


def test_single_sentences_train_a_pipeline_for_paragraphs(train, arglink, quick, monkeypatch):
    monkeypatch.setattr(calibration, "LEAST", 3)
    rate = ["--training.optimizer.learn_rate.initial_rate=0.02"]
    rate += ["--training.optimizer.learn_rate.warmup_steps=2"]
    code, out, err = train("out", *rate, steps=30, every=30)
    assert code == 0, err
    assert re.search(r"step 30/30, \d+ s, \d\d:\d\d left", out)
    assert out.index("Calibrated arg_linker") < out.index("arg_linker: threshold")
    nlp = spacy.load("out")
    assert nlp.get_pipe("arg_linker").cfg["calibration"]
    assert not (nlp.path / pipeline.WORK_FOLDER).exists()
    assert nlp.meta["performance"]["e2e_typed_link_f"] == 1
    assert [
        links(event) for event in nlp("Borg recalled lamps. They recalled kettles.")._.events
    ] == [
        [("item", "lamps"), ("maker", "Borg")],
        [("item", "kettles")],
    ]
    joined = json.loads(arglink("evaluate", "out", "dev.spacy", "--join", 5, "--json")[1])
    assert joined["e2e_link_f"] > 0.97
    _, out, err = arglink("extract", "-", "-m", "out", stdin=b"Acme recalled lamps.")
    assert json.loads(out)["events"][0]["type"] == "recall" and "event_trigger" not in err


def test_a_killed_cnn_ends_where_an_unbroken_one_does(train, arglink, quick, killing):
    train("unbroken")
    killing()
    code, _, err = train("killed")
    assert (code, "The same command goes on" in err) == (130, True)
    assert "has not finished" in arglink("evaluate", "killed", "dev.spacy")[2]
    assert "Resuming after step 2 of 4" in train("killed")[1]
    killed, unbroken = (spacy.load(name).pipeline for name in ("killed", "unbroken"))
    for (_, ours), (_, theirs) in zip(killed, unbroken, strict=True):
        for a, b in zip(ours.model.walk(), theirs.model.walk(), strict=True):
            assert all(a.get_param(k) == pytest.approx(b.get_param(k)) for k in a.param_names)
        assert ours.threshold == theirs.threshold
    code, out, _ = train("killed")
    assert (code, "already trained" in out, "step 4/4" in out) == (0, True, False)
    assert "training.dropout was 0.1 and is 0.2" in train("killed", "--training.dropout=0.2")[2]


def test_another_run_is_refused_and_the_change_named(train, blank, quick, killing, tmp_path):
    killing()
    train("out")
    for name in ("train", "dev"):
        write_docs(sentences(blank, 5, 2), tmp_path / f"{name}.spacy")
    assert "the training data changed; the dev data changed. Add --force" in train("out")[2]
    killing()
    assert "Replacing the unfinished run" in train("out", "--force")[1]
    killing()
    assert "Resuming after step 2" in train("out", "--force")[1]


def test_what_cannot_train_says_why(train, arglink, tmp_path):
    def error(*result):
        assert result[0] == 1
        return result[2]

    assert "missing.spacy" in error(*train("out", "--paths.dev", "missing.spacy"))
    assert "event_triger" in error(*train("out", "--components.event_trigger.factory=event_triger"))
    assert not (tmp_path / "out").exists()
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/config.cfg").write_text("[nlp]\n")
    assert "has a config.cfg already" in error(*train("taken"))
    assert "would overwrite it" in error(*arglink("train", "taken/config.cfg", "-o", "taken"))
    assert "no [components]" in error(*arglink("train", "taken/config.cfg", "-o", "out"))
    (work := tmp_path / "busy" / pipeline.WORK_FOLDER).mkdir(parents=True)
    with FileLock(work / "lock"):
        assert "another `arglink train`" in error(*train("busy"))


def test_attributes_alone_train_and_need_given_triggers(arglink, blank, tmp_path):
    (tmp_path / "brat").mkdir()
    for name, adverb, line in (("a", "never", "A1\tNegated E1\n"), ("b", "often", "")):
        (tmp_path / f"brat/{name}.txt").write_text(f"Zorbex {adverb} caused a rash.")
        events = "T1\tAdverse 13 19\tcaused\nE1\tAdverse:T1\n"
        (tmp_path / f"brat/{name}.ann").write_text(events + line)
    arglink("convert", "brat", "gold.spacy", "--lang", "xx")
    options = ["--encoder", "cnn", "--lang", "xx", "--only", "event_status", "--epochs", 100]
    arglink("init", "gold.spacy", "gold.spacy", *options, "-o", "own.cfg")
    _, out, _ = arglink("train", "own.cfg", "-o", "out")
    assert out.endswith("Next: arglink evaluate out DATA --given triggers\n")
    _, out, _ = arglink("evaluate", "out", "gold.spacy", "--given", "triggers", "--json")
    assert json.loads(out)["attribute_f"] == 1
    assert "has no event_trigger" in arglink("extract", "brat/a.txt", "-m", "out")[2]


def test_every_head_trains_on_a_transformer(arglink, blank, encoder, quick, tmp_path):
    write_docs(all_gold(blank.vocab), gold := tmp_path / "gold.spacy")
    write_config([gold], [gold], tmp_path / "all.cfg", lang="xx", encoder=str(encoder))
    config = spacy.util.load_config(tmp_path / "all.cfg")
    heads = config["nlp"]["pipeline"][1:-1]
    options = [f"--components.{head}.model.width=16" for head in heads]
    options += ["--training.max_steps=1", "--corpora.dev.*.dev_nothing.limit=1"]
    code, out, err = arglink("train", "all.cfg", "-o", "out", *options)
    assert code == 0, err
    assert spacy.load("out").pipe_names[1:-1] == heads
    for name in (head for head in heads if "threshold" in config["components"][head]):
        assert re.search(rf"{name}(:| keeps its) threshold", out)


def test_tune_finds_thresholds_for_every_head(arglink, saved, blank, quick, tmp_path):
    write_docs(all_gold(blank.vocab), tmp_path / "dev.spacy")
    shutil.copytree(saved, tmp_path / "model")
    config = spacy.util.load_config(saved / "config.cfg")
    heads = [name for name, section in config["components"].items() if "threshold" in section]
    for name in heads:
        config["components"][name]["threshold"] = 1.0
    config.to_disk(tmp_path / "model/config.cfg")
    code, out, err = arglink("tune", "model", "dev.spacy")
    assert code == 0, err
    nlp = spacy.load("model")
    for name in heads:
        value, score = re.search(rf"{name}: threshold .*?(\S+), dev .* -> ([\d.]+)", out).groups()
        assert nlp.get_pipe(name).threshold == float(value) and float(score) > 0
    assert links(nlp(TEXT)._.events[0])


def test_a_head_that_gets_nothing_right_keeps_its_threshold(saved, blank, quick, capsys):
    nlp, gold = spacy.load(saved), blank(TEXT)
    gold._.events = [Event(trigger=gold[-1:], type=event_gold(blank.vocab)[0]._.events[0].type)]
    nlp.get_pipe("event_trigger").threshold = 1.0
    thresholds.tune_thresholds(nlp, [gold])
    assert "event_trigger keeps its threshold: it gets next to nothing" in capsys.readouterr().out
    assert nlp.get_pipe("event_trigger").threshold == 1.0


def test_partial_gold_does_not_move_the_trigger_threshold(arglink, exported, blank, quick):
    write_docs(event_gold(blank.vocab), gold := exported.parent / "partial.spacy")
    assert "--output" in arglink("tune", exported, gold)[2]
    code, out, _ = arglink("tune", exported, gold, "-o", "copy")
    assert (code, "event_trigger keeps its threshold: dev marks only some" in out) == (0, True)
    assert spacy.load("copy").get_pipe("event_trigger").threshold == 0.3
    assert "not empty" in arglink("tune", exported, gold, "-o", "copy")[2]


def test_calibrate_changes_only_what_the_gold_can_fit(arglink, saved, blank, tmp_path, monkeypatch):
    write_docs(event_gold(blank.vocab), tmp_path / "dev.spacy")
    nlp = spacy.load(saved)
    nlp.get_pipe("event_status").cfg["calibration"] = earlier = {"status": [0.5, 0.1]}
    nlp.to_disk("model")
    code, out, err = arglink("calibrate", "model", "dev.spacy")
    assert (code, "needs 200 predictions" in out, "cannot adjust" in err) == (1, True, True)
    monkeypatch.setattr(calibration, "LEAST", 3)
    assert "Next: arglink tune model dev.spacy" in arglink("calibrate", "model", "dev.spacy")[1]
    heads = {name: head for name, head in spacy.load("model").pipeline if isinstance(head, Head)}
    assert heads["arg_linker"].cfg["calibration"]["PROPOSED"] != [1, 0]
    assert heads["event_status"].cfg["calibration"] == earlier
