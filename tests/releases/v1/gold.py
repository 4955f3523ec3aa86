"""The gold in `files/`, built with every released field."""

from spacy_arglink import Argument, DiscourseRelation, Event

ATTACK, DEATH, CLAIM = "conflict.attack.n/a", "life.die.n/a", "contact.claim"
REASON, LATER = "Contingency.Cause.Reason", "Temporal.Asynchronous.Precedence"


def gold_docs(nlp):
    return [build(nlp) for build in (_nested, _discontinuous, _partial, _untyped, _empty)]


def _doc(nlp, *sentences):
    doc = nlp.make_doc(" ".join(sentences))
    starts = {doc.text.index(sentence) for sentence in sentences}
    for token in doc:
        token.is_sent_start = token.idx in starts

    def span(text):
        return doc.char_span(start := doc.text.index(text), start + len(text))

    return doc, span


def _nested(nlp):
    first, second = "Mayor Zoë said raiders attacked the mill.", "Then two sailors died."
    doc, span = _doc(nlp, first, second)
    roles = {"attacker": "raiders", "target": "the mill"}
    attack = Event(
        trigger=span("attacked"),
        type=ATTACK,
        arguments=[Argument(role=role, span=span(text)) for role, text in roles.items()],
    )
    speaker = Argument(role="speaker", span=span("Mayor Zoë"))
    topic = Argument(role="topic", span=attack.trigger, event=attack)
    victim = Argument(role="victim", span=span("two sailors"), score=0.5)
    place = Argument(role="place", span=span("the mill"))
    doc._.events = [
        Event(trigger=span("said"), type=CLAIM, arguments=[speaker, topic]),
        attack,
        Event(trigger=span("died"), type=DEATH, score=0.75, arguments=[victim, place]),
    ]
    names = "Mayor Zoë", "raiders", "attacked", "the mill", "two sailors"
    doc.spans["candidates"] = [span(name) for name in names]
    doc._.discourse_relations = [
        DiscourseRelation(
            arg1=span(first),
            arg2=span(second),
            kind="Explicit",
            kind_score=0.5,
            sense=LATER,
            score=0.75,
            connective="Then",
            sense_distribution={LATER: 0.75, REASON: 0.25},
        )
    ]
    return doc


def _discontinuous(nlp):
    sentences = "🔥 Rebels shelled north and south gates.", "Grain, they say, was scarce.", "Ha!"
    doc, span = _doc(nlp, *sentences)
    attacker = Argument(role="attacker", span=span("Rebels"))
    north = Argument(
        role="target", span=span("north and south gates"), parts=[span("north"), span("gates")]
    )
    south = Argument(role="target", span=span("south gates"))
    doc._.events = [
        Event(trigger=span("shelled"), type=ATTACK, arguments=[attacker, target])
        for target in (north, south)
    ]
    doc._.discourse_relations = [
        DiscourseRelation(
            arg1=span(sentences[0]),
            arg2=span(sentences[1]),
            kind="Implicit",
            sense=REASON,
            gold_senses=[REASON, "Expansion.Conjunction"],
            connective="because",
            arg1_parts=[span("Rebels shelled"), span("gates")],
            arg2_parts=[span("Grain"), span("was scarce")],
        ),
        DiscourseRelation(arg1=span(sentences[1]), arg2=span(sentences[2]), kind="EntRel"),
    ]
    return doc


def _partial(nlp):
    doc, span = _doc(nlp, "@varn_fox died after a storm hit.")
    victim = Argument(role="victim", span=span("@varn_fox"))
    doc._.events = [Event(trigger=span("died"), type=DEATH, arguments=[victim])]
    doc._.triggers_partial = True
    return doc


def _untyped(nlp):
    doc, span = _doc(nlp, "Pirates attacked again.")
    doc.spans["untyped_triggers"] = [span("attacked")]
    return doc


def _empty(nlp):
    doc, _ = _doc(nlp, "The night was calm.")
    doc._.events, doc._.discourse_relations = [], []
    return doc
