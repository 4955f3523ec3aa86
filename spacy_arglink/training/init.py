"""From a user's gold to a config and an ontology that `spacy train` takes."""

from __future__ import annotations

import json
import math
import shlex
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc
from thinc.api import Config

from ..annotations.nesting import merged
from ..corpora.conversion import blank
from ..encoder.loading import DEFAULT_ENCODER
from ..errors import ArglinkError
from ..evaluation.gold import read_gold
from ..io.files import replacing
from ..pipe.ontology import Ontology, load_ontology
from ..pipe.task import InitRequest, Setup, all_tasks
from ..pipe.weights import find_weights
from .config import CNN, DEV_WORDS, Recipe

MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"


def write_config(
    train: Sequence[Path],
    dev: Sequence[Path],
    output: Path,
    *,
    lang: str = "en",
    encoder: str | None = None,
    from_shipped: bool = False,
    partial: bool = False,
    epochs: int | None = None,
    force: bool = False,
) -> str:
    """Write the config, and beside it the ontology. Returns a report for the user."""
    encoder = CNN if encoder and encoder.lower() == CNN else encoder
    if from_shipped and (lang != "en" or encoder not in (None, DEFAULT_ENCODER)):
        raise ArglinkError(
            f"The shipped weights are for English and {DEFAULT_ENCODER}, so --from-shipped goes "
            "with no other --lang or --encoder."
        )
    ontology_path = output.with_suffix(".ontology.json")
    for path in (output, ontology_path):
        if path.resolve() in {data.resolve() for data in (*train, *dev)}:
            raise ArglinkError(f"{path}: this is an input too, and would be overwritten.")
        if path.exists() and not force:
            raise ArglinkError(f"{path}: it exists, and may hold your edits. Add --force.")
    for name in map(str, (*train, *dev, ontology_path, encoder)):
        if "$" in name:
            raise ArglinkError(f"{name}: a spaCy config cannot hold a path with a $. Rename it.")
    nlp = blank(lang)
    train_docs = [doc for path in train for doc in read_gold(path, nlp)]
    dev_docs = [read_gold(path, nlp) for path in dev]
    all_dev = [doc for docs in dev_docs for doc in docs]
    request = InitRequest(train_docs, from_shipped, partial or _mostly_partial(train_docs))
    setups = _setups(request)
    _check_gold(setups, _setups(InitRequest(all_dev)), train, dev)
    recipe = Recipe(
        train=train,
        dev=dev,
        dev_limits=[_sample_size(docs) for docs in dev_docs],
        ontology=ontology_path,
        words=sum(map(len, train_docs)),
        setups=setups,
        lang=lang,
        encoder=encoder or (DEFAULT_ENCODER if lang == "en" else MULTILINGUAL_ENCODER),
        from_shipped=from_shipped,
        partial=partial,
        epochs=epochs,
    )
    config, ontology = recipe.config(), None
    if "event_trigger" in setups:
        ontology = _ontology(train_docs, all_dev, from_shipped)
    with replacing(output) as scratch:
        scratch.write_text(config.to_str(interpolate=False) + "\n", encoding="utf-8")
        if ontology:
            with replacing(ontology_path) as other:
                text = json.dumps(ontology.multiplicities, indent=2, ensure_ascii=False)
                other.write_text(text + "\n", encoding="utf-8")
    return "\n".join(_report(recipe, config, ontology, request.partial, output))


def _mostly_partial(docs: Sequence[Doc]) -> bool:
    partial = [doc._.triggers_partial for doc in docs for _ in merged(doc._.events or ())]
    return 2 * sum(partial) > len(partial)


def _setups(request: InitRequest) -> dict[str, Setup]:
    """For each task that the documents have gold for."""
    return {task.name: setup for task in all_tasks() if (setup := task.setup(request))}


def _check_gold(
    heads: Collection[str], dev_heads: Collection[str], train: Sequence[Path], dev: Sequence[Path]
) -> None:
    names = ", ".join(map(str, train))
    if not heads:
        raise ArglinkError(f"{names}: there is no event and no relation with a sense to learn.")
    if untrained := [name for name in dev_heads if name not in heads]:
        raise ArglinkError(
            f"{', '.join(map(str, dev))} is taken for dev and has gold for {untrained[0]}, but "
            f"{names} has none. To train on several files, name the dev data with --dev."
        )


def _sample_size(docs: Sequence[Doc]) -> int:
    words = sum(map(len, docs))
    return math.ceil(len(docs) * DEV_WORDS / words) if words > DEV_WORDS else 0


def _ontology(train: Sequence[Doc], dev: Sequence[Doc], from_shipped: bool) -> Ontology:
    """Dev's labels are in it too: a trigger can only be given with a known type."""
    base = find_weights().components["arg_linker"]["learnt"]["ontology"] if from_shipped else {}
    trained = load_ontology(None, train, base)
    spellings = {label.casefold(): label for label in (*trained, *trained.roles)}
    everything = load_ontology(None, dev, trained.multiplicities)
    for label in {*everything, *everything.roles} - {*trained, *trained.roles}:
        if other := spellings.get(label.casefold()):
            raise ArglinkError(
                f"The dev data has the label {label!r} where the training data has {other!r}. "
                "Spell them alike, or convert both at once and split them with --dev."
            )
    unseen = {
        name: {role: 1 for role in roles if role not in trained.get(name, ())}
        for name, roles in everything.items()
    }
    return trained.extended(Ontology(unseen))


def _report(
    recipe: Recipe, config: Config, types: Ontology | None, partial: bool, output: Path
) -> Iterator[str]:
    yield f"Wrote {output}" + (f" and {recipe.ontology}." if types else ".")
    rows = {
        "Train": f"{', '.join(map(str, recipe.train))} ({recipe.words:,} tokens)",
        "Dev": ", ".join(map(str, recipe.dev)) or "none yet",
        "Components": ", ".join(recipe.setups),
        "Language": recipe.lang,
        "Encoder": recipe.encoder + (", from the shipped weights" if recipe.from_shipped else ""),
        "Steps": f"{recipe.steps:,}",
    }
    if types:
        marked = "partly" if partial else "fully"
        rows["Events"] = f"{len(types)} types, {len(types.roles)} roles, triggers {marked} marked"
    yield from (f"  {name:<12}{value}" for name, value in rows.items())
    for name, setup in recipe.setups.items():
        yield from setup.warnings(config["components"][name])
    command = ["spacy", "train", str(output), "--output", "trained"]
    command += [] if recipe.dev else ["--paths.dev", "DEV.spacy"]
    command += [] if recipe.encoder == CNN else ["--paths.cache", "cache"]
    yield f"Next: {shlex.join(command)}"
