"""The lattice against a list of every layout."""

from collections import Counter

import pytest
import torch

from spacy_arglink.tasks.predicate_roles.lattice import MASKED, Lattice

WORDS, ROLES = 5, 2


def layouts(possible, start=0):
    if start == WORDS:
        yield ()
        return
    yield from layouts(possible, start + 1)
    for last in range(start, WORDS):
        for role in range(ROLES if possible[start, last] else 0):
            yield from (((start, last, role), *rest) for rest in layouts(possible, last + 1))


@pytest.mark.parametrize("scale", [1.0, 8.0])
def test_probabilities_are_those_of_all_layouts(scale):
    torch.manual_seed(0)
    first, last, spans = (scale * torch.randn(1, WORDS, n) for n in (ROLES, ROLES, WORDS))
    sides = torch.tensor([-1, -1, 0, 1, 1])
    possible = (sides[:, None] * sides > 0).triu()
    lattice = Lattice(first, last, spans.masked_fill(~possible, MASKED))
    every = list(layouts(possible))
    scores = [sum(first[0, a, r] + last[0, b, r] + spans[0, a, b] for a, b, r in x) for x in every]
    logs = torch.tensor(scores).log_softmax(0)
    chances = Counter()
    for layout, chance in zip(every, logs.exp().tolist(), strict=True):
        chances.update({(0, *span): chance for span in layout})

    likely, probabilities = lattice.likely(0.01)
    found = dict(zip(map(tuple, likely.tolist()), probabilities.tolist(), strict=True))
    assert found == pytest.approx({k: v for k, v in chances.items() if v >= 0.01}, abs=1e-4)
    for i in (0, len(every) // 2, -1):
        gold = torch.tensor([(0, *span) for span in every[i]], dtype=torch.long).view(-1, 4)
        assert lattice.nll(gold).item() == pytest.approx(-logs[i].item(), abs=1e-3)
