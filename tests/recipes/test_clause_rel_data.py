import conllu

from spacy_arglink.corpora.discourse.treebank import make_doc
from spacy_arglink.recipes.facts.clause_rel import add_trees
from spacy_arglink.tasks.clause_rel.gold import read_gold
from spacy_arglink.text.words import Words

WORDS = [
    ("Mira", 2, "nsubj", "attribution-positive:1->2:2:_"),
    ("said", 0, "root", ""),
    ("rain", 4, "nsubj", "ROOT:2:0"),
    ("fell", 2, "ccomp", ""),
    ("unseen", 4, "advcl", "mode-manner:3->2:0:_"),
    ("stopped", 4, "conj", "joint-list_m:4->2:1:_"),
    ("resumed", 4, "conj", "joint-list_m:5->2:1:_"),
]


def test_syntax_and_branches(blank):
    lines = (
        f"{i}\t{form}\t_\t_\t_\t_\t{head}\t{dep}\t_\t{f'Discourse={link}' if link else '_'}"
        for i, (form, head, dep, link) in enumerate(WORDS, 1)
    )
    sentences = conllu.parse("\n".join(lines))
    doc = make_doc(sentences, blank.vocab)
    add_trees(doc, sentences)
    gold = read_gold(Words(doc), doc, [])
    assert gold.edges == [0, 2, 4, 5, 6]
    assert gold.arcs[:3] == [(0, 1, "nsubj"), (1, 1, "root"), (2, 3, "nsubj")]
    assert [(doc[slice(*b.arg1)].text, doc[slice(*b.arg2)].text) for b in gold.branches] == [
        ("rain fell unseen stopped resumed", "Mira said"),
        ("rain fell", "unseen"),
        ("rain fell unseen", "stopped"),
        ("stopped", "resumed"),
    ]
