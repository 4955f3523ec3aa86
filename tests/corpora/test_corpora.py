import json
import shutil
from collections import Counter

import pytest

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.corpora.discourse.gum import read_gum
from spacy_arglink.corpora.events.rams import read_multiplicities, read_rams
from spacy_arglink.io.docbin import read_docs

from ..support import CORPORA, discourse_gold, event_gold, links

RAMS = CORPORA / "rams/data/train.jsonlines"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(CORPORA, tmp_path / "corpora")


def test_rams(blank):
    doc = event_gold(blank.vocab)[4]
    (event,) = doc._.events
    assert (event.trigger.text, event.type) == ("raid", "conflict.attack.n/a")
    assert links(event) == [("attacker", "Pirates"), ("target", "the fort")]
    assert [sentence[0].text for sentence in doc.sents] == ["Pirates", "They", "The"]
    assert (doc._.triggers_partial, doc._.discourse_relations, doc.spans) == (True, None, {})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"evt_triggers": [[90, 90, [["x", 1]]]]}, "90-90 is no range in 18 tokens"),
        ({"gold_evt_links": [[[0, 0], [1, 1], "evt000arg00x"]]}, "no trigger"),
        ({"gold_evt_links": [[[6, 6], [1, 1], "attacker"]]}, "lacks a prefix"),
        ({"sentences": ["Not split"]}, r"sentences\[0\]: expected a list"),
    ],
)
def test_a_bad_rams_record_names_its_line(blank, tmp_path, change, cause):
    good = RAMS.read_text().splitlines()[0]
    (tmp_path / "a.jsonlines").write_text(f"{good}\n\n{json.dumps(json.loads(good) | change)}\n")
    with pytest.raises(ArglinkError, match=f"a.jsonlines, line 3: .*{cause}"):
        list(read_rams(tmp_path / "a.jsonlines", blank.vocab))


def test_an_empty_file_is_an_error(blank, tmp_path):
    (tmp_path / "a.jsonlines").write_text("\n")
    with pytest.raises(ArglinkError, match="a.jsonlines: there are no records"):
        list(read_rams(tmp_path / "a.jsonlines", blank.vocab))


def test_bad_multiplicities(tmp_path):
    (tmp_path / "o.txt").write_text("a.b x 1\na.c x 1 y\n")
    with pytest.raises(ArglinkError, match="o.txt, line 2: expected"):
        read_multiplicities(tmp_path / "o.txt")


def test_gum(blank):
    notes = Counter()
    bridge, bread = read_gum(CORPORA / "gum", "train", blank.vocab, notes)
    assert "But the ferry isn't running either. The" in bridge.text
    assert bridge.text.endswith("act? Money is short. ")
    assert [(r.kind, r.sense, r.connective) for r in bridge._.discourse_relations[::2]] == [
        ("Implicit", "Contingency.Cause.Reason", "because"),
        ("EntRel", None, None),
        ("Hypophora", None, None),
    ]
    _, however, altlex = bread._.discourse_relations
    assert [part.text for part in however.arg2_parts] == ["The dough,", ", must rest."]
    assert (however.sense, altlex.kind, bread._.events) == ("Comparison.Concession", "AltLex", None)
    assert sorted(note.split()[0] for note in notes.elements()) == ["Reddit", "misspelt"]


@pytest.mark.parametrize(
    ("folder", "old", "new", "message"),
    [
        ("gold", "0..22", "1..22", "line 1: '1..22' is not a range of whole words"),
        ("gold", "Contingency", "Cause", "line 1: the sense"),
        ("gold", "Explicit|||", "Explicit", "line 2: expected 34 columns"),
        ("raw", "cables", "cobles", "character 27: found 'cobles'"),
    ],
)
def test_bad_gum_files_name_the_place(blank, copy, folder, old, new, message):
    path = copy / f"gum/rst/gdtb/pdtb/{folder}/00/GUM_news_bridge"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ArglinkError, match=f"GUM_news_bridge, {message}"):
        list(read_gum(copy / "gum", "train", blank.vocab, Counter()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(blank, copy, encoding):
    for path in copy.rglob("*"):
        if path.is_file():
            path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    docs = [
        *read_rams(copy / "rams/data/train.jsonlines", blank.vocab),
        *read_gum(copy / "gum", "train", blank.vocab, Counter()),
    ]
    clean = event_gold(blank.vocab) + discourse_gold(blank.vocab)
    assert list(map(to_dict, docs)) == list(map(to_dict, clean))


def test_a_file_that_is_no_docbin(blank):
    with pytest.raises(ArglinkError, match="train.jsonlines: this is not a DocBin"):
        read_docs(RAMS, blank.vocab)


def test_rams_roles_with_short_prefixes_and_a_second_type(tmp_path, blank):
    record = {
        "sentences": [["Crews", "left"]],
        "evt_triggers": [[1, 1, [["go", 1.0], ["flee", 1.0]]]],
        "gold_evt_links": [[[1, 1], [0, 0], "evt1arg1traveller"]],
    }
    (path := tmp_path / "a.jsonlines").write_text(json.dumps(record))
    (doc,) = read_rams(path, blank.vocab, notes := Counter())
    assert doc._.events[0].arguments[0].role == "traveller"
    assert notes == {"types after a trigger's first not read": 1}
