"""Score `event.date` from gold time spans and statuses. No network runs.

    python benchmarks/heads/dates.py GOLD

GOLD is a file of labelled documents, or a folder with MEANTIME's XML files.
"""

import argparse
import re
import time
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_arglink.annotations import Event
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.tasks.event_time.dates import resolve_dates


def iso_date(value: str) -> str | None:
    """A TIMEX3 value's day, month or year. Of a quarter or a season, the year."""
    match = re.fullmatch(r"(\d{4}(?:-\d\d){0,2})(?:T.*|-(?:[QH]\d|SP|SU|FA|WI))?", value)
    return match[1] if match else None


def read_meantime(folder: Path, nlp: Language) -> Iterator[tuple[Doc, list[Event]]]:
    """One event for each time expression that a temporal link ties to an event."""
    for path in sorted(folder.rglob("*.xml")):
        root = ElementTree.parse(path)
        doc = Doc(nlp.vocab, [token.text or "-" for token in root.iter("token")])
        index = {token.get("t_id"): i for i, token in enumerate(root.iter("token"))}
        marks = {}
        for mark in root.iterfind("Markables/*"):
            if tokens := sorted(index[anchor.get("t_id")] for anchor in mark):
                marks[mark.get("m_id")] = mark, doc[tokens[0] : tokens[-1] + 1]
                if mark.get("functionInDocument") == "CREATION_TIME":
                    doc._.reference_date = iso_date(marks.pop(mark.get("m_id"))[0].attrib["value"])
        events: dict[int, Event] = {}
        for link in root.iter("TLINK"):
            ends = {m[0].tag: m for end in link if (m := marks.get(end.get("m_id")))}
            if ends.keys() == {"EVENT_MENTION", "TIMEX3"}:
                (mention, trigger), (timex, span) = ends["EVENT_MENTION"], ends["TIMEX3"]
                status = "possible" if mention.get("time") == "FUTURE" else "actual"
                date = iso_date(timex.get("value", ""))
                event = Event(trigger=trigger, type="event", status=status, time=span, date=date)
                events.setdefault(span.start, event)
        yield doc, sorted(events.values(), key=lambda event: event.trigger.start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each wrong date")
    args = parser.parse_args()
    nlp = spacy.blank("en")
    if args.gold.is_dir():
        documents = list(read_meantime(args.gold, nlp))
    else:
        documents = [(doc, list(doc._.events)) for doc in read_gold(args.gold, nlp)]
    start = time.process_time()
    pairs = [
        (event, date)
        for doc, events in documents
        for event, date in zip(events, resolve_dates(doc, events), strict=True)
    ]
    seconds = time.process_time() - start
    for event, date in pairs:
        if args.errors and date != event.date:
            print(f"{event.trigger.doc._.reference_date} '{event.time}': {date}, not {event.date}")
    gold = sum(event.date is not None for event, _ in pairs)
    predicted = sum(date is not None for _, date in pairs)
    right = sum(date is not None and date == event.date for event, date in pairs)
    print(
        f"{gold} gold dates: P {right / predicted:.1%}, R {right / gold:.1%}, "
        f"F1 {2 * right / (predicted + gold):.1%}, {1000 * seconds / predicted:.2f} ms a date"
    )


if __name__ == "__main__":
    main()
