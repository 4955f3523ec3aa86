import pytest
from spacy.tokens import Doc

from spacy_arglink import ArglinkError
from spacy_arglink.text.spelling import clean
from spacy_arglink.text.words import Words


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("\ufb01red ri\ufb02es at tra\ufb03ckers", "fired rifles at traffickers"),
        ("ＮＡＴＯ 𝐰𝐨𝐧 anti\u2011war cafe\u0301s…", "NATO won anti-war cafés..."),
        ("\ufeffat\u00adtack\u200d\u2060ed \u202bit\u202c\x00", "attacked it"),
        ("ar-\nrested smug- \r\n  glers at\u00ad\ntack\u2010\fing", "arrested smugglers attacking"),
        (
            "de-\nmon-\nstrated AT-\nTACKED Kanda-\nhar Zel-\nmorvia",
            "demonstrated ATTACKED Kandahar Zelmorvia",
        ),
        ("de-\nfence neighbour-\nhood pro-\ntested", "defence neighbourhood protested"),
        (
            "anti-\nwar well-\r\nknown pro-\ndemocracy ex-\nmayor",
            "anti-war well-known pro-democracy ex-mayor",
        ),
        (
            "al-\nShabab 34-\nyear-\nold COVID-\n19 U.S.-\nled",
            "al-Shabab 34-year-old COVID-19 U.S.-led",
        ),
        ("NATO-\nled face-\nto-face e-\nmail", "NATO-led face-to-face e-mail"),
        ("re-\nsigned, as others re-signed", "re-signed, as others re-signed"),
        ("glow-\nstick or glowstick", "glowstick or glowstick"),
        ("ar- rested smug-\n\nglers Mc-\nDonald", "arrested smugglers McDonald"),
        ("it.\u034f It\ufffc fell\ufe0f", "it. It fell"),
        ("It fell.[12]:\u200a45 It rose.[dubious – discuss][A] So", "It fell. It rose. So"),
        ("It fell [3] and\n[4] rose.^5 So", "It fell and rose. So"),
        ("the\u00ad\nmarket", "the\nmarket"),
        ("fort[1], [2, 3] wall.[4–6][a] It[note 2] fell[citation needed].", "fort, wall. It fell."),
        (
            "fort.[3]The wall² fell.¹,² It rose.† It sank.4 The end.5",
            "fort. The wall fell. It rose. It sank. The end.",
        ),
    ],
)
def test_cleaning(text, cleaned):
    assert clean(text).text == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "10⁶ m² and 5 km², 1½ cups, CO₂ and Norvo™",
        "pre-\nand post-war",
        "fact- or fiction-based, he left- then came",
        'It cost 2019.12 Euros. "[He] left...[and] won"',
        "a dash -\nand more, a break-\n\nthen more",
        "“[t]he attack[s] [sic] on [Kano]” in [2019]",
        "No.10 Downing Street, Jan.5 The Day, 3.5 Million and Rs.500 Each",
    ],
)
def test_what_has_a_meaning_stays(text):
    assert clean(text).text == text


def test_a_hosts_broken_word_is_one_word(blank):
    doc = blank("Police ar-\nrested anti-\nwar smug\u00ad\r\nglers.")
    words = Words(doc)
    assert words.texts == ["Police", "arrested", "anti-war", "smugglers", "."]
    assert words.span((1, 2)).text == "ar-\nrested"
    assert words.extent(doc[1:4]) == words.extent(doc[3:4]) == (1, 2)


def test_marks_in_gold_tokens_are_not_read(blank):
    doc = Doc(blank.vocab, words=["It", "\ufb02ed", ".", "[", "3", "]", "\u200b", "Why"])
    words = Words(doc)
    assert words.texts == ["It", "fled", ".", "Why"]
    assert words.extents([doc[4:5], doc[1:6]]) == {(1, 3)}
    with pytest.raises(ArglinkError, match="holds no word.*citation marks"):
        words.extent(doc[4:5])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"We fled."', True),
        ("We fled!", True),
        ('"Who fled?" he asked.', False),
        ("who fled", False),
    ],
)
def test_statements(blank, text, expected):
    assert Words(blank(text)).is_statement((0, 2)) == expected
