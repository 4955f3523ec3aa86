# The corpora that project.yml fetches and converts. A new corpus is an entry here, and a reader in
# corpora/ if its format is new.
#
# url       A .tar.gz with one folder at its top.
# needed    Patterns of the files to keep, below that folder. Each must match a file.
# checksum  Of those files, as `fetch` computes it. Archives have none: GitHub may repack them.
# format    As in `arglink convert --format`. A corpus without one is fetched but not converted.
# splits    Each becomes NAME-SPLIT.spacy.
# default   Whether it is fetched and converted without being named.

rams:
  # No checksum: we have not had a whole copy of release 1.0c to compute one from.
  url: https://nlp.jhu.edu/rams/RAMS_1.0c.tar.gz
  needed:
    - data/train.jsonlines
    - data/dev.jsonlines
    - data/test.jsonlines
    - scorer/event_role_multiplicities.txt
  format: rams
  splits: [train, dev, test]
  default: true

gum:
  url: https://github.com/amir-zeldes/gum/archive/72ce5ac14978a324c2fd18d49484e65292cbe316.tar.gz
  needed:
    - splits.md
    - dep/GUM_*.conllu
    - rst/gdtb/pdtb/raw/00/GUM_*
    - rst/gdtb/pdtb/gold/00/GUM_*
  checksum: f516cbd0f25274a2e51ead24f073913b9934280c9095a938cde376e74ad0e963
  format: gum
  splits: [train, dev, test]
  default: true

eventstoryline:
  url: https://github.com/tommasoc80/EventStoryLine/archive/46edefee5e82e0917b823abe0a18bf8c7770f15c.tar.gz
  needed:
    - ECB+_LREC2014/ECBplus_coreference_sentences.csv
    - ECB+_LREC2014/ECB+/*/*.xml
    - annotated_data/v1.5/*/*.xml
  checksum: 00fb6c9894892a0ed40d8c9c6e0b14789109746f773eed427a78f656e274dc2e

meantime:
  # A copy of the NewsReader project's corpus. Its other two topics stay free for testing.
  url: https://github.com/qiangning/StructTempRel-EMNLP17/archive/d6518a5a79d940d749c95ee5b72830714b132238.tar.gz
  needed:
    - data/meantime_newsreader_english_oct15/intra_cross-doc_annotation/corpus_apple/*.xml
    - data/meantime_newsreader_english_oct15/intra_cross-doc_annotation/corpus_stock/*.xml
  checksum: 5519ed9e814213cc990fdeb76f683ea143a5c8c8d050dd0e6a5e6c9689ff02b7

timeset:
  url: https://github.com/kimihiroh/timeset/archive/fc83777defb3bd8f16ed3de6efc9bdd7028c411c.tar.gz
  needed:
    - data/brat/dev/*.txt
    - data/brat/dev/*.ann
    - data/brat/test/*.txt
    - data/brat/test/*.ann
    - data/preprocess/timeset-metadata/dev.json
    - data/preprocess/timeset-metadata/test.json
  checksum: 46530a40412ab6773986bece091a66b3bba91da9ca1d2717a63011339aea333b

ewt:
  url: https://github.com/UniversalDependencies/UD_English-EWT/archive/6e064999a75b9c941c515ce1be98352e6f9831e0.tar.gz
  needed:
    - not-to-release/file-lists/files.*
    - not-to-release/sources/*/*.conllu
  checksum: 680802cfae24bb548c0c0a93dcb2dbaf363ca28629710b5c2bc05227ef94ee71

propbank:
  # Roles without words, which are those of ewt.
  url: https://github.com/propbank/propbank-release/archive/4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz
  needed:
    - data/google/ewt/*/00/*.gold_skel
  checksum: 9c424c6a83ad22a5f0213f430b00e1f93fa2eb56ed810d9869f0c5195b2b3282

uds:
  # Judgements of the verbs of ewt.
  url: https://github.com/decompositional-semantics-initiative/decomp/archive/973705b0c8f0c82701126ac4d8e1e2186bdcab21.tar.gz
  needed:
    - decomp/data/2.0/raw/sentence/annotations/factuality.zip
  checksum: 22104b362036f58c686283761396c80a8cc3734d36b31ee1602d7c92b9b40dec

geneva:
  # No checksum: we have had only a train.json that was rebuilt from the smaller suites.
  url: https://github.com/PlusLabNLP/GENEVA/archive/559e21e98ed16b00422b6cba91750c33cfe4bbcc.tar.gz
  needed:
    - data/train.json
    - data/val.json
    - data/test.json

gap:
  url: https://github.com/google-research-datasets/gap-coreference/archive/83135f26025cdd705c04f77e940d0c9201116b80.tar.gz
  needed:
    - gap-development.tsv
    - gap-validation.tsv
  checksum: ea83be75fb26ed2685b5c294f4084216064b7d8a68d6db648774ddb6bf43f698
