import pytest
import typer
from typer.testing import CliRunner

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.cli.convert import convert
from spacy_arglink.corpora.catalogue import FORMATS, detect_format
from spacy_arglink.corpora.conversion import convert_file
from spacy_arglink.io.docbin import read_docs

from ..support import CORPORA, discourse_gold, event_gold
from . import samples


@pytest.mark.parametrize("name", ["pdtb2", "pdtb3", "conll16", "disrpt"])
def test_discourse_formats_are_recognised_and_kept(blank, tmp_path, name):
    for source in (getattr(samples, f"write_{name}")(tmp_path), tmp_path):
        summary = convert_file(source, tmp_path / "a.spacy")
        assert (summary.format, summary.kept["relations"], summary.notes) == (name, 2, {})
        assert samples.described(read_docs(summary.target, blank.vocab)) == samples.EXPECTED


@pytest.mark.parametrize(
    ("name", "keys"),
    [("oneie", ["sent_id"]), ("textee", ["wnd_id"]), ("wikievents", ["doc_id", "sentences"])],
)
def test_event_formats_are_recognised(tmp_path, name, keys):
    record = dict.fromkeys(["tokens", "text", "entity_mentions", "event_mentions", *keys])
    assert detect_format(samples.write_records(tmp_path / "a.txt", [record])) == name


@pytest.mark.parametrize(("name", "gold"), [("rams", event_gold), ("gum", discourse_gold)])
def test_a_split_of_a_corpus_and_our_own_json(blank, tmp_path, name, gold):
    expected, target = list(map(to_dict, gold(blank.vocab))), tmp_path / "a.spacy"
    ours = samples.write_records(tmp_path / "a.jsonl", expected)
    for source, split in ((CORPORA / name, "train"), (ours, None)):
        convert_file(source, target, split=split)
        assert list(map(to_dict, read_docs(target, blank.vocab))) == expected
    assert convert_file(CORPORA / name, target).kept["documents"] > len(expected)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("absent", {}, "absent: No such file"),
        ("gum/splits.md", {}, "first line is that of no known format"),
        ("gum/dep", {}, "layout is that of no known format"),
        ("gum", {"format": "brit"}, "Unknown format 'brit'"),
        ("gum", {"split": "devel"}, "Unknown split 'devel'"),
        ("gum", {"lang": "english"}, "no tokenizer for the language 'english'"),
        ("gum", {"format": "pdtb2"}, "no .pipe files"),
        ("gum", {"format": "conll16", "split": "dev"}, "leave out --split"),
        ("rams/data/train.jsonlines", {"split": "dev"}, "a RAMS file is one split"),
    ],
)
def test_bad_requests_write_nothing(tmp_path, source, options, message):
    with pytest.raises(ArglinkError, match=message):
        convert_file(CORPORA / source, tmp_path / "a.spacy", **options)
    assert not any(tmp_path.iterdir())


def test_an_empty_result_is_an_error(tmp_path):
    path = samples.write_pdtb3(tmp_path)
    with pytest.raises(ArglinkError, match="must end in .spacy"):
        convert_file(path, path)
    with pytest.raises(ArglinkError, match="nothing to convert in the split dev"):
        convert_file(path, tmp_path / "a.spacy", split="dev")
    samples.write(tmp_path / "raw/21/wsj_2101", "Too short.")
    with pytest.raises(ArglinkError, match=r"nothing to convert.*\s+2 relations dropped"):
        convert_file(path, tmp_path / "a.spacy")


def test_the_command(tmp_path):
    app = typer.Typer()
    app.command()(convert)
    arguments = [str(CORPORA / "gum"), str(tmp_path / "a.spacy"), "--split", "train"]
    output = CliRunner().invoke(app, arguments).output
    assert "from gum" in output and "2 documents" in output
    assert "1 misspelt senses corrected" in output
    help_text = CliRunner().invoke(app, ["--help"]).output
    assert all(name in help_text for name in FORMATS)
