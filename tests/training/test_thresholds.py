import pytest

from spacy_arglink.training.thresholds import best_value


@pytest.mark.parametrize(
    ("score", "best"),
    [
        (lambda t: -abs(t - 0.7), 0.7),
        (lambda t: -abs(t - 0.15), 0.15),
        (lambda t: 0.5, 0.35),  # nothing to gain
        (lambda t: float(t < 0.1), 0.05),  # nothing is found until far below
        (lambda t: {0.3: 0.1, 0.25: 0.9}.get(t, 0.5), 0.25),  # past one worse value
    ],
)
def test_the_search(score, best):
    assert best_value(score, 0.35) == best
