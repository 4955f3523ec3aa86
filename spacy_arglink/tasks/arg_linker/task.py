"""What the commands need to know of `arg_linker`."""

from __future__ import annotations

from spacy.tokens import Doc

from ...annotations.coverage import annotates
from ...annotations.groups import offered_spans, set_candidates
from ...annotations.nesting import merged
from ...pipe.metrics import share
from ...pipe.ontology import ontology_labels
from ...pipe.tables import Scores, class_table
from ...pipe.task import InitRequest, Section, Setup, Task, are_single_sentences, covering, too_wide
from ...text.words import Words
from .scoring import ARGUMENTS, count_links, score_link_file

#: Every argument up to this many words is covered, and wider ones where they are common.
_USUAL_WIDTH = 30

_BREAKDOWNS = {
    "link_per_distance": "Sentence distance",
    "link_per_role": "Role",
    "e2e_link_per_distance": "Sentence distance, found triggers",
    "e2e_link_per_role": "Role, found triggers",
}


def _setup(request: InitRequest) -> Setup | None:
    widths: list[int] = []  # in words
    distances: list[int] = []  # in sentences, from the trigger
    most_arguments = 0
    docs = [doc for doc in request.docs if annotates(doc, ARGUMENTS)]
    for doc in docs:
        words = Words(doc)
        for event in merged(doc._.events):
            home = words.sentence[words.extent(event.trigger)[0]]
            extents = [words.extent(argument.span) for argument in event.arguments]
            widths += [end - start for start, end in extents]
            distances += [int(abs(words.sentence[start] - home)) for start, _ in extents]
            most_arguments = max(most_arguments, len(extents))
    if not widths:
        return None
    # Single sentences cannot teach which of a neighbour's spans are arguments.
    reach = covering(distances, 0 if are_single_sentences(docs) else 1, 6)

    def warnings(section: Section) -> list[str]:
        beyond = sum(distance > reach for distance in distances)
        far = [f"{beyond:,} arguments lie beyond arg_linker's context_sentences."] if beyond else []
        return too_wide(widths, "arguments", section) + far

    widest = max([10, *(width for width in widths if width <= _USUAL_WIDTH)])
    sizes = {
        "max_width": covering(widths, widest, 2 * _USUAL_WIDTH),
        "proposals": min(max(2 * most_arguments, 12), 24),
    }
    hidden = dict.fromkeys(["link_f", "e2e_link_f"])
    return Setup(
        score_weights={**hidden, "typed_link_f": 1.0, "e2e_typed_link_f": 1.0},
        settings={"context_sentences": reach, "context_words": max(128, 64 * reach)},
        model=sizes,
        initialize={"ontology": "${paths.ontology}"},
        warnings=warnings,
    )


def _give(doc: Doc, gold: Doc, given: str) -> None:
    if given == "spans":
        set_candidates(doc, offered_spans(gold))


def _overview(scores: Scores) -> str:
    if not (count := scores.get("link_discontinuous")):
        return ""
    return (
        f"{count:,} gold argument(s) are discontinuous. The span from the first piece to the last "
        "counts as right, gaps included.\n"
    )


def _details(scores: Scores, level: int) -> str:
    return "".join(class_table(title, scores.get(key)) for key, title in _BREAKDOWNS.items())


TASK = Task(
    name="arg_linker",
    position=20,
    gold=ARGUMENTS,
    threshold_option="--argument-threshold",
    setup=_setup,
    labels=ontology_labels,
    give=_give,
    score=score_link_file,
    totals={
        "link_id": "Links: span",
        "link": "Links: span and role",
        "typed_link": "Distinct links: span, role and type",
        "e2e_link_id": "Links at found triggers: span",
        "e2e_link": "Links at found triggers: span and role",
        "e2e_typed_link": "Distinct links at found triggers: span, role and type",
    },
    calibration_errors={"link_ece": "Links", "e2e_link_ece": "Links at found triggers"},
    overview=_overview,
    details=_details,
    measures=dict.fromkeys(["link_f", "e2e_link_f"], (count_links, share)),
)
