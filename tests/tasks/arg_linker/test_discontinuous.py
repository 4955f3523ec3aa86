from dataclasses import replace

from spacy.training import Example

from spacy_arglink import Argument, Event
from spacy_arglink.evaluation.tables import pipeline_tables
from spacy_arglink.tasks.arg_linker.scoring import score_links


def test_a_span_over_the_gap_is_right_and_the_tables_say_so(blank):
    def annotated(in_parts):
        doc = blank("Rash and mild fever followed.")
        argument = Argument(role="effect", span=doc[:4])
        argument = replace(argument, parts=[doc[:1], doc[3:4]]) if in_parts else argument
        doc._.events = [Event(trigger=doc[4:5], type="reaction", arguments=[argument])]
        return doc

    scores = score_links([Example(annotated(False), annotated(True))])
    assert (scores["link_f"], scores["link_discontinuous"]) == (1, 1)
    assert "1 gold argument(s) are discontinuous" in pipeline_tables(scores, 2)
    scores = score_links([Example(annotated(False), annotated(False))])
    assert "discontinuous" not in pipeline_tables(scores, 2)
