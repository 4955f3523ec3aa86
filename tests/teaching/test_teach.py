import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, Span

import spacy_arglink
from spacy_arglink import ArglinkError, Argument, Event, to_dict
from spacy_arglink.pipe.weights import named_weights
from spacy_arglink.pretrained.loader import learnt_labels, load_model
from spacy_arglink.teaching import examples as example_module
from spacy_arglink.teaching.base import Base

from ..support import TEXT, assert_same, links

OWN = "The council bought two boats. Raiders ran off at night."
TYPES = {"Purchase", "Escape"}


def events(doc, taught=True):
    chosen = [event for event in doc._.events if (event.type in TYPES) == taught]
    return [(event.trigger.text, event.type, links(event)) for event in chosen]


def load(folder, **settings):
    heads = dict.fromkeys(["event_trigger", "arg_linker"], settings)
    return spacy.load(folder, config={"components": heads})


def test_it_finds_the_taught_types_with_the_other_heads_facts(taught):
    doc = taught(OWN)
    assert events(doc) == [
        ("bought", "Purchase", [("buyer", "The council"), ("goods", "two boats")]),
        ("ran off", "Escape", [("who", "Raiders")]),
    ]
    assert all(event.status and event.score for event in doc._.events)
    assert sum(len(incident.events) for incident in doc._.incidents) == len(doc._.events)


def test_the_shipped_types_stay_as_they_were_unless_it_is_alone(taught, folder, exported):
    expected = events(load_model(exported)(TEXT), taught=False)
    assert expected and events(taught(TEXT), taught=False) == expected
    alone = load(folder, alone=True)
    assert set(alone.get_pipe("event_trigger").labels) == TYPES
    assert not events(alone(TEXT), taught=False)
    assert events(alone(OWN)) == events(taught(OWN))


def test_a_word_can_be_a_taught_and_a_shipped_trigger(taught, folder):
    nlp = load(folder, taught_threshold=0.0)
    doc = nlp(TEXT)
    assert len({event.trigger.start for event in doc._.events}) < len(doc._.events)
    assert all(event.score is not None for event in doc._.events)
    expected = to_dict(doc)
    assert to_dict(nlp(doc)) == expected


def test_it_is_saved_without_the_weights_that_it_builds_on(taught, folder):
    assert not list(folder.glob("*/model")) and len(taught.to_bytes()) < 500_000
    host = spacy_arglink.add_pipes(spacy.blank("en"), model=taught)
    for copy in (spacy.load(folder), pickle.loads(pickle.dumps(taught)), host):
        assert_same(copy(f"{OWN} {TEXT}"), taught(f"{OWN} {TEXT}"))
    assert set(learnt_labels(str(folder))["arg_linker"]["ontology"]) > TYPES


def test_given_triggers_and_candidates(taught):
    doc = taught.make_doc(OWN)
    doc.spans["triggers"] = [doc[2:3], Span(doc, 7, 9, "Escape")]
    doc.spans["candidates"] = [doc[0:2], doc[3:5]]
    assert events(taught(doc)) == [
        ("bought", "Purchase", [("buyer", "The council"), ("goods", "two boats")]),
        ("ran off", "Escape", []),
    ]


def test_words_get_a_second_role_only_if_an_example_has_one(taught, exported):
    doc = taught.make_doc(OWN)
    doc.spans["triggers"], doc.spans["candidates"] = [Span(doc, 2, 3, "Purchase")], [doc[0:2]]
    assert links(taught(doc)._.events[0]) == [("buyer", "The council")]
    lines = ["[Ode](giver, taker) [paid](*Pay) himself."] * 3
    nlp = spacy_arglink.teach(lines, weights=exported, alone=True, verbose=False)
    assert links(nlp("Ode paid himself.")._.events[0]) == [("giver", "Ode"), ("taker", "Ode")]


def test_it_builds_on_the_small_size_by_its_name(exported, tmp_path, monkeypatch):
    monkeypatch.setitem(named_weights(), "small", exported)
    lines = ["[Ode](giver) [paid](*Pay) them."] * 3
    spacy_arglink.teach(lines, tmp_path, size="small", alone=True, verbose=False)
    nlp = spacy.load(tmp_path)
    assert nlp.get_pipe_config("arg_linker")["weights"] == "small"
    assert links(nlp("Ode paid them.")._.events[0]) == [("giver", "Ode")]


def test_a_batch_equals_its_texts_one_by_one(taught):
    texts = ["", OWN, " \n", "bought", f"\n\n{OWN}  {TEXT}"]
    for text, doc in zip(texts, taught.pipe(texts), strict=True):
        assert_same(doc, taught(text))


def test_scores_are_for_held_out_examples(taught):
    scores = taught.meta["performance"]
    escape = scores["trigger_per_type"]["Escape"]
    assert escape["count"] == 18 and escape["r"] < 1  # "fled" is in one sentence, and its copies
    assert scores["link_per_type"]["Purchase"]["goods"]["count"] == 30


def test_other_installed_weights(taught, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(Base, "fingerprint", "other")
    with pytest.warns(UserWarning, match="other weights .* arglink teach .*examples.spacy -o"):
        assert_same(spacy.load(folder)(OWN), taught(OWN))
    shutil.copytree(folder, tmp_path / "bare", ignore=shutil.ignore_patterns("examples.spacy"))
    with pytest.raises(ArglinkError, match="other weights .* Run `arglink teach` on your examples"):
        spacy.load(tmp_path / "bare")
    monkeypatch.undo()
    assert_same(spacy.load(tmp_path / "bare")(OWN), taught(OWN))


def test_a_damaged_model_is_named(taught, folder, tmp_path):
    model = shutil.copytree(folder, tmp_path / "copy") / "arg_linker/taught"
    model.write_bytes(model.read_bytes()[:-100])
    with pytest.raises(ArglinkError, match="arg_linker/taught"):
        load_model(tmp_path / "copy")


def test_it_refuses_further_training(taught):
    for component in ("arglink_transformer", "arg_linker", "event_status"):
        with pytest.raises(ArglinkError, match="cannot be trained further"):
            taught.get_pipe(component).update([])


def test_one_doc_is_enough_and_what_is_not_learnt_is_said(blank, exported, capsys):
    doc = blank("Mara sold a mill. It was old.")
    arguments = [Argument(role="goods", span=doc[2:4]), Argument(role="about", span=doc[5:6])]
    doc._.events = [Event(trigger=doc[1:2], type="Sale", arguments=arguments, status="actual")]
    nlp = spacy_arglink.teach([doc, blank("No gold.")], weights=exported, alone=True)
    (event,) = nlp("Mara sold a mill.")._.events
    assert links(event) == [("goods", "a mill")]
    out = capsys.readouterr().out
    for part in ("not annotated for events: 1", "`status` is not learnt", "count as missed: 1"):
        assert part in out
    assert "Sale: its triggers (only 1), about (only 1), goods (only 1)" in out


def test_marked_strings_without_roles_as_partial_gold(exported):
    lines = ["Mara [sold](*Sale) it.\nOde [sold](*Sale) two.", "Calm.", "We [sold](*sale) it."]
    nlp = spacy_arglink.teach(lines, weights=exported, alone=True, partial=True, verbose=False)
    assert [(event.type, links(event)) for event in nlp("Mara sold it.")._.events] == [("Sale", [])]
    assert nlp.meta["performance"]["trigger_p"] is None


def test_mistakes_come_before_any_fit(blank, examples, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(ArglinkError, match="`teach` did not write it"):
        spacy_arglink.teach(examples, tmp_path)
    with pytest.raises(ArglinkError, match="no option 'alnoe'"):
        spacy_arglink.teach(examples, alnoe=True)
    with pytest.raises(ArglinkError, match="no event to learn from"):
        spacy_arglink.teach([blank("Calm.")])
    with pytest.raises(ArglinkError, match="notes.txt.*\\[bought\\]\\(\\*Purchase\\)"):
        spacy_arglink.teach(tmp_path / "notes.txt")
    with pytest.raises(ArglinkError, match=r"line 2: \[Ode\] has no label"):
        spacy_arglink.teach(["Mara [sold](*Sale) it.", "[Ode] left."])


def test_a_large_corpus_is_sampled_with_every_type(blank, monkeypatch):
    monkeypatch.setattr(example_module, "_MOST_WORDS", 100)
    docs = [Doc(blank.vocab, words=["It", "fell"]) for _ in range(300)]
    for i, doc in enumerate(docs):
        doc._.events = [Event(trigger=doc[1:], type="Common" if i else "Rare")]
    chosen = example_module.choose_docs(docs)
    assert len(chosen) == 21 and docs[0] in chosen
