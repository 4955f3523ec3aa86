"""Speed and memory, side by side in one run: python benchmarks/speed.py --help."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from unittest.mock import patch

import spacy
import torch
import typer
from products import OURS, measure
from spacy.language import Language

from spacy_arglink.backend.environment import PRECISION_VARIABLE
from spacy_arglink.encoder.loading import DEFAULT_ENCODER, locate
from spacy_arglink.encoder.model import get_encoder, precision_of
from spacy_arglink.io.docbin import read_docs
from spacy_arglink.pipe.head import Head
from spacy_arglink.pretrained.loader import TRANSFORMER, load_model
from spacy_arglink.text.words import Words

PARAGRAPH = (
    "Rebels attacked the airbase on Monday and destroyed two aircraft. Two soldiers were killed. "
    "The army had no warning, a spokesman said, and police have since arrested four suspects."
)
STOCK, IMPORTS = "stock transformer", "importing spaCy and torch"
#: Those of release 0.1.0.
FIRST_HEADS = ("event_trigger", "arg_linker", "discourse_rel")
_IMPORTS = "import spacy, time, torch; print(time.time())"
_FIRST_RESULT = """
import sys, time
from spacy_arglink.pretrained.loader import load_model
load_model(sys.argv[1])(sys.argv[2])._.events
print(time.time())
"""
_LONG_TEXT = """
import sys, time
from spacy_arglink.pretrained.loader import load_model
nlp, text = load_model(sys.argv[1]), open(sys.argv[2], encoding="utf-8").read()
nlp("What happens only once, happens here.")
start = time.perf_counter()
words = sum(not token.is_space for token in nlp(text))
print((time.perf_counter() - start) / words)
"""

Figures = dict[str, float]
#: A pipeline, and the components to leave out of it.
Setup = tuple[Language, Sequence[str]]


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_new_process(*arguments: Any) -> tuple[str, float]:
    """What Python prints with these arguments, and its peak memory in GB."""
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return output, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def stock_pipeline() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": locate(DEFAULT_ENCODER)}})
    nlp.initialize()
    return nlp


def encoder_layer(nlp: Language) -> Any:
    component: Any = nlp.get_pipe(TRANSFORMER)
    return component.model


def encoder_operations(nlp: Language, texts: list[str]) -> float:
    """Those of its linear layers."""
    encoder = get_encoder(encoder_layer(nlp))
    windows = [w for text in texts for w in encoder.windower(Words(nlp.make_doc(text)))]
    weights = sum(m.weight.numel() for m in encoder.modules() if isinstance(m, torch.nn.Linear))
    return 2.0 * weights * sum(len(window.ids) for window in windows)


def only(nlp: Language, heads: Sequence[str]) -> Setup:
    others = [name for name, pipe in nlp.pipeline if isinstance(pipe, Head) and name not in heads]
    return nlp, others


def run(setup: Setup, texts: list[str]) -> float:
    return seconds(lambda: deque(setup[0].pipe(texts, disable=setup[1]), 0))


def throughput(setups: dict[str, Setup], texts: list[str], rounds: int) -> tuple[Figures, Figures]:
    """Each one's seconds, and the figures to show."""
    # In turns, so that a slow spell of the machine falls on all of them.
    times = [{name: run(setup, texts) for name, setup in setups.items()} for _ in range(rounds)]
    taken = {name: median(each[name] for each in times) for name in setups}
    words = sum(not token.is_space for text in texts for token in setups[STOCK][0].make_doc(text))
    figures = {f"words a second, {name}": words / spent for name, spent in taken.items()}
    for name in [name for name in setups if name != STOCK]:
        figures[f"{name}, against the {STOCK}"] = taken[STOCK] / taken[name]
    return taken, figures


def cold_start(models: dict[str, str], rounds: int) -> Figures:
    def until_it_prints(*arguments: str) -> float:
        start = time.time()
        return float(in_new_process("-c", *arguments)[0]) - start

    programs = {name: [_FIRST_RESULT, model, PARAGRAPH] for name, model in models.items()}
    programs[IMPORTS] = [_IMPORTS]
    # The first round may fill caches on disk, so it is shown apart.
    first, *later = (
        {name: until_it_prints(*program) for name, program in programs.items()}
        for _ in range(1 + rounds)
    )
    taken = {name: median(each[name] for each in later) for name in programs}
    return {
        **{f"seconds, {name}": spent for name, spent in taken.items()},
        **{f"seconds, {name}, first round": first[name] for name in models},
        **{f"{name}, against {IMPORTS}": taken[name] / taken[IMPORTS] for name in models},
    }


def long_document(model: str, texts: list[str], words: int, folder: Path, full: bool) -> Figures:
    """The long text repeats the short one, so that only their length differs."""
    short = " ".join(islice(cycle(" ".join(texts).split()), words // 10))

    def read(copies: int) -> tuple[float, float]:
        (path := folder / "long.txt").write_text("\n\n".join([short] * copies), encoding="utf-8")
        output, peak = in_new_process("-c", _LONG_TEXT, model, path)
        return float(output), peak

    word_time, peak = read(10)
    figures = {"peak memory, GB": peak, "words a second": 1 / word_time}
    return figures | ({"time a word, against a tenth": word_time / read(1)[0]} if full else {})


def many_documents(model: str, texts: list[str], count: int, folder: Path) -> Figures:
    words, peaks = cycle(" ".join(texts).split()), []
    for n in (count // 10, count):
        lines = (json.dumps({"text": " ".join(islice(words, 20))}) + "\n" for _ in range(n))
        (path := folder / "many.jsonl").write_text("".join(lines), encoding="utf-8")
        command = ["-m", "spacy_arglink", "extract", path, "-m", model, "-o", folder / f"{n}.jsonl"]
        peaks.append(in_new_process(*command)[1])
    return {f"peak memory, {count:,} documents against a tenth": peaks[1] / peaks[0]}


def in_fp32(model: str) -> Language:
    with patch.dict(os.environ, {PRECISION_VARIABLE: "fp32"}):
        return load_model(model)


def precision(nlp: Language) -> str:
    return precision_of(encoder_layer(nlp))


def show(title: str, figures: Figures) -> None:
    print(title, *(f"  {k}: {value:,.2f}" for k, value in figures.items()), sep="\n", flush=True)


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that the convert step wrote.")],
    model: Annotated[str, typer.Option(help="The default pipeline.")] = "base",
    small: Annotated[str, typer.Option(help="The small pipeline.")] = "small",
    rounds: Annotated[int, typer.Option(min=1, help="Times are medians of this many runs.")] = 3,
    passages: Annotated[int, typer.Option(min=1, help="From RAMS, and a tenth from GUM.")] = 60,
    words: Annotated[int, typer.Option(min=10, help="The length of the long document.")] = 100_000,
    full: Annotated[
        bool, typer.Option(help="Add fp32, the encoders alone, a paragraph and extract's memory.")
    ] = False,
    documents: Annotated[int, typer.Option(min=10, help="The number that extract gets.")] = 5_000,
) -> None:
    vocab, models = spacy.blank("en").vocab, {"default": model, "small": small}
    rams, gum = (
        [d.text for d in read_docs(corpus / f"{n}-dev.spacy", vocab)] for n in ("rams", "gum")
    )
    has_vnni = any("vnni" in name and has for name, has in torch.cpu.get_capabilities().items())
    vnni = "with VNNI" if has_vnni else "without VNNI"
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads, {vnni}")
    show("Cold start to the first result", cold_start(models, rounds))
    # Before this process loads a model, since a child's peak memory starts at its parent's size.
    with TemporaryDirectory() as scratch:
        for name, source in models.items():
            figures = long_document(source, rams, words, Path(scratch), full)
            show(f"One document of {words:,} words, {name}", figures)
        if full:
            show("arglink extract", many_documents(model, rams, documents, Path(scratch)))

    ours = {name: load_model(source) for name, source in models.items()}
    setups: dict[str, Setup] = {
        STOCK: (stock_pipeline(), ()),
        "three heads": only(ours["default"], FIRST_HEADS),
    }
    if full and precision(ours["default"]) != "fp32":
        ours["default in fp32"] = in_fp32(model)
    setups |= {name: (nlp, ()) for name, nlp in ours.items()}
    if full:
        setups |= {f"{name}, encoder alone": only(nlp, ()) for name, nlp in ours.items()}
    for setup in setups.values():
        run(setup, [PARAGRAPH])
    print("Precision", *(f"  {name}: {precision(nlp)}" for name, nlp in ours.items()), sep="\n")
    samples = {"RAMS passages": rams[:passages], "GUM documents": gum[::5][: ceil(passages / 10)]}
    for title, texts in samples.items():
        taken, figures = throughput(setups, texts, rounds)
        for name, nlp in ours.items() if full else ():
            rate = encoder_operations(nlp, texts) / taken[name]
            best = measure(OURS[precision(nlp)])[0]
            figures[f"{name}, share of the matrix-product rate"] = rate / best
        show(f"{len(texts)} {title}", figures)
    if full:
        times = {name: median(run(setups[name], [PARAGRAPH]) for _ in range(11)) for name in ours}
        show("Seconds for a paragraph", times)


if __name__ == "__main__":
    typer.run(main)
