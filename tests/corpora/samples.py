"""One invented text in each discourse format."""

import json
import re

SENTENCES = ["The mill closed.", "Grain, they said, was scarce.", "It stands by a weir."]
TEXT = ".START \n\n" + "\n".join(SENTENCES) + "\n"
TOKENS = [m for m in re.finditer(r"\w+|[,.]", TEXT) if m.start() > 8]
BOUNDS = [(0, 4), (4, 12), (12, 18)]
SENSES = ["Contingency.Cause.Reason", "Expansion.Conjunction"]
# The kind, the senses, the connective, and each argument's parts.
RELATIONS = [
    ("Implicit", SENSES, "because", ["The mill closed"], ["Grain", "was scarce"]),
    ("EntRel", [], "", ["The mill closed"], ["It stands by a weir"]),
]
# The parts of the connective in the text, for a test of Explicit relations.
CONNECTIVE = []
EXPECTED = [(kind, senses, arg1, arg2) for kind, senses, _, arg1, arg2 in RELATIONS]


def described(docs):
    return [
        (
            r.kind,
            list(r.accepted_senses),
            [part.text for part in r.arg1_parts or [r.arg1]],
            [part.text for part in r.arg2_parts or [r.arg2]],
        )
        for doc in docs
        for r in doc._.discourse_relations
    ]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new, 1))


def tag(path, **tags):
    """Fill the last column of these words in a CoNLL-U file."""
    for word, misc in tags.items():
        edit(path, f"\t{word}" + "\t_" * 8, f"\t{word}" + "\t_" * 7 + f"\t{misc}")


def write_pdtb2(root, name="wsj_2101", raw=True):
    lines = []
    for kind, senses, connective, arg1, arg2 in RELATIONS:
        cells = {0: kind, 1: name[4:6], 2: name[6:], 9: connective}
        cells |= {3: _spans(CONNECTIVE), 5: " ".join(CONNECTIVE)}
        cells |= {22: _spans(arg1), 24: " ".join(arg1), 32: _spans(arg2), 34: " ".join(arg2)}
        lines.append(_pipes(48, cells | dict(zip((11, 13), senses, strict=False))))
    if raw:
        write(root / "raw" / name[4:6] / name, TEXT)
    return write(root / "pipes" / name[4:6] / f"{name}.pipe", "".join(lines))


def write_pdtb3(root, name="wsj_2101"):
    lines = []
    for kind, senses, connective, arg1, arg2 in RELATIONS:
        cells = {0: kind, 1: _spans(CONNECTIVE), 7: connective, 14: _spans(arg1), 20: _spans(arg2)}
        lines.append(_pipes(34, cells | dict(zip((8, 11), senses, strict=False))))
    write(root / "raw" / name[4:6] / name, TEXT)
    return write(root / "gold" / name[4:6] / name, "".join(lines))


def conll16_records():
    def argument(parts):
        tokens = [[*TOKENS[i].span(), i, 0, 0] for part in parts for i in _numbers(part)]
        spans = [_extent(part) for part in parts]
        return {"CharacterSpanList": spans, "RawText": " ".join(parts), "TokenList": tokens}

    return [
        {
            "Arg1": argument(arg1),
            "Arg2": argument(arg2),
            "Connective": argument(CONNECTIVE) | ({} if CONNECTIVE else {"RawText": connective}),
            "DocID": "wsj_2101",
            "Sense": senses or [kind],
            "Type": kind,
        }
        for kind, senses, connective, arg1, arg2 in RELATIONS
    ]


def write_records(path, records):
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def write_conll16(root, beside="parses"):
    if beside == "raw":
        write(root / "raw/wsj_2101", TEXT)
    elif beside == "parses":
        words = [
            [m[0], {"CharacterOffsetBegin": m.start(), "CharacterOffsetEnd": m.end()}]
            for m in TOKENS
        ]
        sentences = [{"words": words[start:end]} for start, end in BOUNDS]
        write(root / "parses.json", json.dumps({"wsj_2101": {"sentences": sentences}}))
    return write_records(root / "relations.json", conll16_records())


def write_disrpt(root, columns=15, beside=".conllu"):
    rows = []
    for (kind, senses, _, *arguments), second in zip(RELATIONS, BOUNDS[1:], strict=True):
        row = {"doc": "mill"}
        for n, parts in enumerate(arguments, 1):
            row[f"unit{n}_toks"] = ",".join(
                "-".join(dict.fromkeys(str(_numbers(part)[i] + 1) for i in (0, -1)))
                for part in parts
            )
        for column in ("unit{}_txt", "u{}_raw") if columns == 15 else ("unit{}_txt",):
            row |= {column.format(n): " <*> ".join(a) for n, a in enumerate(arguments, 1)}
        sentences = list(enumerate([BOUNDS[0], second], 1))
        row |= {f"s{n}_toks": f"{start + 1}-{end}" for n, (start, end) in sentences}
        row |= {f"unit{n}_sent": " ".join(m[0] for m in TOKENS[s:e]) for n, (s, e) in sentences}
        row |= {"dir": "1<2", "rel_type": kind.lower()}
        row["orig_label"] = ";".join(senses or [kind]).lower()
        rows.append(row | {"label": "causal" if senses else "elaboration"})
    lines = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    path = write(root / "eng.pdtb.mill_dev.rels", "\n".join(lines) + "\n")
    if beside:
        text = "# newdoc id = mill\n"
        for start, end in BOUNDS if beside == ".conllu" else [(0, len(TOKENS))]:
            words = enumerate(TOKENS[start:end], 1)
            text += "".join(f"{i}\t{m[0]}" + "\t_" * 8 + "\n" for i, m in words) + "\n"
        write(path.with_suffix(beside), text)
    return path


def _extent(part):
    return TEXT.index(part), TEXT.index(part) + len(part)


def _numbers(part):
    start, end = _extent(part)
    return [i for i, match in enumerate(TOKENS) if start <= match.start() < end]


def _spans(parts):
    return ";".join("{}..{}".format(*_extent(part)) for part in parts)


def _pipes(count, cells):
    return "|".join(cells.get(column, "") for column in range(count)) + "\n"
