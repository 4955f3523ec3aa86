import pytest

import spacy_arglink
from spacy_arglink.teaching.examples import background_texts

EXAMPLES = """\
[Mara](buyer) [bought](*Purchase) [a mill](goods) in Varn.
[The council](buyer) [bought](*Purchase) [two boats](goods).
Last year [Ode](buyer) [bought](*Purchase) [the old farm](goods).
[A farm](goods) was [acquired](*Purchase) by [the guild](buyer).
[Raiders](who) [ran off](*Escape) at night.
[The guards](who) [ran off](*Escape) too.
[Ode](who#1, buyer#2) [fled](*Escape#1) and [bought](*Purchase#2) [a boat](goods#2).
The night was calm.
"""


@pytest.fixture(scope="package", autouse=True)
def short_background():
    texts = background_texts()[:3]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_arglink.teaching.examples.background_texts", lambda: texts)
        yield


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    path = tmp_path_factory.mktemp("examples") / "examples.txt"
    path.write_text(EXAMPLES * 6)  # or the tiny encoder's vectors would not tell the roles apart
    return path


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("taught")


@pytest.fixture(scope="package")
def taught(examples, folder, exported, short_background):
    """It is saved in `folder`. Do not change either."""
    return spacy_arglink.teach(examples, folder, weights=exported, verbose=False)
