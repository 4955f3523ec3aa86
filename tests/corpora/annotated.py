"""One invented annotation, as each annotation tool would export it."""

import json

TEXT = "Acme recalled the café kettle.\nThe recall angered shops in Varn."
SPANS = {
    "T1": ("Org", "Acme"),
    "T2": ("Recall", "recalled"),
    "T3": ("Product", "café kettle"),
    "T4": ("Anger", "angered"),
    "T5": ("Org", "shops"),
    "T6": ("Place", "Varn"),
}
LINKS = [("T2", "Maker", "T1"), ("T2", "Item", "T3"), ("T4", "Feeler", "T5")]
EXPECTED = [
    ("Recall", "recalled", [("Maker", "Acme"), ("Item", "café kettle")]),
    ("Anger", "angered", [("Feeler", "shops")]),
]


def described(doc):
    return [
        (event.type, event.trigger.text, [(a.role, a.span.text) for a in event.arguments])
        for event in doc._.events
    ]


def located(text=TEXT, spans=SPANS, count=len):
    return {
        name: (label, start := count(text[: text.index(quote)]), start + count(quote), quote)
        for name, (label, quote) in spans.items()
    }


def brat(text=TEXT, count=len):
    spans = located(text, count=count).items()
    lines = [
        f"{name}\t{label} {start} {end}\t{quote}" for name, (label, start, end, quote) in spans
    ]
    return "\n".join([*lines, "E1\tRecall:T2 Maker:T1 Item:T3", "E2\tAnger:T4 Feeler:T5", ""])


def label_studio(text=TEXT, links=LINKS, spans=SPANS, count=len):
    result = [
        {
            "id": name,
            "type": "labels",
            "from_name": "label",
            "to_name": "text",
            "value": {"start": start, "end": end, "text": quote, "labels": [label]},
        }
        for name, (label, start, end, quote) in located(text, spans, count).items()
    ]
    result += [
        {"type": "relation", "from_id": a, "to_id": b, "direction": "right", "labels": [role]}
        for a, role, b in links
    ]
    annotation = {"id": 3, "was_cancelled": False, "result": result}
    return {"id": 1, "data": {"text": text}, "annotations": [annotation]}


def doccano(text=TEXT, links=LINKS, spans=SPANS, count=len):
    return {
        "id": 1,
        "text": text,
        "entities": [
            {"id": int(name[1:]), "label": label, "start_offset": start, "end_offset": end}
            for name, (label, start, end, _) in located(text, spans, count).items()
        ],
        "relations": [
            {"id": i, "from_id": int(a[1:]), "to_id": int(b[1:]), "type": role}
            for i, (a, role, b) in enumerate(links)
        ],
        "Comments": [],
    }


def prodigy(text=TEXT, links=LINKS, spans=SPANS, count=len):
    found = {
        name: {"start": start, "end": end, "label": label}
        for name, (label, start, end, _) in located(text, spans, count).items()
    }
    return {
        "text": text,
        "_input_hash": 1,
        "spans": list(found.values()),
        "relations": [
            {"head_span": found[a], "child_span": found[b], "label": role} for a, role, b in links
        ],
        "answer": "accept",
    }


TOOLS = {"label-studio": label_studio, "doccano": doccano, "prodigy": prodigy}


def exported(name, *records):
    if name == "label-studio":
        return json.dumps(records, ensure_ascii=False, indent=1)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
