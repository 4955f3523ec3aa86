import torch
from torch.nn.functional import cosine_similarity

from spacy_arglink.discourse.layers import BilateralMatching
from spacy_arglink.discourse.network import RelationNetwork


def literal_matching(layer, own, other):
    def multi(module, a, b):
        return torch.stack([cosine_similarity(w * a, w * b, dim=0) for w in module.weights])

    rows = []
    for word in own:
        cosines = cosine_similarity(word[None], other)
        matches = [
            multi(layer.first, word, other[0]),
            multi(layer.last, word, other[-1]),
            torch.stack([multi(layer.pooled, word, each) for each in other]).amax(0),
            multi(layer.attentive, word, cosines @ other / cosines.sum()),
            multi(layer.nearest, word, other[cosines.argmax()]),
        ]
        rows.append(torch.cat(matches))
    return torch.stack(rows)


@torch.no_grad()
def test_padded_matching_equals_the_equations():
    torch.manual_seed(0)
    layer, a, b = BilateralMatching(6, 3), torch.randn(1, 5, 6), torch.randn(1, 7, 6)
    left, right = layer(a, torch.arange(5)[None] < 3, b, torch.arange(7)[None] < 4)
    torch.testing.assert_close(left[0, :3], literal_matching(layer, a[0, :3], b[0, :4]))
    torch.testing.assert_close(right[0, :4], literal_matching(layer, b[0, :4], a[0, :3]))


@torch.no_grad()
def test_a_batch_equals_its_pairs_one_by_one():
    torch.manual_seed(0)
    network = RelationNetwork(8, 3, 4, 8, 4, 2, 4, ngrams=3, max_words=6).eval()
    vectors, pairs = torch.randn(20, 8), [((0, 1), (1, 2)), ((0, 5), (5, 20)), ((3, 9), (0, 2))]
    for pair, together in zip(pairs, network(vectors, pairs), strict=True):
        torch.testing.assert_close(together.senses, network(vectors, [pair])[0].senses)
