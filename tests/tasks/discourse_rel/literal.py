"""The equations of Liu et al. (2020) as slow loops over one argument's (words, width) vectors."""

import math

import torch
from torch.nn.functional import cosine_similarity


def multi_cosine(module, a, b):  # 4
    return torch.stack([cosine_similarity(w * a, w * b, dim=0) for w in module.weights])


def matching(layer, own, other):  # 5-10
    rows = []
    for word in own:
        cosines = cosine_similarity(word[None], other)
        matches = [
            multi_cosine(layer.first, word, other[0]),
            multi_cosine(layer.last, word, other[-1]),
            torch.stack([multi_cosine(layer.pooled, word, each) for each in other]).amax(0),
            multi_cosine(layer.attentive, word, cosines @ other / cosines.sum()),
            multi_cosine(layer.nearest, word, other[cosines.argmax()]),
        ]
        rows.append(torch.cat(matches))
    return torch.stack(rows)


def attention(layer, own, source):  # 11
    keys = [layer.key(word).chunk(layer.heads) for word in source]
    values = [layer.value(word).chunk(layer.heads) for word in source]
    rows = []
    for word in own:
        heads = []
        for h, query in enumerate(layer.query(word).chunk(layer.heads)):
            weights = [math.exp(query @ key[h] / math.sqrt(len(query))) for key in keys]
            heads.append(sum(w * v[h] for w, v in zip(weights, values, strict=True)) / sum(weights))
        rows.append(layer.output(torch.cat(heads)))
    return torch.stack(rows)


def fusion(layer, words):  # 12-15
    rows = []
    for word, mixed in zip(words, attention(layer.attention, words, words), strict=True):
        gate = torch.sigmoid(layer.gate.weight[0] @ torch.cat([word, mixed]))
        rows.append(gate * mixed + (1 - gate) * word)
    return torch.stack(rows)


def aggregation(layer, words):  # 16-20
    pooled = []
    for size, convolution in enumerate(layer.convolutions, 1):
        ngrams = [
            sum(convolution.weight[:, :, k] @ words[i + k] for k in range(size)) + convolution.bias
            for i in range(len(words) - size + 1)
        ]
        pooled.append(torch.stack(ngrams).relu().amax(0))
    flat = torch.cat(pooled)
    gate = torch.sigmoid(layer.gate.weight[0] @ flat)
    return gate * (layer.transform.weight @ flat).relu() + (1 - gate) * flat
