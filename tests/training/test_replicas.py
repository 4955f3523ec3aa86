import multiprocessing
import os

import pytest
import spacy
import torch
from safetensors.torch import load_file

from spacy_arglink import ArglinkError
from spacy_arglink.backend.replicas import plan_rounds, train_replicas
from spacy_arglink.training import run

from ..support import ROOT


def test_a_round_ends_at_each_evaluation():
    rounds = plan_rounds(range(3, 41), processes=2, eval_frequency=20)
    assert [(r.start, r.stop) for r in rounds] == [(3, 15), (15, 20), (20, 32), (32, 40), (40, 41)]


def test_every_step_is_taken_once_and_the_weights_are_averaged():
    weight = torch.zeros(2)

    def take(steps):
        for step in steps:
            weight.add_(step)
            yield {"step": step}

    rounds = train_replicas(take, [weight], [range(4), range(4, 6), range(6, 7)], processes=2)
    seen = [(sorted(each["step"] for each in losses), weight[1].item()) for losses in rounds]
    assert seen == [([0, 1, 2, 3], 3), ([4, 5], 7.5), ([6], 13.5)]
    assert not multiprocessing.active_children()


def refuse():
    raise ArglinkError("Bad gold.")


@pytest.mark.parametrize(
    ("fault", "message"), [(refuse, "Bad gold"), (lambda: os._exit(1), "process has died")]
)
def test_a_fault_in_another_process_ends_the_run(fault, message):
    def take(steps):
        return (fault() if step else {} for step in steps)

    with pytest.raises(ArglinkError, match=message):
        list(train_replicas(take, [torch.zeros(1)], [range(2)], processes=2))


def test_a_run_in_two_processes_keeps_its_schedule_and_resumes_in_one(
    overrides, tmp_path, monkeypatch
):
    config = spacy.util.load_config(ROOT / "configs/default.cfg", overrides)
    rates = []

    def save_and_die(path, nlp, optimizer, progress, save=run.save_checkpoint):
        rates.append(optimizer.learn_rate)
        save(path, nlp, optimizer, progress)
        if progress.step == 8:
            raise KeyboardInterrupt

    monkeypatch.setattr(run, "save_checkpoint", save_and_die)
    with pytest.raises(KeyboardInterrupt):
        run.train(config, tmp_path, processes=2)
    assert not multiprocessing.active_children()
    before = load_file(tmp_path / run.CHECKPOINT_FILE)
    before = {key: tensor.clone() for key, tensor in before.items()}
    run.train(config, tmp_path)
    after = load_file(tmp_path / run.CHECKPOINT_FILE)
    assert any(not after[key].equal(before[key]) for key in before)
    # The first process took step 3 of the first four, and step 7 of the first eight.
    assert rates == pytest.approx([0.01, 0.01 * 5 / 9, 0])


def test_no_processes_are_refused(tmp_path):
    with pytest.raises(ArglinkError, match="--processes must be 1 or more"):
        run.train(None, tmp_path, processes=0)
