"""What decides the weights of a run, so that only the same run goes on from a checkpoint."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ..annotations.groups import read_group
from ..pipe.head import Head
from ..pipe.weights import find_weights

#: These may change during a run.
_FREE_SETTINGS = ("threshold", ".precision")
#: Release 0.1.0 lacked these, so unless they are set they are no part of a checkpoint's identity.
_LATER_SETTINGS = (".sentence_context", ".connectives")
#: Files may move: their contents count.
_PATH_SETTINGS = (".path", ".cache", ".ontology", ".init_from")
_CHANGES_SHOWN = 3


def identify(
    nlp: Language, config: Config, train: Sequence[Doc], dev: Sequence[Doc]
) -> tuple[str, dict[str, Any]]:
    """One digest, which every checkpoint has, and the settings and contents by name."""
    components = {
        key: value
        for key, value in util.dict_to_dot(config["components"]).items()
        if not key.endswith(_FREE_SETTINGS)
        and not (key.endswith(_LATER_SETTINGS) and value is None)
    }
    labels = [head.learnt for _, head in nlp.pipeline if isinstance(head, Head)]
    sources = [section.get("init_from") for section in config["initialize"]["components"].values()]
    contents = {
        "the labels": [json.dumps(labels).encode()],
        "the starting weights": [find_weights(name).path.read_bytes() for name in sources if name],
        "the training data": list(map(_content, train)),
    }
    start = json.dumps([components, config["training"]], sort_keys=True).encode()
    recipe = _digest([start, *(part for parts in contents.values() for part in parts)])

    contents["the dev data"] = list(map(_content, dev))
    settings = util.dict_to_dot(
        {k: config[k] for k in ("nlp", "training", "corpora", "initialize")}
    )
    settings |= {f"components.{key}": value for key, value in components.items()}
    inputs = {
        "settings": {
            k: json.dumps(v) for k, v in settings.items() if not k.endswith(_PATH_SETTINGS)
        },
        "contents": {name: _digest(parts) for name, parts in contents.items()},
    }
    return recipe, inputs


def changes(before: dict[str, Any], now: dict[str, Any]) -> str:
    """How the inputs of two runs differ, in words. Empty if they do not."""
    old, new = before["settings"], now["settings"]
    found = [
        f"{key} was {old.get(key, 'not set')} and is {new.get(key, 'not set')}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]
    # Other settings can make other passages of the same files, so they are named first.
    found = found or [
        f"{name} changed"
        for name, new in now["contents"].items()
        if before["contents"][name] != new
    ]
    more = [f"and {len(found) - _CHANGES_SHOWN} more"] if len(found) > _CHANGES_SHOWN else []
    return "; ".join(found[:_CHANGES_SHOWN] + more)


def _content(gold: Doc) -> bytes:
    groups = {key: [(s.start, s.end) for s in read_group(gold, key)] for key in gold.spans}
    return ascii((gold.text, gold.user_data, groups)).encode()


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
