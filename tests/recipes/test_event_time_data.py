"""The gold that `event_time` is trained on."""

import random
from collections import Counter

import pytest

from spacy_arglink.io.docbin import write_docs
from spacy_arglink.recipes.facts.event_time import datasets, with_dateline, with_whole_phrases

from ..tasks.test_event_time import gold
from .test_event_status_data import write_split


@pytest.mark.parametrize(
    ("text", "marked", "whole"),
    [
        ("A raid on Friday night failed.", "Friday night", "on Friday night"),
        ("A raid over the weekend failed.", "weekend", "over the weekend"),
        ("A raid failed a day later.", "day later", "a day later"),
        ("Friday saw a raid go on", "Friday", "Friday"),
        ("He fled in an April 2007 night raid.", "April 2007", "April 2007"),
        ("He fled in the weekend raid.", "weekend", "weekend"),
        ("He fled in Friday's raid.", "Friday", "Friday"),
    ],
)
def test_a_news_time_gets_its_own_preposition_and_article(blank, text, marked, whole):
    doc = with_whole_phrases(gold(blank, text, [("raid", marked)]), Counter())
    assert doc._.events[0].time.text == whole


def test_a_dateline_goes_below_a_headline_and_is_no_time(blank):
    text = "Ferry sinks\n\nA ferry sank on Friday. Nobody drowned."
    doc = gold(blank, text, [("sinks", "on Friday"), ("sank", "on Friday"), ("drowned", None)])
    doc._.reference_date = "2021-03-07"
    opening = with_dateline(doc, blank, random.Random(0))
    headline, line, body = filter(None, opening.text.splitlines())
    assert f"{headline}\n\n{body}" == text and line.endswith("2021")
    assert [(e.trigger.text, e.time and e.time.text) for e in opening._.events] == [
        (e.trigger.text, e.time and e.time.text) for e in doc._.events
    ]
    assert with_dateline(blank("A ferry sank. Nobody drowned."), blank, random.Random(0)) is None


def test_every_temporal_modifier_is_gold_unless_dev_has_its_sentence(blank, tmp_path):
    sentence = "Yesterday ferries sank at noon", "(ARGM-TMP*) (ARG1*) (V*) (ARGM-TMP* *)", []
    repeated = "Row now", "(V*) (ARGM-TMP*)", []
    for split in ("train", "dev", "test"):
        write_split(tmp_path, split, [sentence, repeated] if split == "train" else [repeated], {})
        write_docs([gold(blank, "A raid.", [("raid", None)])], tmp_path / f"news-{split}.spacy")
    files = {name: docs for name, docs, _ in datasets(tmp_path, tmp_path, blank)}
    (train,), (dev,) = files["time-propbank-train"], files["time-propbank-dev"]
    assert [event.time.text for event in train._.events] == ["Yesterday", "at noon"]
    assert [a.role for a in train._.events[0].arguments] == ["ARGM-TMP", "ARG1", "ARGM-TMP"]
    assert [event.time.text for event in dev._.events] == ["now"]
