import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.corpora.conversion import read_corpus

from ..support import links


def events(doc):
    return [(event.trigger.text, event.type, links(event)) for event in doc._.events]


def test_marks_comments_and_lines_without_events(converted):
    text = (
        "# Breaches\n\n"
        "[Hackers](attacker) [broke into](*Data breach) [the clinic](victim, place).\n"
        "#MeToo was in the news.\n"
    )
    (first, second), summary = converted({"a.txt": text})
    assert summary.format == "inline"
    assert first.text == "Hackers broke into the clinic."
    roles = [("attacker", "Hackers"), ("place", "the clinic"), ("victim", "the clinic")]
    assert events(first) == [("broke into", "Data breach", roles)]
    assert (second.text, second._.events) == ("#MeToo was in the news.", [])


def test_tags_nesting_and_events_as_arguments(converted):
    text = (
        "[Zed](cause#a, agent#b) [blocks](*Stop#a) [[IL-2](theme#b) [release](*Emit#b, theme#a)]"
        "(scope#a) in [visitors](*Visit#c, guest#c)"
    )
    (doc,), _ = converted({"a.txt": text})
    assert events(doc) == [
        ("blocks", "Stop", [("cause", "Zed"), ("scope", "IL-2 release"), ("theme", "release")]),
        ("release", "Emit", [("agent", "Zed"), ("theme", "IL-2")]),
        ("visitors", "Visit", [("guest", "visitors")]),
    ]
    inner = [a.event.type for event in doc._.events for a in event.arguments if a.event]
    assert inner == ["Emit"]


def test_escapes_and_citations(converted):
    (doc,), _ = converted({"a.txt": r"\# It \[sic\] [wiped](*Wipe) [C:\tmp\\](what) [3, 4] (all)."})
    assert doc.text == r"# It [sic] wiped C:\tmp\ [3, 4] (all)."
    assert events(doc) == [("wiped", "Wipe", [("what", "C:\\tmp\\")])]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(converted, encoding):
    text = " [Zoë ]( who ) [left](* Exit)\r\n[Al](WHO) [quit](*Exit)\r\n"
    docs, _ = converted({"a.txt": text}, encoding)
    assert list(map(events, docs)) == [
        [("left", "Exit", [("who", "Zoë")])],
        [("quit", "Exit", [("who", "Al")])],
    ]


def test_every_line_with_a_mistake_is_reported(converted):
    mistakes = {
        "[Al] [left](*Exit)": "[Al] has no label",
        "[Al] (who) [left](*Exit)": "remove the space after [Al]",
        "[Al](who [left](*Exit)": "the ( after [Al] is not closed",
        "[Al [left](*Exit)": "the [ before 'Al left' is not closed",
        "Al](who) [left](*Exit)": "has no [",
        "[ ](who) [left](*Exit)": "hold no words",
        "[Al]() [left](*Exit)": "cannot read the label ''",
        "[Al](https://a.example) [left](*Exit)": "cannot read the label",
        "[Al](who) [left](Exit)": "the line has no trigger",
        "[Al](who) [rose](*Rise) and [left](*Exit)": "must say whose it is",
        "[Al](who#2) [left](*Exit#1)": "no trigger on this line has the tag of [Al](who#2)",
        "[rose](*Rise#1) and [left](*Exit#1)": "two triggers have the tag #1",
        "[Al](who) [rose](*Rise) and left(*Exit)": "(*Exit) needs its words before it",
        "［left］（＊Exit）": "(*Exit) needs its words before it",
        "[Al](who)(whom) [left](*Exit)": "put (whom) with the label before it",
        "(Al)[who] (left)[*Exit]": "The words go in brackets",
    }
    with pytest.raises(ArglinkError) as caught:
        converted({"a.txt": "\n".join(["[Al](who) [left](*Exit)", *mistakes])})
    reported = zip(str(caught.value).splitlines(), mistakes.values(), strict=True)
    for number, (line, expected) in enumerate(reported, 2):
        assert f"a.txt, line {number}: " in line and expected in line


def test_parentheses_that_are_no_labels_stay_text(converted):
    text = r"[IL-2](what)(+) [fell](*Fall)\(twice) (*p < 0.05) \(*Fall) (see [3]) (a\\) ("
    (doc,), summary = converted({"a.txt": text})
    assert doc.text == r"IL-2(+) fell(twice) (*p < 0.05) (*Fall) (see [3]) (a\\) ("
    assert not any("label" in cause for cause in summary.notes)


@pytest.mark.parametrize(
    "slip, cause, shown",
    [
        ("Al (who) [left](*Exit)", "labels read as text", "(who)"),
        ("[Al](who) [left](*Exit) and [quit](Exit)", "roles that are types", "[quit](Exit)"),
        ("[Al](*who) [left](*Exit)", "types that are roles", "[Al](*who)"),
        ("[Al](who) [lef](*Exit)t", "marks kept that cut a word", "[lef](*Exit)"),
    ],
)
def test_likely_slips_are_noted_with_their_line(converted, slip, cause, shown):
    _, summary = converted({"a.txt": 2 * "[Al](who) [left](*Exit)\n" + slip})
    ((found, (place,)),) = summary.notes.places.items()
    assert found.startswith(cause) and place.endswith(f"a.txt, line 3: {shown}")


def test_rich_text_is_refused(converted):
    with pytest.raises(ArglinkError, match="line 1: this is Rich Text"):
        converted({"a.txt": "{\\rtf1\\ansi\n[Al](who) [left](*Exit)}"})


def test_a_folder_of_marked_files(tmp_path, blank):
    files = {"a.txt": "No event.", "b.TXT": "[Al](who) [left](*Exit)", "notes.md": "[x]"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    docs, name, notes = read_corpus(tmp_path, blank)
    assert (name, [len(doc._.events) for doc in docs]) == ("inline", [0, 1])
    assert "notes.md" in "".join(notes.lines())
