"""Applying the flags of `arglink extract` to a loaded pipeline."""

from spacy.language import Language

from ..errors import ArglinkError
from ..pipe.head import Head, check_threshold
from ..tasks.arg_linker.component import ArgLinker
from ..tasks.discourse_rel.component import DiscourseRel
from ..tasks.event_trigger.component import EventTrigger


def tune(
    nlp: Language,
    *,
    no_events: bool,
    no_discourse: bool,
    trigger_threshold: float | None,
    argument_threshold: float | None,
) -> None:
    for name, component in nlp.pipeline:
        unwanted = no_discourse if isinstance(component, DiscourseRel) else no_events
        if isinstance(component, Head) and unwanted:
            nlp.disable_pipe(name)
    heads = [component for _, component in nlp.pipeline if isinstance(component, Head)]
    if not heads:
        raise ArglinkError("There is nothing to extract: no component of spacy-arglink would run.")
    for option, kind, value in (
        ("--trigger-threshold", EventTrigger, trigger_threshold),
        ("--argument-threshold", ArgLinker, argument_threshold),
    ):
        if value is None:
            continue
        if not (chosen := [head for head in heads if isinstance(head, kind)]):
            raise ArglinkError(f"{option} is for {kind.factory}, which would not run.")
        for head in chosen:
            head.threshold = check_threshold(value, option)
