"""From a user's gold to a config and an ontology that `arglink train` and `spacy train` take."""

from __future__ import annotations

import json
import math
import shlex
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..annotations.nesting import merged
from ..corpora.conversion import blank
from ..corpora.report import data_report
from ..encoder.loading import DEFAULT_ENCODER, SMALL_ENCODER
from ..errors import ArglinkError
from ..evaluation.gold import read_gold
from ..io.files import replacing
from ..pipe.ontology import Ontology, load_ontology
from ..pipe.task import InitRequest, Setup, all_tasks, are_single_sentences
from ..pipe.weights import find_weights
from ..pretrained import choose_size
from .config import CNN, DEV_WORDS, JOINED_SENTENCES, Recipe

MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"
#: With fewer tokens than these, dev scores are mostly noise, and a CNN learns little.
LEAST_DEV_WORDS = 1_000
LEAST_CNN_WORDS = 30_000


def write_config(
    train: Sequence[Path],
    dev: Sequence[Path],
    output: Path,
    *,
    lang: str = "en",
    encoder: str | None = None,
    from_shipped: bool = False,
    size: str | None = None,
    alone: bool = False,
    only: Collection[str] = (),
    partial: bool = False,
    epochs: int | None = None,
    force: bool = False,
) -> str:
    """Write the config, and beside it the ontology. Returns a report for the user."""
    encoder = CNN if encoder and encoder.lower() == CNN else encoder
    if size is not None and not from_shipped:
        raise ArglinkError(
            "--size chooses among the shipped weights, so it needs --from-shipped. To start anew "
            f"on the small encoder, give --encoder {SMALL_ENCODER}."
        )
    size = choose_size(size)
    english = SMALL_ENCODER if size == "small" else DEFAULT_ENCODER
    if from_shipped and (lang != "en" or encoder not in (None, english)):
        raise ArglinkError(
            f"The shipped weights are for English and {english}, so --from-shipped goes "
            "with no other --lang or --encoder."
        )
    if alone and not from_shipped:
        raise ArglinkError("--alone drops the shipped event types, so it needs --from-shipped.")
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
    train_files = [read_gold(path, nlp) for path in train]
    train_docs = [doc for docs in train_files for doc in docs]
    dev_docs = [read_gold(path, nlp) for path in dev]
    all_dev = [doc for docs in dev_docs for doc in docs]
    request = InitRequest(train_docs, from_shipped, partial or _mostly_partial(train_docs))
    setups, dev_heads = _setups(request), _setups(InitRequest(all_dev))
    _check_gold(setups, () if only else dev_heads, train, dev)
    if missing := [name for name in only if name not in setups]:
        raise ArglinkError(f"--only {missing[0]}: the data has gold for {', '.join(setups)}.")
    setups = {name: setup for name, setup in setups.items() if name in only or not only}
    recipe = Recipe(
        train=train,
        single_sentences=list(map(are_single_sentences, train_files)),
        dev=dev,
        dev_limits=[_sample_size(docs) for docs in dev_docs],
        ontology=ontology_path,
        words=sum(map(len, train_docs)),
        setups=setups,
        lang=lang,
        encoder=encoder or (english if lang == "en" else MULTILINGUAL_ENCODER),
        from_shipped=from_shipped,
        size=size,
        partial=partial,
        epochs=epochs,
    )
    config, ontology = recipe.config(), None
    if recipe.has_ontology:
        ontology = _ontology(train_docs, all_dev, size if from_shipped and not alone else None)
    with replacing(output) as scratch:
        scratch.write_text(config.to_str(interpolate=False) + "\n", encoding="utf-8")
        if ontology:
            with replacing(ontology_path) as other:
                text = json.dumps(ontology.multiplicities, indent=2, ensure_ascii=False)
                other.write_text(text + "\n", encoding="utf-8")
    warnings = [w for name, s in setups.items() for w in s.warnings(config["components"][name])]
    warnings += _warnings(recipe, request, dev_heads, all_dev, alone)
    lines = [
        *_summary(recipe, ontology, request, alone, output),
        *data_report(train_docs, all_dev),
        *(f"Warning: {warning}" for warning in warnings),
        f"Next: {_next_command(recipe, output)}",
    ]
    return "\n".join(lines)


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


def _ontology(train: Sequence[Doc], dev: Sequence[Doc], weights: str | None) -> Ontology:
    """Dev's labels are in it too: a trigger can only be given with a known type."""
    base = find_weights(weights).components["arg_linker"]["learnt"]["ontology"] if weights else {}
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


def _summary(
    recipe: Recipe, types: Ontology | None, request: InitRequest, alone: bool, output: Path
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
        marked = "partly" if request.partial else "fully"
        rows["Events"] = f"{len(types)} types, {len(types.roles)} roles, triggers {marked} marked"
        if recipe.from_shipped and not alone:
            rows["Events"] += ". The shipped types are among them; --alone drops those."
    if any(recipe.single_sentences):
        rows["Passages"] = f"single sentences, also joined up to {JOINED_SENTENCES} at a time"
    if recipe.from_shipped:
        rows["Licence"] = f"{find_weights(recipe.size).license} It carries over to your pipeline."
    yield from (f"  {name:<12}{value}" for name, value in rows.items())


def _warnings(
    recipe: Recipe,
    request: InitRequest,
    dev_heads: Collection[str],
    dev: Sequence[Doc],
    alone: bool,
) -> Iterator[str]:
    """What will train badly with this config, beyond the faults of the data itself."""
    if dev and (unscored := [name for name in recipe.setups if name not in dev_heads]):
        yield f"dev has no gold for {', '.join(unscored)}, which cannot be scored or tuned."
    if dev and (words := sum(map(len, dev))) < LEAST_DEV_WORDS:
        yield f"dev has only {words:,} tokens, so the best step and the thresholds will be chance."
    if recipe.encoder == CNN and recipe.words < LEAST_CNN_WORDS:
        yield (
            f"a CNN learns little from {recipe.words:,} tokens. Leave out --encoder, or try "
            "`arglink teach`."
        )
    if alone and request.partial and "event_trigger" in recipe.setups:
        yield "partly marked data hardly unlearns news events, which will then get your types."


def _next_command(recipe: Recipe, output: Path) -> str:
    command = ["arglink", "train", str(output), "-o", "trained"]
    return shlex.join(command + ([] if recipe.dev else ["--paths.dev", "DEV.spacy"]))
