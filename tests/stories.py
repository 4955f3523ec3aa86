"""A short text with every kind of result."""

from spacy_arglink import Argument, DiscourseRelation, Event, EventLink, Incident

TEXT = (
    "Experts warned in February. The mill closed on Friday because a flood hit it. "
    "So workers protested at the closure. If nobody pays, then they will sue."
)


def mill_story(nlp):
    doc = nlp(TEXT)
    doc._.reference_date = "2021-03-07"

    def span(text):
        return doc.char_span(start := TEXT.index(text), start + len(text))

    def event(trigger, name, roles=(), **fields):
        arguments = [Argument(role=role, span=span(text)) for role, text in dict(roles).items()]
        return Event(trigger=span(trigger), type=name, arguments=arguments, **fields)

    def relation(arg1, arg2, sense, *parts):
        return DiscourseRelation(
            arg1=span(arg1),
            arg2=span(arg2),
            kind="Explicit" if parts else "Implicit",
            sense=sense,
            connective=" ".join(parts).lower() or None,
            connective_parts=[span(part) for part in parts] or None,
        )

    actual = {"status": "actual"}
    doc._.events = warned, closed, flood, protested, closure, sue = [
        event("warned", "warning", {"speaker": "Experts"}, date="2021-02", **actual),
        event(
            "closed", "closure", {"site": "The mill"}, date="2021-03-05", attributes={}, **actual
        ),
        event("flood", "flood", attributes={"Severity": "high"}, **actual),
        event("protested", "protest", {"protester": "workers"}, **actual),
        event("closure", "closure", **actual),
        event("sue", "lawsuit", {"plaintiff": "they"}, status="possible"),
    ]
    doc._.incidents = [Incident(events=[closed, closure])]
    doc._.event_links = [
        EventLink(source=flood, target=closed, kind="cause", score=0.9),
        EventLink(source=closure, target=protested, kind="cause", score=0.75),
        EventLink(source=warned, target=flood, kind="before", score=0.25),
        EventLink(source=protested, target=sue, kind="before"),
    ]
    first, second, third, _ = (f"{sentence.strip()}." for sentence in TEXT[:-1].split("."))
    doc._.discourse_relations = [
        relation(first, second, "Temporal.Asynchronous.Precedence"),
        relation(second, third, "Contingency.Cause.Result", "So"),
    ]
    doc._.clause_relations = [
        relation(
            "The mill closed on Friday", "a flood hit it", "Contingency.Cause.Reason", "because"
        ),
        relation(
            "nobody pays", "they will sue", "Contingency.Condition.Arg1-as-cond", "If", "then"
        ),
    ]
    doc._.predicates = [
        event("closed", "predicate", {"ARG1": "The mill", "ARGM-CAU": "because a flood hit it"}),
        event("hit", "predicate", {"ARG0": "a flood"}),
        event("pays", "predicate"),
    ]
    return doc
