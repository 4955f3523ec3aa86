"""Speed and memory, side by side in one run: python benchmarks/speed.py --help."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import spacy
import torch
import typer
from products import OURS, measure
from spacy.language import Language

from spacy_arglink.backend.environment import PRECISION_VARIABLE
from spacy_arglink.backend.precision import wanted_precision
from spacy_arglink.encoder.loading import DEFAULT_ENCODER, locate
from spacy_arglink.encoder.model import get_encoder
from spacy_arglink.encoder.network import Encoder
from spacy_arglink.io.docbin import read_docs
from spacy_arglink.pretrained.loader import TRANSFORMER, load_model
from spacy_arglink.text.words import Words

PARAGRAPH = (
    "Rebels attacked the airbase on Monday and destroyed two aircraft. Two soldiers were killed. "
    "The army had no warning, a spokesman said, and police have since arrested four suspects."
)
_ONE_TEXT = """
import sys, time
from spacy_arglink.pretrained.loader import load_model
nlp, text = load_model(sys.argv[1]), open(sys.argv[2], encoding="utf-8").read()
if sys.argv[3:]:
    nlp("What happens only once, happens here.")
start = time.perf_counter()
words = sum(not token.is_space for token in nlp(text))
print((time.perf_counter() - start) / words)
"""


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


def encoder_of(nlp: Language) -> Encoder:
    component: Any = nlp.get_pipe(TRANSFORMER)
    return get_encoder(component.model)


def encoder_operations(nlp: Language, texts: list[str]) -> float:
    """Those of its linear layers."""
    encoder = encoder_of(nlp)
    windows = [w for text in texts for w in encoder.windower(Words(nlp.make_doc(text)))]
    weights = sum(m.weight.numel() for m in encoder.modules() if isinstance(m, torch.nn.Linear))
    return 2.0 * weights * sum(len(window.ids) for window in windows)


def throughput(
    pipelines: dict[str, Language], stock: Language, texts: list[str], rounds: int
) -> dict[str, float]:
    """`pipelines` has one for each precision."""

    def run(nlp: Language, **options: Any) -> float:
        return seconds(lambda: deque(nlp.pipe(texts, **options), 0))

    times: defaultdict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):  # in turns, so that a slow spell of the machine falls on all of them
        times["stock"].append(run(stock))
        for precision, nlp in pipelines.items():
            heads = [name for name in nlp.pipe_names if name != TRANSFORMER]
            times[precision].append(run(nlp))
            times[f"{precision} encoder"].append(run(nlp, disable=heads))
    taken = {name: median(values) for name, values in times.items()}
    words = sum(not token.is_space for text in texts for token in stock.make_doc(text))
    figures = {f"words a second, {name}": words / spent for name, spent in taken.items()}
    for name, nlp in pipelines.items():
        rate = encoder_operations(nlp, texts) / taken[name]
        figures |= {
            f"{name}, against the stock transformer": taken["stock"] / taken[name],
            f"{name}, against our encoder": taken[f"{name} encoder"] / taken[name],
            f"{name}, share of the matrix-product rate": rate / measure(OURS[name])[0],
        }
    return figures


def long_document(model: str, texts: list[str], words: int, folder: Path) -> dict[str, float]:
    """The long text repeats the short one, so that only their length differs."""
    short = " ".join(islice(cycle(" ".join(texts).split()), words // 10))
    runs = []
    for copies in (1, 10):
        (path := folder / "long.txt").write_text("\n\n".join([short] * copies), encoding="utf-8")
        runs.append(in_new_process("-c", _ONE_TEXT, model, path, "warm"))
    (short_time, _), (long_time, peak) = runs
    return {
        f"time a word, {words:,} words against a tenth": float(long_time) / float(short_time),
        "peak memory, GB": peak,
    }


def many_documents(model: str, texts: list[str], count: int, folder: Path) -> dict[str, float]:
    words, peaks = cycle(" ".join(texts).split()), []
    for n in (count // 10, count):
        lines = (json.dumps({"text": " ".join(islice(words, 20))}) + "\n" for _ in range(n))
        (path := folder / "many.jsonl").write_text("".join(lines), encoding="utf-8")
        command = ["-m", "spacy_arglink", "extract", path, "-m", model, "-o", folder / f"{n}.jsonl"]
        peaks.append(in_new_process(*command)[1])
    return {f"peak memory, {count:,} documents against a tenth": peaks[1] / peaks[0]}


def waiting(nlp: Language, model: str, folder: Path) -> dict[str, float]:
    (path := folder / "one.txt").write_text(PARAGRAPH, encoding="utf-8")
    cold = seconds(lambda: in_new_process("-c", _ONE_TEXT, model, path))
    warm = median(seconds(lambda: nlp(PARAGRAPH)) for _ in range(11))
    return {"seconds to the first result": cold, "seconds for a paragraph": warm}


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that the convert step wrote.")],
    model: str = "spacy_arglink",
    rounds: Annotated[int, typer.Option(help="Rates are the median of this many runs.")] = 3,
    words: Annotated[int, typer.Option(help="The length of the long document.")] = 100_000,
    documents: Annotated[int, typer.Option(help="The number that extract gets.")] = 5_000,
) -> None:
    def show(title: str, figures: dict[str, float]) -> None:
        print(
            title, *(f"  {k}: {value:,.2f}" for k, value in figures.items()), sep="\n", flush=True
        )

    vocab = spacy.blank("en").vocab
    rams, gum = (
        [d.text for d in read_docs(corpus / f"{n}-dev.spacy", vocab)] for n in ("rams", "gum")
    )
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads")
    # Before this process loads a model, since a child's peak memory starts at its parent's size.
    with TemporaryDirectory() as scratch:
        show("One long document", long_document(model, rams, words, Path(scratch)))
        show("arglink extract", many_documents(model, rams, documents, Path(scratch)))
        nlp, stock = load_model(model), stock_pipeline()
        show("Waiting", waiting(nlp, model, Path(scratch)))
    pipelines = {encoder_of(nlp).choose_precision(wanted_precision("auto")): nlp}
    if "fp32" not in pipelines:
        os.environ[PRECISION_VARIABLE] = "fp32"
        pipelines["fp32"] = load_model(model)
    for warm in (stock, *pipelines.values()):
        warm(PARAGRAPH)
    show("RAMS passages", throughput(pipelines, stock, rams[:60], rounds))
    show("GUM documents", throughput(pipelines, stock, gum[::5], rounds))


if __name__ == "__main__":
    typer.run(main)
