from spacy_arglink.recipes.facts.predicate_roles import datasets
from spacy_arglink.tasks.predicate_roles.gold import UNMARKED

from ..support import links
from .test_event_status_data import HELD_OUT, SKELETON, write_split

TRAIN = [
    ("They rowed it out", "(ARG0*) (V*) (ARG1*) (C-V*)", []),
    ("It has", "* (V*)", []),
    ("Oars never broke", "* (ARGM-NEG*) (V*)", []),
]


def test_auxiliaries_particles_and_held_out_sentences_get_no_labels(tmp_path, blank):
    for split, sentences in (("train", TRAIN), ("dev", HELD_OUT), ("test", HELD_OUT)):
        write_split(tmp_path, split, sentences, {})
    skeleton = tmp_path / SKELETON.format("train")
    skeleton.write_text(skeleton.read_text().replace("has.01", "have.01"))
    docs = {name: docs for name, docs, _ in datasets(tmp_path, tmp_path, blank)}
    (train,), (dev,) = docs["propbank-train"], docs["propbank-dev"]
    assert [links(p) for p in train._.predicates] == [[("ARG0", "They"), ("ARG1", "it")]]
    assert [span.text for span in train.spans[UNMARKED]] == ["Oars never broke"]
    assert len(dev._.predicates) == 3 and docs["propbank-test"] == []
