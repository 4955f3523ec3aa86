"""The pipeline of one stage of a recipe: what it starts from, and what stays frozen."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.util import get_sourced_components
from thinc.api import Config
from wasabi import msg

from ..encoder.listener import Listener
from ..encoder.model import cache_output
from ..errors import ArglinkError
from ..pipe.head import Head
from ..pipe.pair_model import encodes_pairs
from ..pipe.transformer import ArglinkTransformer


def init_stage(config: Config, default_cache: Path) -> Language:
    """`init_nlp`, which leaves frozen components empty. Here they load their `init_from`."""
    frozen = list(config.interpolate()["training"].get("frozen_components", ()))
    if unknown := [name for name in frozen if name not in config["nlp"]["pipeline"]]:
        raise ArglinkError(f"training.frozen_components: the pipeline has no {unknown[0]!r}.")
    if sourced := list(get_sourced_components(config)):
        raise ArglinkError(
            f"{sourced[0]!r} has a `source`, and a resumable run takes only new components. Start "
            "it from trained weights with `init_from`, or train this config with `spacy train`."
        )
    encoders = [
        n for n in frozen if config["components"][n].get("factory") == "arglink_transformer"
    ]
    # A frozen transformer is initialized all the same, since new heads need its width.
    config = config.copy()
    config["training"]["frozen_components"] = [name for name in frozen if name not in encoders]
    nlp = init_nlp(config)

    training, settings = nlp.config["training"], nlp.config.interpolate()["initialize"]
    training["frozen_components"] = frozen
    # A frozen transformer is not updated, so its listeners read the vectors off the Doc.
    training["annotating_components"] = [*encoders, *training["annotating_components"]]
    for name in frozen:
        component: Any = nlp.get_pipe(name)
        own = settings["components"].get(name, {})
        if isinstance(component, ArglinkTransformer):
            cache_output(component.model, Path(own.get("cache") or default_cache))
        elif isinstance(component, Head):
            _load_frozen(component, own)
            upstream = getattr(component.model.get_ref("tok2vec"), "upstream_name", None)
            if upstream and upstream not in frozen:
                msg.warn(f"{name} is frozen and {upstream} is not, so its results will get worse")
    return nlp


def _load_frozen(head: Head, settings: dict[str, Any]) -> None:
    start = head.starting_point(settings.get("init_from"), settings.get("from_shipped", False))
    if start is None:
        raise ArglinkError(
            f"{head.name!r} is frozen, so it needs trained weights. Set "
            f"initialize.components.{head.name}.init_from to their name or folder."
        )
    start.weights.load_head(head, start.name)


def check_exportable(nlp: Language) -> None:
    """An export holds only our own modules' changes to a public encoder."""
    for name, component in nlp.pipeline:
        exportable = isinstance(component, ArglinkTransformer)
        if isinstance(component, Head):
            model = component.model
            exportable = isinstance(model.get_ref("tok2vec"), Listener) or encodes_pairs(model)
        if hasattr(component, "model") and not exportable:
            raise ArglinkError(
                f"{name!r} is neither an arglink_transformer nor a head that listens to one or "
                "encodes pairs, so it cannot be exported. Train this config with `arglink train`."
            )
