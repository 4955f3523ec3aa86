"""The registered architectures of `discourse_rel`. docs/models.md describes their settings."""

from thinc.api import Model

from ...backend.precision import use_bf16
from ...encoder.loading import DEFAULT_ENCODER
from ...encoder.model import create_encoder
from ...pipe.model import head_model
from ...pipe.pair_model import pair_model
from ...pipe.senses.network import RelationNetwork
from .pair_network import PairNetwork


def create_matching_fusion(
    tok2vec: Model,
    width: int = 128,
    perspectives: int = 8,
    heads: int = 4,
    filters: int = 64,
    ngrams: int = 2,
    max_words: int = 64,
    connectives: bool | None = None,
) -> Model:
    """`spacy_arglink.MatchingFusion.v1`."""
    return head_model(
        tok2vec,
        RelationNetwork,
        width=width,
        perspectives=perspectives,
        heads=heads,
        filters=filters,
        ngrams=ngrams,
        max_words=max_words,
        connectives=connectives,
    )


def create_bmgf(
    name: str = DEFAULT_ENCODER,
    window: int = 512,
    training_precision: str = "auto",
    siamese: bool = False,
    segments: bool = True,
    matching: bool = True,
    fusion: bool = True,
    source_attention: bool = False,
    self_attention: bool = False,
    hidden: int = 128,
    perspectives: int = 16,
    heads: int = 16,
    filters: int = 64,
    ngrams: int = 2,
) -> Model:
    """`spacy_arglink.BMGF.v1`."""
    return pair_model(
        create_encoder(name, frozen_layers=None, window=window),
        PairNetwork,
        siamese=siamese,
        bf16=use_bf16(training_precision),
        hidden=hidden,
        perspectives=perspectives,
        heads=heads,
        filters=filters,
        ngrams=ngrams,
        segments=segments,
        matching=matching,
        fusion=fusion,
        source_attention=source_attention,
        self_attention=self_attention,
    )
