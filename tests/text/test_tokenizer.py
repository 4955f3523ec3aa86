import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_arglink.corpora import conversion
from spacy_arglink.pretrained.loader import SHIPPED
from spacy_arglink.text.sentences import ensure_sentences
from spacy_arglink.text.tokenizer import TOKENIZER
from spacy_arglink.text.words import Words
from spacy_arglink.training.init import write_config

from ..pretrained.news import NEWS
from ..support import ROOT

PARTS = [*'ab.-\n\r \t"(…⑴½\u00ad\u200b\u0301\ufb03\u00a0³', "[3]", "The", "n't", "=" * 20, "5m"]


@pytest.mark.parametrize(
    "tokens",
    [
        "the |fort|.|[3] |It",
        "fort|[3]|, |wall|.|12 |It |fell|.|³",
        "market|.|\u200b |\u200e|Police",
        "ar-\nrested |anti|-|\r\n|war |ri\ufb02es|.",
        "fort|!|The |2019|.|It |NATO|.|He |U.S.|The",
        "fort|;|the |fort|(|Kano|)|on |Monday|,|20 |friend(s|)",
        "$|375|m|. |It",
        "https://a.example/b.Html?x=Yes!No |Ann.Lee@a.example |3.5 |1,200 |Ph.D.",
    ],
)
def test_tokens(english, tokens):
    assert "|".join(t.text_with_ws for t in english(tokens.replace("|", ""))) == tokens


def test_plain_text_gets_spacys_tokens(english, blank):
    for text, _ in NEWS:
        assert [t.text_with_ws for t in english(text)] == [t.text_with_ws for t in blank(text)]


def test_a_tokens_norm_is_cleaned(english):
    assert [t.norm_ for t in english("Ri\ufb02es won't ex-\nplode")] == [
        "rifles",
        "will",
        "not",
        "explode",
    ]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_any_text_is_kept(english, blank, text):
    for nlp in (english, blank):
        ensure_sentences(doc := nlp(text))
        assert doc.text == text
        words = Words(doc)
        for i in range(len(words)):
            assert words.extent(words.span((i, i + 1))) == (i, i + 1)


@pytest.mark.parametrize("sign", [*'=.("_*$😀', "=-", "?!"])
def test_a_run_of_signs_is_one_token(english, sign):
    run = sign * 50_000
    assert [token.text for token in english(f"End{run}Start")] == ["End", run, "Start"]


@pytest.mark.parametrize("part", ["a:", "'s"])
def test_spacy_never_sees_a_long_stretch_without_spaces(english, part):
    nlp, lengths = conversion.blank("en"), []
    nlp.tokenizer.token_match = lambda chunk: lengths.append(len(chunk)) or True
    assert nlp(part * 5_000).text == part * 5_000
    assert max(lengths) == 500


def test_saving_and_pickling(english, tmp_path):
    english.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path).tokenizer, pickle.loads(pickle.dumps(english.tokenizer))):
        assert [token.text for token in copy("fort.[3]")] == ["fort", ".", "[3]"]


def test_every_english_config_names_it(tmp_path):
    gold = [ROOT / "data/plain-news-dev.jsonl"]
    write_config(gold, [], tmp_path / "own.cfg", encoder="cnn")
    for path in (SHIPPED / "config.cfg", ROOT / "configs/default.cfg", tmp_path / "own.cfg"):
        assert spacy.util.load_config(path)["nlp"]["tokenizer"] == {"@tokenizers": TOKENIZER}
    assert conversion.blank("de").config["nlp"]["tokenizer"]["@tokenizers"] == "spacy.Tokenizer.v1"
