import pytest

from spacy_arglink.corpora.events.cat import read_cat
from spacy_arglink.errors import ArglinkError
from spacy_arglink.recipes.articles import Articles

SENTENCES = ["http : / / mill . example", "Mill burns", "The old mill burned down , police said ."]
MARKABLES = """
<ACTION_OCCURRENCE m_id="1"><token_anchor t_id="8"/></ACTION_OCCURRENCE>
<ACTION_OCCURRENCE m_id="2"><token_anchor t_id="12"/><token_anchor t_id="13"/></ACTION_OCCURRENCE>
<ACTION_REPORTING m_id="3" tense="PAST"><token_anchor t_id="16"/></ACTION_REPORTING>
<LOC_FAC m_id="4"><token_anchor t_id="4"/></LOC_FAC>
<ACTION_OCCURRENCE m_id="5" TAG_DESCRIPTOR="fire"/>
"""
RELATIONS = (
    '<CROSS_DOC_COREF><source m_id="1"/><source m_id="2"/><target m_id="5"/></CROSS_DOC_COREF>'
)


def write_ecb(assets, name="7_1ecb"):
    words = [(n, word) for n, sentence in enumerate(SENTENCES) for word in sentence.split()]
    tokens = "".join(
        f'<token t_id="{i}" sentence="{n}">{word}</token>' for i, (n, word) in enumerate(words)
    )
    folder, (topic, stem) = assets / "eventstoryline/ECB+_LREC2014", name.split("_")
    (path := folder / f"ECB+/{topic}/{name}.xml").parent.mkdir(parents=True, exist_ok=True)
    labels = f"<Markables>{MARKABLES}</Markables><Relations>{RELATIONS}</Relations>"
    path.write_text(f"<Document>{tokens}{labels}</Document>")
    with (folder / "ECBplus_coreference_sentences.csv").open("a") as file:
        file.write("" if file.tell() else "Topic,File,Sentence Number\n")
        file.write(f"{topic},{stem},1\n{topic},{stem},2\n")
    return path


def test_markables_are_located_in_the_running_text(tmp_path):
    write_ecb(tmp_path)
    articles = Articles(tmp_path)
    assert articles.cat_documents("ecb+") == ["7_1ecb"]
    assert articles.ecb_sentences == {"7_1ecb": {1, 2}}
    article = articles.find_cat("ecb+", "7_1ecb")
    assert article.text == "Mill burns\n\nThe old mill burned down, police said."
    burns, burned, said, _, fire = markables = article.labels.markables
    places = [article.locate(markable.tokens) for markable in markables]
    texts = [place and article.text[slice(*place)] for place in places]
    assert texts == ["burns", "burned down", "said", None, None]
    assert said.attributes["tense"] == "PAST"
    assert article.labels.instances() == {burns: fire, burned: fire}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</Document>", "", "not valid XML"),
        ('anchor t_id="8"', 'anchor t_id="99"', "token_anchor of ACTION_OCCURRENCE .* '99'"),
        ('source m_id="2"', 'source m_id="9"', "source of CROSS_DOC_COREF has the m_id '9'"),
        ('t_id="1" sentence="0"', 't_id="1"', "token 2 has no sentence number"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, old, new, message):
    path = write_ecb(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ArglinkError, match=f"7_1ecb.xml: .*{message}"):
        read_cat(path)
