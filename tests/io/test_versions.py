import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.io.versions import StoredForm


def test_a_raised_version_still_reads_older_files_and_refuses_newer_ones():
    form = StoredForm(2)
    for readable in (1, 2):
        form.check(readable, "a.bin")
    with pytest.raises(ArglinkError, match="a.bin has format version 3.* up to 2"):
        form.check(3, "a.bin")


@pytest.mark.parametrize("version", ["1", None, 0, float("nan")])
def test_what_is_no_version_is_refused(version):
    with pytest.raises(ArglinkError, match="must be a number from 1"):
        StoredForm(1).check(version, "a.bin")
