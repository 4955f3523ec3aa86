# The papers' tables, and the same experiments on open corpora. A cell is the score of a run of
# its row's model on its column's task. Tables that need the same run share it.

# `files` gives each split a pattern for its path in the corpus's folder. Without `files`, the
# format knows the split. Without `format`, it is recognised by content.
corpora:
  rams:
    format: rams
    ontology: scorer/event_role_multiplicities.txt
    files: {train: data/train\.jsonlines, dev: data/dev\.jsonlines, test: data/test\.jsonlines}
  ace:
    files: {train: train(\.oneie)?\.json, dev: dev(\.oneie)?\.json, test: test(\.oneie)?\.json}
  pdtb2:
    format: pdtb2
  conll16:
    format: conll16
    files: {train: "[^/]*train", dev: "[^/]*dev", test: "[^/]*(?<!blind.)test", blind: "[^/]*blind.test"}
  gum:
    format: gum

# `model` overrides settings of the head's architecture.
models:
  joint: {config: chen-joint.cfg}
  independent: {config: chen-independent.cfg}
  full: {config: liu-bmgf.cfg}
  siamese: {config: liu-bmgf.cfg, model: {siamese: true, segments: false}}
  no-se: {config: liu-bmgf.cfg, model: {segments: false}}
  no-gf: {config: liu-bmgf.cfg, model: {fusion: false}}
  no-bm: {config: liu-bmgf.cfg, model: {matching: false}}
  no-se-gf: {config: liu-bmgf.cfg, model: {segments: false, fusion: false}}
  no-se-bm: {config: liu-bmgf.cfg, model: {segments: false, matching: false}}
  no-bm-gf: {config: liu-bmgf.cfg, model: {matching: false, fusion: false}}
  no-se-bm-gf: {config: liu-bmgf.cfg, model: {segments: false, matching: false, fusion: false}}
  source-attention:
    config: liu-bmgf.cfg
    model: {segments: false, matching: false, fusion: false, source_attention: true}
  source-self-attention:
    config: liu-bmgf.cfg
    model:
      {segments: false, matching: false, fusion: false, source_attention: true, self_attention: true}

# `select` is the dev score that picks the epoch, and `vars` fills the config's [vars].
tasks:
  rams: {corpus: rams, select: link_f}
  ace: {corpus: ace, select: link_f}
  pdtb-4: {corpus: pdtb2, select: label_macro_f, vars: {labels: classes}}
  pdtb-11: {corpus: pdtb2, select: label_acc, vars: {labels: pdtb2}}
  conll-15: {corpus: conll16, select: label_acc, vars: {labels: conll16}}
  pdtb-comparison: {corpus: pdtb2, select: label_f, vars: {against_rest: Comparison}}
  pdtb-contingency: {corpus: pdtb2, select: label_f, vars: {against_rest: Contingency}}
  pdtb-expansion: {corpus: pdtb2, select: label_f, vars: {against_rest: Expansion}}
  pdtb-temporal: {corpus: pdtb2, select: label_f, vars: {against_rest: Temporal}}
  gdtb-level-2: {corpus: gum, select: label_acc, vars: {labels: pdtb3}}
  gdtb-comparison: {corpus: gum, select: label_f, vars: {against_rest: Comparison}}
  gdtb-contingency: {corpus: gum, select: label_f, vars: {against_rest: Contingency}}
  gdtb-expansion: {corpus: gum, select: label_f, vars: {against_rest: Expansion}}
  gdtb-temporal: {corpus: gum, select: label_f, vars: {against_rest: Temporal}}

# A column is a task, a split, and the path to a score.
tables:
  chen-3:
    rows: [independent, joint]
    columns: {P: [ace, test, link_p], R: [ace, test, link_r], F1: [ace, test, link_f]}
  chen-4:
    rows: [independent, joint]
    columns: {P: [rams, test, link_p], R: [rams, test, link_r], F1: [rams, test, link_f]}
  chen-5:
    rows: [independent, joint]
    columns:
      "-2": [rams, dev, link_per_distance, "-2", f]
      "-1": [rams, dev, link_per_distance, "-1", f]
      "0": [rams, dev, link_per_distance, "0", f]
      "+1": [rams, dev, link_per_distance, "1", f]
      "+2": [rams, dev, link_per_distance, "2", f]
  liu-2:
    rows: [siamese, full]
    columns: &multi-class
      PDTB-4 F1: [pdtb-4, test, label_macro_f]
      PDTB-4 accuracy: [pdtb-4, test, label_acc]
      PDTB-11 accuracy: [pdtb-11, test, label_acc]
      CoNLL test: [conll-15, test, label_acc]
      CoNLL blind: [conll-15, blind, label_acc]
  liu-3:
    rows: [siamese, full]
    columns: &binary
      Comparison: [pdtb-comparison, test, label_f]
      Contingency: [pdtb-contingency, test, label_f]
      Expansion: [pdtb-expansion, test, label_f]
      Temporal: [pdtb-temporal, test, label_f]
  liu-4:
    rows:
      [full, no-se, no-gf, no-bm, no-se-gf, no-se-bm, no-bm-gf, no-se-bm-gf, source-attention,
       source-self-attention]
    columns: *multi-class
  liu-5:
    rows: [full, no-se, siamese]
    columns: *binary
  gdtb-ablations:
    rows: [full, siamese, no-se, no-gf, no-bm]
    columns:
      Dev accuracy: [gdtb-level-2, dev, label_acc]
      Test accuracy: [gdtb-level-2, test, label_acc]
      Test macro-F1: [gdtb-level-2, test, label_macro_f]
  gdtb-binary:
    rows: [full]
    columns:
      Comparison: [gdtb-comparison, test, label_f]
      Contingency: [gdtb-contingency, test, label_f]
      Expansion: [gdtb-expansion, test, label_f]
      Temporal: [gdtb-temporal, test, label_f]
