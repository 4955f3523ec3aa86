"""How `files/` was written, with release 0.1.0: `python -m tests.releases.v1.write`.

This is a record. It refuses to replace the files, and need not run on later releases.
"""

import io
import json
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import spacy
import srsly
import torch
from spacy.tokens import DocBin
from tokenizers import ByteLevelBPETokenizer, processors
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from spacy_arglink import from_dict, to_dict, to_rows

from ...formats import samples
from ...formats.test_mentions import RECORD, SENTENCES
from . import commands
from .commands import run
from .gold import gold_docs

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
STEPS, KILLED_AFTER = 200, 198


def write(path, text):
    samples.write(Path(path), text)


def write_lines(path, records):
    write(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def write_json(path, data):
    write(path, json.dumps(data, ensure_ascii=False) + "\n")


def copy_project():
    """What a user's copy of the project holds, with invented data in place of `data/`."""
    shutil.copy(ROOT / "project.yml", ".")
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree(ROOT / "tests/fixtures/corpora", "corpora")
    correction = {"doc_key": "train1", "trigger": [7, 7], "type": "life.die.n/a"}
    write_lines("data/rams-corrections.jsonl", [correction | {"links": [["victim", 6, 6]]}])
    run("arglink convert corpora/gum gum.spacy --split train")
    doc = read("gum.spacy")[0]
    triggers = {"document": to_dict(doc)["id"], "tokens": len(doc), "triggers": [[2, 2]]}
    write_lines("data/gum-triggers.jsonl", [triggers])
    Path("gum.spacy").unlink()
    event = {"type": "life.die.n/a", "trigger": {"start": 6, "end": 10}, "arguments": []}
    for name in ("plain-news-train", "plain-news-dev", "genres-train"):
        write_lines(f"data/{name}.jsonl", [{"text": "A fox died.", "events": [event]}])


def read(path):
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


def write_gold():
    nlp = spacy.blank("en")
    docs = gold_docs(nlp)
    # `from_dict` is the public way to give a Doc its id and meta.
    docs[0] = from_dict(to_dict(docs[0], id="mill", meta={"desk": "world", "page": 3}), nlp)
    DocBin(docs=docs, store_user_data=True).to_disk("gold.spacy")
    write_lines("gold.jsonl", map(to_dict, docs))
    tables = ("events", "arguments", "relations")
    write_json("rows.json", {table: list(to_rows(docs, table)) for table in tables})
    texts = [{"id": f"t{n}", "text": doc.text} for n, doc in enumerate(docs)]
    texts[0] |= {"id": "mill", "desk": "world"}
    write_lines("texts.jsonl", texts)
    write_lines("many.jsonl", ({"id": n, "text": f"{n} sailors died."} for n in range(20)))
    write("story.txt", "Raiders attacked the gates.\nThen a fox\ndied.\n")
    write("stories.dat", "ref;story;desk\nn1;Rebels attacked the mill.;world\n")
    return [doc.text for doc in docs]


def write_predicted_senses():
    """A system gives one sense for each relation."""
    gold = srsly.read_jsonl("corpora/conll16/relations.json")
    write_lines("senses.json", (record | {"Sense": record["Sense"][:1]} for record in gold))


def write_other_formats():
    samples.write_pdtb2(Path("corpora/pdtb2"))
    samples.write_pdtb3(Path("corpora/pdtb3"))
    samples.write_conll16(Path("corpora/conll16"))
    write_predicted_senses()
    samples.write_disrpt(Path("corpora/disrpt"))
    write_lines("corpora/oneie.json", [RECORD | {"sent_id": "d-0"}])
    write_lines("corpora/textee.json", [RECORD | {"wnd_id": "d_1", "lang": "en"}])
    sentences = [[[[word, 0, 0] for word in text.split()], text] for text in SENTENCES]
    write_lines("corpora/wikievents.jsonl", [RECORD | {"sentences": sentences}])

    text, spans = "Acme recalled it.", [("Org", 0, 4), ("Recall", 5, 13)]
    write("tools/brat/a.txt", text)
    write(
        "tools/brat/a.ann", "T1\tOrg 0 4\tAcme\nT2\tRecall 5 13\trecalled\nE1\tRecall:T2 maker:T1\n"
    )
    write("tools/pairs.csv", "left,right,tag\nIt rained.,We left.,Contingency.Cause.Result\n")
    entities = [{"id": n, "label": n, "start_offset": a, "end_offset": b} for n, a, b in spans]
    arrow = {"from_id": "Org", "to_id": "Recall", "type": "maker"}
    doccano = {"id": 1, "body": text, "entities": entities, "relations": [arrow]}
    write_lines("tools/doccano.jsonl", [doccano])
    result = [
        {"id": n, "type": "labels", "value": {"start": a, "end": b, "labels": [n]}}
        for n, a, b in spans
    ]
    result.append({"type": "relation", "from_id": "Recall", "to_id": "Org", "labels": ["maker"]})
    task = {"id": 1, "data": {"text": text}, "annotations": [{"result": result}]}
    write_json("tools/label-studio.json", [task])
    child, head = ({"start": a, "end": b, "label": label} for label, a, b in spans)
    arrow = {"head_span": head, "child_span": child, "label": "maker"}
    record = {"text": text, "spans": [child, head], "relations": [arrow], "answer": "accept"}
    write_lines("tools/prodigy.jsonl", [record])


def write_encoder(texts):
    """Half as wide as that of `tiny-encoder`, since every saved pipeline holds a copy."""
    bpe = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    bpe.train_from_iterator(texts * 2, vocab_size=400, special_tokens=special, show_progress=False)
    bpe.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    PreTrainedTokenizerFast(
        tokenizer_object=bpe._tokenizer, pad_token="<pad>", unk_token="<unk>", mask_token="<mask>"
    ).save_pretrained("encoder")
    config = RobertaConfig(
        vocab_size=bpe.get_vocab_size(),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=514,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    RobertaModel(config, add_pooling_layer=False).save_pretrained("encoder")


def write_tiny_config():
    """The default config, cut down and with every setting spelt out."""
    sizes = {
        "arglink_transformer": {
            "layers": 2,
            "frozen_layers": 1,
            "adapter_rank": 2,
            "window": 48,
            "training_precision": "fp32",
        },
        "event_trigger": {"width": 8},
        "arg_linker": {"width": 8, "context_layers": 1, "set_layers": 1, "heads": 2},
        "discourse_rel": {"width": 8, "perspectives": 2, "heads": 2, "filters": 4},
    }
    config = spacy.util.load_config("configs/default.cfg")
    for name, settings in sizes.items():
        config["components"][name]["model"] |= settings
    config["paths"] = {"encoder": "encoder", "ontology": None, "cache": None}
    corpus = {"@readers": "spacy_arglink.Corpus.v1", "path": "gold.spacy"}
    config["corpora"] = {"train": dict(corpus), "dev": dict(corpus)}
    training = config["training"]
    training |= {"max_steps": STEPS, "eval_frequency": KILLED_AFTER, "dropout": 0.0}
    training["optimizer"]["learn_rate"] |= {"initial_rate": 0.02, "warmup_steps": 5}
    filled = spacy.util.load_model_from_config(config, auto_fill=True).config
    filled.to_disk("tiny.cfg", interpolate=False)


class Killer(io.TextIOWrapper):
    """Interrupts training at the line of the log that follows the checkpoint."""

    def write(self, text):
        if f"step {KILLED_AFTER}/{STEPS}" in text:
            raise KeyboardInterrupt
        return super().write(text)


def write_models():
    run(commands.TRAIN, status=130, stdout=Killer(io.BytesIO(), encoding="utf-8"))
    # Repeated, so that there are enough predictions for every fit of the calibration.
    run(f"{commands.EXPORT} export --pipeline pipeline" + " --dev gold.spacy" * 210)

    common = "--paths.encoder encoder --training.max_epochs 2 --work scratch"
    linker, pair = "--components.arg_linker.model", "--components.discourse_rel.model"
    small = f"{pair}.hidden 4 {pair}.heads 2 {pair}.perspectives 2 {pair}.filters 2"
    chen = f"chen-4 --corpus rams=corpora/rams {linker}.hidden 8"
    tables = [
        f"{chen} {linker}.heads 2 {linker}.set_layers 1",
        chen,
        f"gdtb-ablations --corpus gum=corpora/gum {small}",
        f"gdtb-ablations --corpus gum=corpora/gum {small}",
    ]
    # The attention baselines are in no table of an open corpus.
    plan = srsly.read_yaml("configs/papers/tables.yml")
    plan["tables"]["gdtb-ablations"]["rows"].append("source-self-attention")
    srsly.write_yaml(definitions := Path("configs/papers/more.yml"), plan)
    for row, table in zip(commands.PAPERS, tables, strict=True):
        run(f"python -m spacy_arglink.experiments {definitions} {table} --rows {row} {common}")
        (folder,) = Path("scratch/runs").glob(f"*/{row}/seed-0")
        shutil.copytree(folder, f"papers/{row}")
        given = "triggers" if "gdtb" in table else "spans"
        data = "gold.spacy" if "gdtb" in table else "rams.spacy"
        target = f"outputs/{row}.jsonl"
        run(f"arglink evaluate papers/{row} {data} --given {given} --predictions {target}")
    definitions.unlink()
    shutil.rmtree("scratch")


def write_outputs():
    for name, call in commands.EXTRACT.items():
        run(f"arglink extract {call} -o outputs/{name}")
    converted = {}
    for name, call in commands.CONVERT.items():
        run(f"arglink convert {call} scratch.spacy --format {name.split('.')[0]}")
        converted[name] = [to_dict(doc) for doc in read("scratch.spacy")]
    write_json("outputs/converted.json", converted)
    Path("scratch.spacy").unlink()
    run(f"arglink {commands.RAMS_PREDICTIONS} --predictions outputs/rams.jsonlines")
    for name, call in commands.SCORES.items():
        write_json(f"outputs/{name}.json", json.loads(run(f"arglink {call} --json")[0]))
    write("outputs/labels.txt", run("arglink labels pipeline")[0])
    for name, call in commands.INIT.items():
        run(f"arglink init {call} -o init/{name}.cfg")
    schemas = subprocess.check_output([sys.executable, HERE / "spark_schema.py"], text=True)
    write("spark-schema.json", schemas.splitlines()[-1] + "\n")


def write_interrupted_run():
    """Both files only grow, so cutting them gives what a kill in the second batch leaves."""
    run(commands.RESUME)
    output, progress = Path("interrupted/out.jsonl"), Path("interrupted/.out.jsonl.progress")
    lines = output.read_bytes().splitlines(keepends=True)
    Path("outputs/resumed.jsonl").write_bytes(b"".join(lines))
    output.write_bytes(b"".join(lines[:17]) + lines[17][:40])
    progress.write_bytes(b"".join(progress.read_bytes().splitlines(keepends=True)[:2]))


if __name__ == "__main__":
    (HERE / "files").mkdir()
    with chdir(HERE / "files"):
        copy_project()
        write_other_formats()
        write_encoder(write_gold())
        write_tiny_config()
        run("arglink convert corpora/rams rams.spacy --split train")
        write_models()
        write_outputs()
        write_interrupted_run()
