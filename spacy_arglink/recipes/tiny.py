"""A tiny encoder with random weights, for the smoke workflow and the tests."""

from __future__ import annotations

from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer, processors
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from ..io.files import read_text


def make_tiny_encoder(texts: Path, output: Path) -> None:
    """Write a two-layer RoBERTa to OUTPUT, with wordpieces from the files under TEXTS."""
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator(
        (read_text(path) for path in sorted(texts.rglob("*")) if path.is_file()),
        vocab_size=1000,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
        show_progress=False,
    )
    bpe.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    PreTrainedTokenizerFast(
        tokenizer_object=bpe._tokenizer, pad_token="<pad>", unk_token="<unk>", mask_token="<mask>"
    ).save_pretrained(output)
    config = RobertaConfig(
        vocab_size=bpe.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        RobertaModel(config, add_pooling_layer=False).save_pretrained(output)
