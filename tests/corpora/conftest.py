import pytest

from spacy_arglink.corpora import conversion as convert
from spacy_arglink.io.docbin import read_docs


@pytest.fixture(autouse=True)
def one_english_tokenizer(monkeypatch, blank):
    """Building a tokenizer takes longer than most of these tests."""
    build = convert.blank
    monkeypatch.setattr(convert, "blank", lambda lang: blank if lang == "en" else build(lang))


@pytest.fixture
def converted(tmp_path, blank):
    """Write files, convert the first, and return the Docs and the summary."""

    def run(files, encoding="utf-8", **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode(encoding))
        source = tmp_path / next(iter(files))
        summary = convert.convert_file(source, tmp_path / "out.spacy", **options)
        return read_docs(summary.target, blank.vocab), summary

    return run
