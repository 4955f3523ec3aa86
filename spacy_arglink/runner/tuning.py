"""Applying the flags of `arglink extract` to a loaded pipeline."""

from spacy.language import Language

from ..errors import ArglinkError
from ..pipe.head import Head, check_threshold
from ..pipe.task import all_tasks


def tune(
    nlp: Language,
    *,
    no_events: bool,
    no_discourse: bool,
    predicates: bool | None = None,
    trigger_threshold: float | None,
    argument_threshold: float | None,
) -> None:
    flags = {"--no-events": no_events, "--no-discourse": no_discourse}
    for name, component in nlp.pipeline:
        if isinstance(component, Head) and flags.get(component.task.off_flag):
            nlp.disable_pipe(name)
    if predicates:
        _enable_predicates(nlp)
    heads = [component for _, component in nlp.pipeline if isinstance(component, Head)]
    if not heads:
        raise ArglinkError("There is nothing to extract: no component of spacy-arglink would run.")
    thresholds = {
        "--trigger-threshold": trigger_threshold,
        "--argument-threshold": argument_threshold,
    }
    for task in all_tasks():
        if (value := thresholds.get(option := task.threshold_option or "")) is None:
            continue
        if not (chosen := [head for head in heads if head.task is task]):
            raise ArglinkError(f"{option} is for {task.name}, which would not run.")
        for head in chosen:
            head.threshold = check_threshold(value, option)


def _enable_predicates(nlp: Language) -> None:
    names = [n for n in nlp.component_names if nlp.get_pipe_meta(n).factory == "predicate_roles"]
    if not names:
        raise ArglinkError(
            "--predicates needs the component predicate_roles, and this pipeline has only "
            f"{', '.join(nlp.component_names)}. The shipped pipeline has it: leave out -m."
        )
    for name in names:
        nlp.enable_pipe(name)
