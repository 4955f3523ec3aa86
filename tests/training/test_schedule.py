from itertools import islice

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.training.schedule import piecewise_linear


@pytest.mark.parametrize(
    ("total", "rates"), [(6, [0, 4, 8, 5, 2, 1, 0, 0]), (4, [0, 4, 8, 4, 0, 0, 0, 0])]
)
def test_it_passes_the_points_and_ends_at_zero(total, rates):
    assert list(islice(piecewise_linear(total, [[2, 8], [4, 2]]), 8)) == rates


def test_a_run_that_ends_before_the_first_point():
    with pytest.raises(ArglinkError, match="before step 2"):
        piecewise_linear(2, [[2, 8]])
