title: en_anthro
description: >-
  Rebuilds en_anthro's tables and weights, and measures it against the published methods.
  Set ANTHRO_DATA to use copies of the public repositories in place of assets/.

directories: [assets, configs, corpus, metrics, training]

# A commit's hash pins its content. Each archive is unpacked to a folder of its name.
assets:
  - dest: assets/anthroset.tar.gz
    url: https://codeload.github.com/doriellel/anthroset/tar.gz/d5c15bce1a9a27f735d3e6825951140621361589
    description: AnthroSet, labelled by people for Lonke, Bloem and Sommerauer (2025)
  - dest: assets/mol-thesis.tar.gz
    url: https://codeload.github.com/doriellel/mol-thesis/tar.gz/0a8491e80471bd1a7f6f19609bdd7bb2a07ed55d
    description: Per-row scores and unlabelled sentences, by Dorielle Lonke (CC BY 4.0)
  - dest: assets/humanica.tar.gz
    url: https://codeload.github.com/SabVill/DetectionUsersHumanizationCA/tar.gz/493b62fc8a5cf125593f6acb0b4383023244466d
    description: HumaniCA, labelled by people for Villata, Rapp, Di Caro and Cena

workflows:
  all: [assets, lexicons, corpus, train, evaluate, package]

commands:
  - name: assets
    help: Download and unpack the three public repositories
    script:
      - python -m anthro_spacy.workflow.assets
    no_skip: true

  - name: lexicons
    help: Rebuild the shipped word tables (needs WordNet)
    script:
      - python -m anthro_spacy.workflow.training.cue_lexicon
      - python -m anthro_spacy.workflow.training.animacy_table
      - python -m anthro_spacy.workflow.training.humanness_lexicons
    deps:
      - anthro_spacy/cues/cue_seeds.toml
      - anthro_spacy/cues/cue_pruned.toml
    outputs:
      - anthro_spacy/cues/cue_words.tsv
      - anthro_spacy/published/animacy.tsv

  - name: corpus
    help: Join our labels to their texts, as DocBins
    script:
      - python -m anthro_spacy.workflow.training.reader_corpus
    deps:
      - corpus/passages
      - corpus/mentions/pool.jsonl
      - corpus/mentions/written.jsonl
    outputs:
      - corpus/mentions-train.spacy
      - corpus/mentions-dev.spacy

  - name: train
    help: Train both classifiers and replace the shipped weights
    script:
      - python -m anthro_spacy.workflow.training.humanness_paraphrases
      - python -m anthro_spacy.workflow.training.humanness
      - python -m spacy train configs/classifier.cfg --output training/classifier
      - python -m anthro_spacy.workflow.training.ship_classifier training/classifier/model-last corpus/mentions-dev.spacy --needs-sign
    deps:
      - configs/classifier.cfg
      - corpus/mentions-train.spacy
      - corpus/mentions-dev.spacy
      - corpus/turns
    outputs:
      - anthro_spacy/en_anthro/anthro_classifier
      - anthro_spacy/en_anthro/humanness_textcat
      - anthro_spacy/turns/paraphrases.msgpack

  - name: train-replies
    help: Train self_presentation and replace its shipped weights (needs replies/unlabelled.jsonl)
    script:
      - python -m anthro_spacy.workflow.training.replies
    deps:
      - corpus/replies
      - corpus/turns/written.jsonl
    outputs:
      - anthro_spacy/en_anthro/self_presentation

  # No asset is among its deps, so that it also runs on our own cases alone.
  - name: evaluate
    help: Print our results beside the published ones, and save them as JSON
    script:
      - python -m anthro_spacy.workflow.benchmarks --output metrics/evaluation.json
    outputs:
      - metrics/evaluation.json
    no_skip: true

  - name: benchmark
    help: Time us and the original AnthroScore script on the same abstracts
    script:
      - python -m anthro_spacy.workflow.benchmarks.speed --output metrics/speed.json
    outputs:
      - metrics/speed.json
    no_skip: true

  # `spacy package` would write a setup.py without our entry points.
  - name: package
    help: Build the wheel in dist/
    script:
      - python -m build --wheel --outdir dist
    no_skip: true
