"""Running the commands in this process, and the calls whose output is kept in `files/`."""

import io
import runpy
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from unittest.mock import patch

#: The calls of `arglink extract`, by the file that each writes.
EXTRACT = {
    "predicted.jsonl": "texts.jsonl -m pipeline",
    "predicted.spacy": "texts.jsonl -m pipeline",
    "predicted.csv": "texts.jsonl -m pipeline",
    "predicted.tsv": "texts.jsonl -m pipeline",
    "export.jsonl": "texts.jsonl --model export --workers 1 --gpu-id -1",
    "fields.jsonl": "stories.dat -m pipeline --input-format csv --text-field story --id-field ref",
    "no-events.jsonl": "story.txt -m pipeline --input-format text --no-events",
    "no-discourse.jsonl": "texts.jsonl -m pipeline --input-format jsonl --no-discourse",
    "no-triggers.jsonl": "story.txt -m pipeline --trigger-threshold 1",
    "no-arguments.csv": "story.txt -m pipeline --argument-threshold 1",
    "given.jsonl": "gold.spacy -m pipeline --input-format spacy",
}

#: The calls of `arglink convert`, by format and then by what sets them apart.
CONVERT = {
    "brat": "tools/brat --partial",
    "label-studio": "tools/label-studio.json",
    "doccano": "tools/doccano.jsonl --text-field body --trigger-labels Recall --lang xx",
    "doccano.arrows": "tools/doccano.jsonl --text-field body --arrows to-trigger",
    "prodigy": "tools/prodigy.jsonl --arrows from-trigger",
    "pairs": "tools/pairs.csv --columns left,right,tag",
    "rams": "corpora/rams --split test",
    "oneie": "corpora/oneie.json",
    "textee": "corpora/textee.json",
    "wikievents": "corpora/wikievents.jsonl",
    "gum": "corpora/gum --split dev",
    "pdtb2": "corpora/pdtb2/pipes",
    "pdtb3": "corpora/pdtb3",
    "conll16": "corpora/conll16",
    "disrpt": "corpora/disrpt",
    "jsonl": "gold.jsonl",
}

#: The calls that print scores.
SCORES = {
    "evaluate": "evaluate pipeline gold.spacy --given nothing --given untyped --given triggers "
    "--given spans --level 1 --gpu-id -1",
    "evaluate-joined": "evaluate export gold.jsonl --join 2",
    "score-jsonl": "score gold.jsonl outputs/predicted.jsonl --format jsonl --level 2",
    "score-rams": "score corpora/rams/data/train.jsonlines outputs/rams.jsonlines --format rams",
    "score-conll16": "score corpora/conll16/relations.json senses.json --format conll16",
    "score-disrpt": "score corpora/disrpt/eng.pdtb.mill_dev.rels "
    "corpora/disrpt/eng.pdtb.mill_dev.rels --format disrpt",
}
RAMS_PREDICTIONS = "evaluate pipeline rams.spacy --predictions-format rams"

#: The calls of `arglink init`, by the config that each writes.
INIT = {
    "transformer": "gold.spacy gold.jsonl",
    "cnn": "gold.spacy --dev gold.jsonl --encoder cnn --lang xx --partial --epochs 3",
    "from-shipped": "gold.spacy --dev gold.jsonl --from-shipped",
}

#: The runs of the papers' models that are kept, by their folder in `files/papers/`.
PAPERS = ("joint", "independent", "full", "source-self-attention")

TRAIN = "python -m spacy_arglink.training train tiny.cfg run"
EXPORT = "python -m spacy_arglink.training export tiny.cfg run"
RESUME = "arglink extract many.jsonl -m pipeline -o interrupted/out.jsonl --resume"


def run(command, status=0, stdout=None):
    """Run `arglink ...` or `python -m ...`. Returns its standard output and standard error."""
    words = shlex.split(command)
    streams = [stdout or _stream(), _stream()]
    code = 0
    with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
        try:
            if words[0] == "arglink":
                (script,) = entry_points(group="console_scripts", name="arglink")
                with patch.object(sys, "argv", words):
                    code = script.load()()
            else:
                assert words[:2] == ["python", "-m"]
                with patch.object(sys, "argv", words[2:]):
                    runpy.run_module(words[2], run_name="__main__")
        except SystemExit as error:
            code = error.code
    output, errors = (stream.buffer.getvalue().decode() for stream in streams)
    assert (code or 0) == status, f"{command}\n{output}\n{errors}"
    return output, errors


def _stream():
    return io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
