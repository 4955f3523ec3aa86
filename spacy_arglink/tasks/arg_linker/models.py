"""The linker's registered architectures. docs/models.md describes their settings."""

from thinc.api import Model

from ...errors import ArglinkError
from ...pipe.model import head_model
from .network import LinkerNetwork


def create_joint_linker(
    tok2vec: Model,
    width: int | None = 256,
    context_layers: int = 2,
    set_layers: int = 2,
    heads: int = 4,
    hidden: int | None = None,
    norm_first: bool = True,
    distance: bool = True,
    second_roles: bool = True,
    max_width: int = 10,
    proposals: int = 12,
    sentence_context: bool | None = None,
) -> Model:
    """`spacy_arglink.JointLinker.v1`."""
    if set_layers < 1:
        raise ArglinkError(
            f"`set_layers` is {set_layers}. For none, use spacy_arglink.IndependentLinker.v1."
        )
    return head_model(
        tok2vec,
        LinkerNetwork,
        width=width,
        context_layers=context_layers,
        set_layers=set_layers,
        heads=heads,
        hidden=hidden,
        norm_first=norm_first,
        distance=distance,
        second_roles=second_roles,
        max_width=max_width,
        proposals=proposals,
        sentence_context=sentence_context,
    )


def create_independent_linker(
    tok2vec: Model,
    width: int | None = 256,
    context_layers: int = 2,
    heads: int = 4,
    hidden: int | None = None,
    distance: bool = True,
    second_roles: bool = True,
    max_width: int = 10,
    proposals: int = 12,
    sentence_context: bool | None = None,
) -> Model:
    """`spacy_arglink.IndependentLinker.v1`."""
    return head_model(
        tok2vec,
        LinkerNetwork,
        width=width,
        context_layers=context_layers,
        set_layers=0,
        heads=heads,
        hidden=hidden,
        norm_first=True,
        distance=distance,
        second_roles=second_roles,
        max_width=max_width,
        proposals=proposals,
        sentence_context=sentence_context,
    )
