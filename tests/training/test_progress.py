from spacy_arglink.training import progress


def test_a_log_gets_the_time_left_with_the_evaluations_to_come(monkeypatch, capsys):
    clock = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: clock[0])
    shown = progress.Progress(done=10, total=60, eval_frequency=30)
    while shown.done < 60:
        clock[0] += 3
        shown.step({"head": 0.5})
        if shown.evaluation_due:
            with shown.evaluating():
                clock[0] += 20
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == [
        "step 12/60, 6 s, 02:24 left, losses: head 0.500",
        "step 17/60, 21 s, 02:09 left, losses: head 0.500",
    ]
    assert "step 31/60, 83 s, 01:47 left, losses: head 0.500" in lines
