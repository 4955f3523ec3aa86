import torch

from spacy_arglink.pipe.senses.layers import Aggregation, BilateralMatching, GatedFusion
from spacy_arglink.pipe.senses.network import RelationNetwork
from spacy_arglink.pipe.senses.pairs import Pair

from . import literal


@torch.no_grad()
def test_padded_matching_equals_the_equations():
    torch.manual_seed(0)
    layer, a, b = BilateralMatching(6, 3), torch.randn(1, 5, 6), torch.randn(1, 7, 6)
    left, right = layer(a, torch.arange(5)[None] < 3, b, torch.arange(7)[None] < 4)
    torch.testing.assert_close(left[0, :3], literal.matching(layer, a[0, :3], b[0, :4]))
    torch.testing.assert_close(right[0, :4], literal.matching(layer, b[0, :4], a[0, :3]))


@torch.no_grad()
def test_padded_fusion_and_aggregation_equal_the_equations():
    torch.manual_seed(0)
    fusion, aggregation = GatedFusion(6, 4, 2), Aggregation(6, 20, 3)
    states, mask = torch.randn(2, 7, 6), torch.arange(7) < torch.tensor([[3], [7]])
    fused, pooled = fusion(states, mask), aggregation(states, mask)
    for i, words in enumerate([states[0, :3], states[1]]):
        torch.testing.assert_close(fused[i, : len(words)], literal.fusion(fusion, words))
        torch.testing.assert_close(pooled[i], literal.aggregation(aggregation, words))


@torch.no_grad()
def test_a_batch_equals_its_pairs_one_by_one():
    torch.manual_seed(0)
    network = RelationNetwork(8, 3, 4, 8, 4, 2, 4, ngrams=3, max_words=6).eval()
    vectors, pairs = torch.randn(20, 8), [((0, 1), (1, 2)), ((0, 5), (5, 20)), ((3, 9), (0, 2))]
    pairs = [Pair(*pair) for pair in pairs]
    for pair, together in zip(pairs, network(vectors, pairs), strict=True):
        torch.testing.assert_close(together.senses, network(vectors, [pair])[0].senses)
