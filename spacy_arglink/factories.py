"""The component factories.

Every `spacy.blank()` imports this module, so the components are imported only when they are made.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

Component = Callable[[Doc], Doc]


def _shipped(architecture: str) -> dict[str, Any]:
    return {
        "@architectures": architecture,
        "tok2vec": {"@architectures": "spacy_arglink.ShippedEncoder.v1"},
    }


@Language.factory(
    "arglink_transformer",
    default_config={
        "model": {"@architectures": "spacy_arglink.Encoder.v1"},
        "max_batch_items": 16384,
    },
    assigns=["token.is_sent_start"],
)
def make_transformer(nlp: Language, name: str, model: Model, max_batch_items: int) -> Component:
    from .pipe.transformer import ArglinkTransformer

    return ArglinkTransformer(nlp.vocab, model, name=name, max_batch_items=max_batch_items)


@Language.factory(
    "event_trigger",
    default_config={
        "model": _shipped("spacy_arglink.TriggerFinder.v1"),
        "triggers_key": "triggers",
        "threshold": 0.3,
        "scorer": {"@scorers": "spacy_arglink.trigger_scorer.v1"},
    },
    assigns=["doc.spans", "doc._.events"],
    default_score_weights={"trigger_f": 1.0, "trigger_id_r": 0.0, "events_per_100_words": None},
)
def make_event_trigger(
    nlp: Language,
    name: str,
    model: Model,
    triggers_key: str,
    threshold: float,
    scorer: Callable | None,
) -> Component:
    from .tasks.event_trigger.component import EventTrigger

    return EventTrigger(
        nlp.vocab, model, name, triggers_key=triggers_key, threshold=threshold, scorer=scorer
    )


@Language.factory(
    "arg_linker",
    default_config={
        "model": _shipped("spacy_arglink.JointLinker.v1"),
        "triggers_key": "triggers",
        "candidates_key": "candidates",
        "candidates": "proposals",
        "link_all": False,
        "threshold": 0.25,
        "second_role_threshold": 0.4,
        "context_sentences": 2,
        "context_words": 128,
        "scorer": {"@scorers": "spacy_arglink.link_scorer.v1"},
    },
    requires=["doc.spans"],
    assigns=["doc._.events"],
    default_score_weights={"link_f": 1.0, "e2e_link_f": 1.0},
)
def make_arg_linker(
    nlp: Language,
    name: str,
    model: Model,
    triggers_key: str,
    candidates_key: str,
    candidates: str,
    link_all: bool,
    threshold: float,
    second_role_threshold: float,
    context_sentences: int,
    context_words: int,
    scorer: Callable | None,
) -> Component:
    from .tasks.arg_linker.component import ArgLinker

    return ArgLinker(
        nlp.vocab,
        model,
        name,
        triggers_key=triggers_key,
        candidates_key=candidates_key,
        candidates=candidates,
        link_all=link_all,
        threshold=threshold,
        second_role_threshold=second_role_threshold,
        context_sentences=context_sentences,
        context_words=context_words,
        scorer=scorer,
    )


@Language.factory(
    "discourse_rel",
    default_config={
        "model": _shipped("spacy_arglink.MatchingFusion.v1"),
        "arg1_key": "discourse_arg1",
        "arg2_key": "discourse_arg2",
        "flat_senses": False,
        "scorer": {"@scorers": "spacy_arglink.relation_scorer.v1"},
    },
    assigns=["doc._.discourse_relations"],
    default_score_weights={"sense_acc_2": 1.0, "kind_acc": 0.0, "relations_per_kind": None},
)
def make_discourse_rel(
    nlp: Language,
    name: str,
    model: Model,
    arg1_key: str,
    arg2_key: str,
    flat_senses: bool,
    scorer: Callable | None,
) -> Component:
    from .tasks.discourse_rel.component import DiscourseRel

    return DiscourseRel(
        nlp.vocab,
        model,
        name,
        arg1_key=arg1_key,
        arg2_key=arg2_key,
        flat_senses=flat_senses,
        scorer=scorer,
    )


@Language.factory(
    "event_status",
    default_config={
        "model": _shipped("spacy_arglink.StatusClassifier.v1"),
        "triggers_key": "triggers",
        "scorer": {"@scorers": "spacy_arglink.status_scorer.v1"},
    },
    assigns=["doc._.events"],
    default_score_weights={"status_macro_f": 1.0},
)
def make_event_status(
    nlp: Language, name: str, model: Model, triggers_key: str, scorer: Callable | None
) -> Component:
    from .tasks.event_status.component import EventStatus

    return EventStatus(nlp.vocab, model, name, triggers_key=triggers_key, scorer=scorer)


@Language.factory(
    "event_time",
    default_config={
        "model": _shipped("spacy_arglink.TimePointer.v1"),
        "triggers_key": "triggers",
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_arglink.time_scorer.v1"},
    },
    assigns=["doc._.events"],
    default_score_weights={"time_f": 1.0, "date_f": 0.0},
)
def make_event_time(
    nlp: Language,
    name: str,
    model: Model,
    triggers_key: str,
    threshold: float,
    scorer: Callable | None,
) -> Component:
    from .tasks.event_time.component import EventTime

    return EventTime(
        nlp.vocab, model, name, triggers_key=triggers_key, threshold=threshold, scorer=scorer
    )


@Language.factory(
    "arg_referent",
    default_config={
        "model": _shipped("spacy_arglink.ReferentPointer.v1"),
        "triggers_key": "triggers",
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_arglink.referent_scorer.v1"},
    },
    assigns=["doc._.events"],
    default_score_weights={"referent_f": 1.0},
)
def make_arg_referent(
    nlp: Language,
    name: str,
    model: Model,
    triggers_key: str,
    threshold: float,
    scorer: Callable | None,
) -> Component:
    from .tasks.arg_referent.component import ArgReferent

    return ArgReferent(
        nlp.vocab, model, name, triggers_key=triggers_key, threshold=threshold, scorer=scorer
    )


@Language.factory(
    "event_links",
    default_config={
        "model": _shipped("spacy_arglink.EventPairs.v1"),
        "triggers_key": "triggers",
        "threshold": 0.4,
        "cause_threshold": 0.3,
        "before_threshold": 0.35,
        "plot_links": False,
        "scorer": {"@scorers": "spacy_arglink.incident_scorer.v1"},
    },
    assigns=["doc._.events", "doc._.incidents", "doc._.event_links"],
    default_score_weights={
        "incident_pair_f": 1.0,
        "incident_f": 0.0,
        "cause_link_f": 0.0,
        "before_link_f": 0.0,
    },
)
def make_event_links(
    nlp: Language,
    name: str,
    model: Model,
    triggers_key: str,
    threshold: float,
    cause_threshold: float,
    before_threshold: float,
    plot_links: bool,
    scorer: Callable | None,
) -> Component:
    from .tasks.event_links.component import EventLinks

    return EventLinks(
        nlp.vocab,
        model,
        name,
        triggers_key=triggers_key,
        threshold=threshold,
        cause_threshold=cause_threshold,
        before_threshold=before_threshold,
        plot_links=plot_links,
        scorer=scorer,
    )


@Language.factory(
    "clause_rel",
    default_config={
        "model": _shipped("spacy_arglink.ClauseParser.v1"),
        "connectives_key": "connectives",
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_arglink.clause_scorer.v1"},
    },
    assigns=["doc._.clause_relations"],
    default_score_weights={"explicit_f": 1.0, "connective_f": 0.0},
)
def make_clause_rel(
    nlp: Language,
    name: str,
    model: Model,
    connectives_key: str,
    threshold: float,
    scorer: Callable | None,
) -> Component:
    from .tasks.clause_rel.component import ClauseRel

    return ClauseRel(
        nlp.vocab, model, name, connectives_key=connectives_key, threshold=threshold, scorer=scorer
    )


@Language.factory(
    "predicate_roles",
    default_config={
        "model": _shipped("spacy_arglink.RoleLabeller.v1"),
        "predicates_key": "predicates",
        "threshold": 0.5,
        "role_threshold": 0.4,
        "scorer": {"@scorers": "spacy_arglink.predicate_scorer.v1"},
    },
    assigns=["doc._.predicates"],
    default_score_weights={"predicate_role_f": 1.0, "predicate_f": 0.0},
)
def make_predicate_roles(
    nlp: Language,
    name: str,
    model: Model,
    predicates_key: str,
    threshold: float,
    role_threshold: float,
    scorer: Callable | None,
) -> Component:
    from .tasks.predicate_roles.component import PredicateRoles

    return PredicateRoles(
        nlp.vocab,
        model,
        name,
        predicates_key=predicates_key,
        threshold=threshold,
        role_threshold=role_threshold,
        scorer=scorer,
    )


def _taught(head: str, threshold: float) -> Callable:
    """The factory that adds taught types to a head. It takes all of that head's settings."""
    meta = Language.get_factory_meta(head)
    model = {"@architectures": "spacy_arglink.BorrowedHead.v1", "component": head}
    own = {"model": model, "weights": "base", "alone": False, "taught_threshold": threshold}
    return Language.factory(
        f"taught_{head}",
        default_config={**(meta.default_config or {}), **own},
        requires=meta.requires,
        assigns=meta.assigns,
        default_score_weights=meta.default_score_weights or {},
    )


@_taught("event_trigger", 0.4)
def make_taught_trigger(
    nlp: Language,
    name: str,
    model: Model,
    weights: str,
    alone: bool,
    taught_threshold: float,
    triggers_key: str,
    threshold: float,
    scorer: Callable | None,
) -> Component:
    from .teaching.components import TaughtTrigger

    return TaughtTrigger(
        nlp.vocab,
        model,
        name,
        weights=weights,
        alone=alone,
        taught_threshold=taught_threshold,
        triggers_key=triggers_key,
        threshold=threshold,
        scorer=scorer,
    )


@_taught("arg_linker", 0.25)
def make_taught_linker(
    nlp: Language,
    name: str,
    model: Model,
    weights: str,
    alone: bool,
    taught_threshold: float,
    triggers_key: str,
    candidates_key: str,
    candidates: str,
    link_all: bool,
    threshold: float,
    second_role_threshold: float,
    context_sentences: int,
    context_words: int,
    scorer: Callable | None,
) -> Component:
    from .teaching.components import TaughtLinker

    return TaughtLinker(
        nlp.vocab,
        model,
        name,
        weights=weights,
        alone=alone,
        taught_threshold=taught_threshold,
        triggers_key=triggers_key,
        candidates_key=candidates_key,
        candidates=candidates,
        link_all=link_all,
        threshold=threshold,
        second_role_threshold=second_role_threshold,
        context_sentences=context_sentences,
        context_words=context_words,
        scorer=scorer,
    )


@Language.factory("arglink_cleaner")
def make_cleaner(nlp: Language, name: str) -> Component:
    from .encoder.handover import drop_vectors

    return drop_vectors
