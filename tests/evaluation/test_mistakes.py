from dataclasses import astuple, replace

from spacy_arglink import Argument, DiscourseRelation, Event
from spacy_arglink.evaluation.mistakes import Comparison

from ..support import clause_gold

TEXT = "Raiders burnt the old mill in Varn. They fled, and guards came. Ash fell."


def annotated(nlp, events, relations=None):
    doc = nlp(TEXT)

    def span(words):
        return doc.char_span(start := TEXT.index(words), start + len(words))

    doc._.events = events and [
        Event(
            trigger=span(word),
            type=name,
            arguments=[Argument(role=r, span=span(w)) for r, w in roles.items()],
        )
        for word, name, roles in events
    ]
    doc._.discourse_relations = relations and [
        DiscourseRelation(arg1=span(a), arg2=span(b), kind=kind, sense=sense)
        for a, b, kind, sense in relations
    ]
    return doc


GOLD = [
    ("burnt", "burn", {"agent": "Raiders", "target": "old mill", "place": "Varn", "result": "Ash"}),
    ("fled", "flee", {}),
    ("came", "come", {}),
]
OURS = [
    ("burnt", "burn", {"agent": "Raiders", "target": "mill", "origin": "Varn", "tool": "guards"}),
    ("came", "flee", {}),
    ("fell", "fall", {}),
]


def test_each_kind_of_event_error(blank):
    mistakes = Comparison(annotated(blank, OURS), annotated(blank, GOLD)).mistakes()
    assert list(map(astuple, mistakes)) == [
        ("Wrong boundaries", "burnt", "target: old mill", "target: mill"),
        ("Wrong role", "burnt", "place: Varn", "origin: Varn"),
        ("Missed argument", "burnt", "result: Ash", ""),
        ("Spurious argument", "burnt", "", "tool: guards"),
        ("Missed event", "fled", "flee", ""),
        ("Wrong type", "came", "come", "flee"),
        ("Spurious event", "fell", "", "fall"),
    ]


def test_what_the_gold_leaves_open_is_no_error(blank):
    ours, gold = annotated(blank, OURS), annotated(blank, OURS[:1])
    assert Comparison(ours, gold).is_spurious(ours._.events[2], None)
    gold._.triggers_partial = True
    for comparison in (Comparison(ours, gold), Comparison(ours, annotated(blank, None))):
        assert not comparison.mistakes() and not comparison.is_spurious(ours._.events[2], None)


def test_relations_are_judged_at_level_two(blank):
    pairs = [("Raiders", "They"), ("They", "guards"), ("guards", "Ash"), ("mill", "Ash")]
    gold = [(*pair, "Implicit", "A.B.C") for pair in pairs]
    labels = [("Implicit", "A.B.D"), ("Implicit", "A.E"), ("EntRel", None)]
    ours = [(*pair, *label) for pair, label in zip(pairs, labels, strict=False)]
    mistakes = Comparison(annotated(blank, None, ours), annotated(blank, None, gold)).mistakes()
    assert [(m.kind, m.predicted) for m in mistakes] == [
        ("Wrong sense", "Implicit: A.E"),
        ("Wrong kind", "EntRel"),
        ("Missed pair", ""),
    ]


def test_predicates_have_mistakes_of_their_own(blank):
    docs = annotated(blank, OURS[:1]), annotated(blank, GOLD[:2])
    for doc in docs:
        doc._.predicates, doc._.events = doc._.events, None
    kinds = {mistake.kind for mistake in Comparison(*docs).mistakes()}
    assert {"Missed predicate", "Wrong boundaries", "Wrong role"} < kinds


def test_each_kind_of_error_in_clause_relations(blank):
    gold, (mill, rain) = (clause_gold(blank.vocab) for _ in range(2))
    (because, however), (condition, _) = (doc._.clause_relations for doc in (mill, rain))
    gold[0]._.discourse_relations = gold[0]._.clause_relations
    mill._.discourse_relations = []
    assert not Comparison(mill, gold[0]).mistakes()  # it was found, in the other layer
    mill._.clause_relations = [replace(because, arg1=mill[1:3]), replace(however, sense="Temporal")]
    rain._.clause_relations = [replace(condition, connective_parts=[rain[:1]])]
    mistakes = [
        m for pair in zip((mill, rain), gold, strict=True) for m in Comparison(*pair).mistakes()
    ]
    assert [mistake.kind for mistake in mistakes] == [
        "Wrong arguments",
        "Wrong sense",
        "Missed connective",
        "Spurious connective",
        "Missed clause relation",
    ]
    assert mistakes[0].predicted == "mill closed → demand collapsed."
