title: spacy-arglink
description: >
  Trains the shipped pipeline on public corpora and labelled news, and reruns the papers' tables. To
  change a variable, name the project folder too: `spacy project run train . --vars.corpora /data/corpora`.

vars:
  # A local folder that holds each corpus in its upstream layout, as NAME/ or as
  # archives/NAME.tar.gz. If empty, the corpora are downloaded.
  corpora: ""
  # What `fetch` and `convert` take from spacy_arglink/recipes/corpora.yml, such as "gum,timeset".
  # If empty, the corpora that `fit` needs.
  only: ""
  # The corpora that hold the texts of the labelled news, besides RAMS.
  news_corpora: eventstoryline,meantime,timeset
  # The heads that train on the frozen encoder, the corpora that they add, and their configs.
  fact_heads: event_status,event_time,arg_referent,discourse_rel,clause_rel,event_links,predicate_roles
  fact_corpora: ewt,propbank,uds,eventstoryline,meantime,timeset
  head_configs: configs/heads
  # Like `overrides` below, for those configs.
  head_overrides: ""
  # Other addresses than those in that file.
  rams_url: ""
  gum_url: ""
  # Our own labels and texts.
  data: data
  # A name on Hugging Face, or a folder. For a local copy of this one, set SPACY_ARGLINK_ENCODER.
  encoder: FacebookAI/roberta-base
  config: configs/default.cfg
  # More config overrides. On the command line they need a space first, or weasel takes them for
  # its own: --vars.overrides " --training.dropout 0.2".
  overrides: ""
  # What `fit-news` changes in the config.
  news_overrides: >-
    --training.max_steps 1300
    --training.eval_frequency 650
    --training.optimizer.learn_rate.initial_rate 0.0005
    --initialize.components.event_trigger.unmarked_weight 0.1
    --corpora.dev.*.plain.weight 0
    --training.score_weights.link_f 0.2
    --training.score_weights.e2e_link_f 0.35
    --training.score_weights.trigger_f 0.25
    --training.score_weights.implicit_acc_2 0.2
  # What `fit-events` changes, on top of that.
  events_overrides: >-
    --training.max_steps 400
    --training.eval_frequency 400
    --training.optimizer.learn_rate.initial_rate 0.0003
    --training.optimizer.learn_rate.warmup_steps 20
    --corpora.train.*.events.limit 1300
    --corpora.train.*.news.weight 2
    --corpora.train.*.cases.weight 4
    --corpora.train.*.discourse.weight 0
    --corpora.dev.*.discourse.weight 0
    --training.score_weights.implicit_acc_2 0
  # What `refit` changes, on top of those two. discourse_rel keeps the settings that it has by then.
  trigger_overrides: >-
    --training.max_steps 500
    --training.eval_frequency 500
    --corpora.train.*.events.limit 600
    --corpora.dev.*.links.weight 0
    --training.score_weights.link_f 0
    --components.discourse_rel.model.max_words 16
    --components.discourse_rel.model.connectives true
  # The processes that share the steps of the longest runs: one for each core, or 1 on a GPU.
  processes: 2
  # For `fit-joint`: more options of its run, and config overrides like `overrides`.
  joint_options: ""
  joint_overrides: ""
  # For `distill`: the pipeline to learn from, the small encoder, and where its export goes.
  teacher: base
  small_encoder: sentence-transformers/all-MiniLM-L6-v2
  small_export: spacy_arglink/pretrained/small
  # What makes configs/joint.cfg the small pipeline.
  small_settings: >-
    --components.arglink_transformer.model.layers 6
    --components.arglink_transformer.model.frozen_layers 1
    --components.arglink_transformer.model.adapter_rank 0
    --components.arglink_transformer.model.window 256
    --components.arglink_transformer.model.lr_scale 0.15
    --components.event_trigger.model.width 128
    --components.arg_linker.model.width 128
    --components.event_status.model.width 64
    --components.event_time.model.width 96
    --components.arg_referent.model.width 96
    --components.discourse_rel.model.width 64
    --components.discourse_rel.model.perspectives 4
    --components.discourse_rel.model.filters 32
    --components.clause_rel.model.width 128
    --components.event_links.model.width 32
    --components.predicate_roles.model.width 160
    --corpora.train.*.rams.weight 2
    --corpora.train.*.news_events.weight 3
    --corpora.train.*.news.weight 5
    --corpora.train.*.gdtb.weight 3
    --corpora.train.*.entities.weight 3
    --corpora.train.*.propbank.weight 4
    --training.dropout 0.1
    --training.batcher.size 1400
    --training.optimizer.learn_rate.initial_rate 0.0015
  # What `fit-labelled` changes, on top of that.
  labelled_settings: >-
    --corpora.train.*.news_times.weight 4
    --corpora.train.*.gdtb.weight 4
    --training.max_steps 1700
    --training.eval_frequency 1700
  small_overrides: ""
  assets: assets
  work: work
  # The default replaces the weights that the package ships.
  export: spacy_arglink/pretrained
  # For `package`: a saved pipeline, and its name after the language code.
  pipeline: work/pipeline
  name: arglink_pipeline
  version: 0.1.0
  packages: work/packages
  # For the papers' tables; see docs/papers.md. The first three are folders of licensed corpora.
  ace: ""
  pdtb2: ""
  conll16: ""
  tables: configs/papers/tables.yml
  # Each figure is the mean over this many seeds.
  seeds: 1
  # Only these models of a table, such as "full,no-se".
  rows: ""
  open_rams_overrides: >-
    --training.max_epochs 5
    --training.batcher.size 16
    --training.optimizer.learn_rate.initial_rate 0.0001
  open_gdtb_overrides: --training.max_epochs 5
  smoke: work/smoke
  smoke_gold: >-
    --gold tests/fixtures/facts.jsonl
    --gold tests/fixtures/clauses.jsonl
    --gold tests/fixtures/predicates.jsonl
    --gold ${vars.smoke}/corpus/gum-train.spacy
  # The configs, cut down to a two-layer encoder and a few steps.
  smoke_joint_overrides: >-
    --components.arglink_transformer.model.layers 2
    --components.arglink_transformer.model.frozen_layers 1
    --components.arglink_transformer.model.adapter_rank 4
    --components.event_trigger.model.width 32
    --components.arg_linker.model.width 32
    --components.discourse_rel.model.width 16
    --training.max_steps 2
    --training.optimizer.learn_rate.warmup_steps 1
  smoke_head_overrides: >-
    --components.arglink_transformer.model.layers 2
    --components.arglink_transformer.model.frozen_layers 1
    --components.arglink_transformer.model.adapter_rank 4
    --components.discourse_rel.model.width 16
    --training.max_steps 4
    --training.optimizer.learn_rate.warmup_steps 1
  smoke_overrides: >-
    --components.arglink_transformer.model.layers 2
    --components.arglink_transformer.model.frozen_layers 1
    --components.arglink_transformer.model.adapter_rank 4
    --components.event_trigger.model.width 32
    --components.arg_linker.model.width 32
    --components.discourse_rel.model.width 16
    --training.max_steps 30
    --training.eval_frequency 15
    --training.optimizer.learn_rate.initial_rate 0.01
    --training.optimizer.learn_rate.warmup_steps 3

workflows:
  train: [fetch, convert, news, fit, fit-news, fit-events, facts, fit-facts, fit-joint, refit, export, evaluate]
  distill: [fetch, convert, news, facts, fit-small, label, fit-labelled, fit-longer, export-small]

commands:
  - name: fetch
    help: Download the corpora, or copy them from vars.corpora
    script:
      - >-
        python -m spacy_arglink.training fetch "${vars.assets}" "${vars.rams_url}" "${vars.gum_url}"
        --local "${vars.corpora}" --only "${vars.only}"

  - name: convert
    help: Convert the corpora to DocBin files
    script:
      - >-
        python -m spacy_arglink.training convert "${vars.assets}" "${vars.work}/corpus"
        --corrections "${vars.data}/rams-corrections.jsonl" --triggers "${vars.data}/gum-triggers.jsonl"
        --only "${vars.only}"

  - name: news
    help: Fetch the texts of the labelled news, and join them with their labels
    script:
      - >-
        python -m spacy_arglink.training fetch "${vars.assets}"
        --local "${vars.corpora}" --only "${vars.news_corpora}"
      - >-
        python -m spacy_arglink.training convert-news "${vars.assets}" "${vars.work}/corpus"
        "${vars.data}"

  - name: fit
    help: Train the encoder's adapters and the three heads together, or resume that run
    script:
      - >-
        python -m spacy_arglink.training train "${vars.config}" "${vars.work}/run"
        --paths.encoder "${vars.encoder}"
        --paths.events_train "${vars.work}/corpus/rams-train.spacy"
        --paths.events_extra "${vars.data}/plain-news-train.jsonl"
        --paths.events_genres "${vars.data}/genres-train.jsonl"
        --paths.events_dev "${vars.work}/corpus/rams-dev.spacy"
        --paths.discourse_train "${vars.work}/corpus/gum-train.spacy"
        --paths.discourse_dev "${vars.work}/corpus/gum-dev.spacy"
        --paths.ontology "${vars.work}/corpus/ontology.txt"
        --paths.cache "${vars.work}/cache"
        ${vars.overrides}

  - name: fit-news
    help: Train them further from the first run's weights, with the labelled news, or resume that run
    script:
      - >-
        python -m spacy_arglink.training train "${vars.config}" "${vars.work}/news-run"
        --paths.encoder "${vars.encoder}"
        --paths.init_from "${vars.work}/run"
        --paths.events_train "${vars.work}/corpus/rams-train.spacy"
        --paths.events_extra "${vars.data}/plain-news-train.jsonl"
        --paths.events_genres "${vars.data}/genres-train.jsonl"
        --paths.events_dev "${vars.work}/corpus/rams-dev.spacy"
        --paths.news_train "${vars.work}/corpus/news-train.spacy"
        --paths.news_cases "${vars.data}/hard-cases-train.jsonl"
        --paths.news_dev "${vars.work}/corpus/news-dev.spacy"
        --paths.discourse_train "${vars.work}/corpus/gum-train.spacy"
        --paths.discourse_dev "${vars.work}/corpus/gum-dev.spacy"
        --paths.ontology "${vars.data}/ontology.yml"
        --paths.cache "${vars.work}/cache"
        ${vars.news_overrides} ${vars.overrides}

  - name: fit-events
    help: Train the two event heads further on the frozen encoder, or resume that run
    script:
      - >-
        python -m spacy_arglink.training train "${vars.config}" "${vars.work}/events-run"
        --paths.encoder "${vars.encoder}"
        --paths.init_from "${vars.work}/news-run"
        --paths.events_train "${vars.work}/corpus/rams-train.spacy"
        --paths.events_extra "${vars.data}/plain-news-train.jsonl"
        --paths.events_genres "${vars.data}/genres-train.jsonl"
        --paths.events_dev "${vars.work}/corpus/rams-dev.spacy"
        --paths.news_train "${vars.work}/corpus/news-train.spacy"
        --paths.news_cases "${vars.data}/hard-cases-train.jsonl"
        --paths.news_dev "${vars.work}/corpus/news-dev.spacy"
        --paths.discourse_train "${vars.work}/corpus/gum-train.spacy"
        --paths.discourse_dev "${vars.work}/corpus/gum-dev.spacy"
        --paths.ontology "${vars.data}/ontology.yml"
        --paths.cache "${vars.work}/cache"
        --training.frozen_components '["arglink_transformer","discourse_rel"]'
        ${vars.news_overrides} ${vars.events_overrides} ${vars.overrides}

  - name: facts
    help: Fetch and convert the corpora of the heads in vars.fact_heads
    script:
      - >-
        python -m spacy_arglink.training fetch "${vars.assets}"
        --local "${vars.corpora}" --only "${vars.fact_corpora}"
      - >-
        python -m spacy_arglink.training convert-facts "${vars.fact_heads}" "${vars.assets}"
        "${vars.work}/corpus"

  - name: fit-facts
    help: Calibrate and freeze what fit-events trained, and train the other heads on it, or resume them
    script:
      - >-
        python -m spacy_arglink.training export "${vars.config}" "${vars.work}/events-run"
        "${vars.work}/mentions"
        --dev "${vars.work}/corpus/rams-dev.spacy" --dev "${vars.work}/corpus/gum-dev.spacy"
        --dev "${vars.work}/corpus/news-dev.spacy" --paths.encoder "${vars.encoder}" ${vars.overrides}
      - >-
        python -m spacy_arglink.training fit-heads "${vars.head_configs}" "${vars.work}/heads"
        --dev "${vars.work}/corpus/news-dev.spacy" --dev "${vars.work}/corpus/gum-dev.spacy"
        --paths.encoder "${vars.encoder}"
        --paths.init_from "${vars.work}/mentions" --paths.corpus "${vars.work}/corpus"
        --paths.cache "${vars.work}/cache" ${vars.head_overrides}

  - name: fit-joint
    help: Train the encoder's adapters and all the heads together, or resume that, and average with the start
    script:
      - >-
        python -m spacy_arglink.training train configs/joint.cfg "${vars.work}/joint-run"
        --processes ${vars.processes} --paths.encoder "${vars.encoder}"
        --paths.init_from "${vars.work}/heads/all" --paths.senses_from "${vars.work}/heads/all"
        --paths.corpus "${vars.work}/corpus" --paths.data "${vars.data}"
        --paths.cache "${vars.work}/cache" ${vars.joint_options} ${vars.joint_overrides}
      - >-
        python -m spacy_arglink.training average "${vars.work}/averaged-run"
        "${vars.work}/heads/all" "${vars.work}/joint-run"
      - >-
        python -m spacy_arglink.training export configs/joint.cfg "${vars.work}/averaged-run"
        "${vars.work}/averaged"
        --dev "${vars.work}/corpus/rams-dev.spacy" --dev "${vars.work}/corpus/gum-dev.spacy"
        --dev "${vars.work}/corpus/news-dev.spacy" --paths.encoder "${vars.encoder}"
        ${vars.joint_overrides}

  - name: refit
    help: On that encoder, train event_trigger towards news, and clause_rel beside the new senses
    script:
      - >-
        python -m spacy_arglink.training train "${vars.config}" "${vars.work}/triggers-run"
        --paths.encoder "${vars.encoder}"
        --paths.init_from "${vars.work}/averaged"
        --paths.events_train "${vars.work}/corpus/rams-train.spacy"
        --paths.events_extra "${vars.data}/plain-news-train.jsonl"
        --paths.events_genres "${vars.data}/genres-train.jsonl"
        --paths.events_dev "${vars.work}/corpus/rams-dev.spacy"
        --paths.news_train "${vars.work}/corpus/news-train.spacy"
        --paths.news_cases "${vars.data}/hard-cases-train.jsonl"
        --paths.news_dev "${vars.work}/corpus/news-dev.spacy"
        --paths.discourse_train "${vars.work}/corpus/gum-train.spacy"
        --paths.discourse_dev "${vars.work}/corpus/gum-dev.spacy"
        --paths.ontology "${vars.data}/ontology.yml"
        --paths.cache "${vars.work}/cache"
        --training.frozen_components '["arglink_transformer","arg_linker","discourse_rel"]'
        ${vars.news_overrides} ${vars.events_overrides} ${vars.trigger_overrides} ${vars.overrides}
      - >-
        python -m spacy_arglink.training export "${vars.config}" "${vars.work}/triggers-run"
        "${vars.work}/triggers" --paths.encoder "${vars.encoder}" ${vars.trigger_overrides} ${vars.overrides}
      - >-
        python -m spacy_arglink.training fit-heads "${vars.head_configs}/clause_rel.cfg"
        "${vars.work}/clauses" --dev "${vars.work}/corpus/gum-dev.spacy"
        --paths.encoder "${vars.encoder}" --paths.init_from "${vars.work}/averaged"
        --initialize.components.clause_rel.init_from "${vars.work}/averaged"
        --paths.corpus "${vars.work}/corpus" --paths.cache "${vars.work}/cache"
        --training.max_steps 300 --training.optimizer.learn_rate.initial_rate 0.0003
        ${vars.head_overrides}

  - name: export
    help: Write all the heads to vars.export and as a pipeline
    script:
      - >-
        python -m spacy_arglink.training assemble "${vars.export}" "${vars.work}/clauses/all"
        "${vars.work}/triggers"
        --disable predicate_roles --pipeline "${vars.work}/pipeline"

  - name: evaluate
    help: Score the export as the model card reports
    script:
      - >-
        python -m spacy_arglink evaluate "${vars.export}" "${vars.work}/corpus/gum-test.spacy"
        --given triggers --intervals
      - >-
        python -m spacy_arglink evaluate "${vars.export}" "${vars.work}/corpus/rams-test.spacy"
        --given spans --given triggers --given untyped --given nothing --intervals
      - >-
        python -m spacy_arglink evaluate "${vars.export}" "${vars.work}/corpus/rams-dev.spacy"
        --given triggers --given nothing --join 20
      - python -m spacy_arglink evaluate "${vars.export}" "${vars.work}/corpus/news-dev.spacy"

  - name: fit-small
    help: Train the small encoder and all its heads on the gold and the teacher's vectors, or resume that run
    script:
      - >-
        python -m spacy_arglink.training train configs/joint.cfg "${vars.work}/small-run"
        --paths.encoder "${vars.small_encoder}" --paths.teacher "${vars.teacher}"
        --paths.corpus "${vars.work}/corpus" --paths.data "${vars.data}"
        --paths.cache "${vars.work}/cache"
        --training.max_steps 1200 --training.eval_frequency 1200
        ${vars.small_settings} ${vars.small_overrides}

  - name: label
    help: Run the teacher on the corpora's training texts, and keep its results as gold
    script:
      - >-
        python -m spacy_arglink.training label "${vars.teacher}" "${vars.work}/corpus/labelled.spacy"
        "${vars.work}/corpus/rams-train.spacy" "${vars.work}/corpus/gum-train.spacy"
        "${vars.work}/corpus/propbank-train.spacy" "${vars.work}/corpus/ecb-incidents-train.spacy"
        "${vars.work}/corpus/meantime-incidents-train.spacy" --cache "${vars.work}/cache"

  - name: fit-labelled
    help: Train the small pipeline further with those results too, or resume that run
    script:
      - >-
        python -m spacy_arglink.training train configs/joint.cfg "${vars.work}/labelled-run"
        --paths.encoder "${vars.small_encoder}" --paths.teacher "${vars.teacher}"
        --paths.corpus "${vars.work}/corpus" --paths.data "${vars.data}"
        --paths.cache "${vars.work}/cache" --paths.init_from "${vars.work}/small-run"
        --paths.labelled "${vars.work}/corpus/labelled.spacy"
        ${vars.small_settings} ${vars.labelled_settings} ${vars.small_overrides}

  - name: fit-longer
    help: Go on with the same data in another order, or resume that run
    script:
      - >-
        python -m spacy_arglink.training train configs/joint.cfg "${vars.work}/longer-run"
        --processes ${vars.processes}
        --paths.encoder "${vars.small_encoder}" --paths.teacher "${vars.teacher}"
        --paths.corpus "${vars.work}/corpus" --paths.data "${vars.data}"
        --paths.cache "${vars.work}/cache" --paths.init_from "${vars.work}/labelled-run"
        --paths.labelled "${vars.work}/corpus/labelled.spacy"
        ${vars.small_settings} ${vars.labelled_settings} --system.seed 1
        --training.max_steps 1800 --training.eval_frequency 1800 ${vars.small_overrides}

  - name: export-small
    help: Calibrate the small pipeline, and write it to vars.small_export
    script:
      - >-
        python -m spacy_arglink.training export configs/joint.cfg "${vars.work}/longer-run"
        "${vars.work}/small" --dev "${vars.work}/corpus/news-dev.spacy"
        --dev "${vars.work}/corpus/gum-dev.spacy" --paths.encoder "${vars.small_encoder}"
        ${vars.small_settings} ${vars.small_overrides}
      - >-
        python -m spacy_arglink.training assemble "${vars.small_export}" "${vars.work}/small"
        --disable predicate_roles

  - name: package
    help: Build a wheel of the pipeline in vars.pipeline
    script:
      - >-
        python -m spacy_arglink.training package "${vars.pipeline}" "${vars.packages}"
        "${vars.name}" "${vars.version}"

  - name: chen-table-3
    help: Chen et al., argument roles on ACE 2005 (needs vars.ace)
    script:
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" chen-3 --work "${vars.work}/papers"
        --corpus "ace=${vars.ace}"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: chen-table-4
    help: Chen et al., argument roles on RAMS
    script:
      - &fetch-rams >-
        python -m spacy_arglink.training fetch "${vars.assets}" "${vars.rams_url}" "${vars.gum_url}"
        --local "${vars.corpora}" --only rams
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" chen-4 --work "${vars.work}/papers"
        --corpus "rams=${vars.assets}/rams"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: chen-table-5
    help: Chen et al., RAMS by sentence distance
    script:
      - *fetch-rams
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" chen-5 --work "${vars.work}/papers"
        --corpus "rams=${vars.assets}/rams"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: liu-table-2
    help: Liu et al., several classes (needs vars.pdtb2 and vars.conll16)
    script:
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" liu-2 --work "${vars.work}/papers"
        --corpus "pdtb2=${vars.pdtb2}" --corpus "conll16=${vars.conll16}"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: liu-table-3
    help: Liu et al., one class against the rest (needs vars.pdtb2)
    script:
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" liu-3 --work "${vars.work}/papers"
        --corpus "pdtb2=${vars.pdtb2}"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: liu-table-4
    help: Liu et al., ablations (needs vars.pdtb2 and vars.conll16)
    script:
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" liu-4 --work "${vars.work}/papers"
        --corpus "pdtb2=${vars.pdtb2}" --corpus "conll16=${vars.conll16}"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: liu-table-5
    help: Liu et al., encoder ablations (needs vars.pdtb2)
    script:
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" liu-5 --work "${vars.work}/papers"
        --corpus "pdtb2=${vars.pdtb2}"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.overrides}

  - name: open-rams
    help: Tables 4 and 5 of Chen et al., cut down for a CPU
    script:
      - *fetch-rams
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" chen-4,chen-5 --work "${vars.work}/open"
        --corpus "rams=${vars.assets}/rams"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.open_rams_overrides} ${vars.overrides}

  - name: open-gdtb
    help: The experiments of Liu et al. on GDTB, cut down for a CPU
    script:
      - >-
        python -m spacy_arglink.training fetch "${vars.assets}" "${vars.rams_url}" "${vars.gum_url}"
        --local "${vars.corpora}" --only gum
      - >-
        python -m spacy_arglink.experiments "${vars.tables}" gdtb-ablations,gdtb-binary --work "${vars.work}/open"
        --corpus "gum=${vars.assets}/gum"
        --seeds ${vars.seeds} --rows "${vars.rows}" ${vars.open_gdtb_overrides} ${vars.overrides}

  - name: smoke
    help: Run the train workflow on the test fixtures with a tiny encoder, in vars.smoke
    script:
      - python -m spacy_arglink.training tiny-encoder tests/fixtures/corpora "${vars.smoke}/encoder"
      - >-
        python -m spacy project run train . --vars.corpora tests/fixtures/corpora
        --vars.news_corpora rams --vars.data tests/fixtures/data --vars.config "${vars.config}"
        --vars.encoder "${vars.smoke}/encoder" --vars.assets "${vars.smoke}/assets"
        --vars.work "${vars.smoke}" --vars.export "${vars.smoke}/export"
        --vars.processes 1 --vars.fact_corpora rams --vars.fact_heads ,
        --vars.joint_options " ${vars.smoke_gold}" --vars.joint_overrides " ${vars.smoke_joint_overrides}"
        --vars.overrides " ${vars.smoke_overrides}" --vars.head_overrides " ${vars.smoke_gold} ${vars.smoke_head_overrides}"
