"""Print the events, incidents and discourse relations of a short, invented news text."""

import spacy

from spacy_arglink import to_rows

TEXT = (
    "Rebels attacked an airbase in northern Mali on Monday. Two soldiers were killed. "
    "The army had no warning. The base had lost its radar in a storm. "
    "Hundreds of residents later protested in Bamako."
)

nlp = spacy.load("spacy_arglink")
doc = nlp.make_doc(TEXT)
doc._.reference_date = "2021-03-03"
doc = nlp(doc)

print(f"{doc.text}\n\nEvents")
for event in doc._.events:
    print(f"  {event.trigger.text}: {event.type} ({event.score:.2f})")
    for argument in event.arguments:
        print(f"    {argument.role}: {argument.span.text} ({argument.score:.2f})")

print("\nIncidents")
for row in to_rows(doc, "incidents"):
    when = row["date"] or "no date"
    print(f"  {row['type_name']} ({row['status']}, {when}): {row['participants']}")

print("\nDiscourse relations")
for relation in doc._.discourse_relations:
    sense = f", {relation.sense} ({relation.score:.2f})" if relation.sense else ""
    print(f"  {relation.kind} ({relation.kind_score:.2f}){sense}")
    print(f"    1. {relation.arg1.text}\n    2. {relation.arg2.text}")
