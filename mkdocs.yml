site_name: en_anthro
site_description: Measure how human an AI is made to sound
site_dir: build/manual
theme:
  name: readthedocs

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - Guides:
      - developers.md
      - scholars.md
      - editors.md
      - chatbots.md
      - scale.md
      - anthroscore.md
  - Reference:
      - command.md
      - formats.md
      - report.md
      - components.md
  - Method:
      - mentions.md
      - cues.md
      - model-card.md
      - humanness.md
      - replies.md
      - methods.md
      - results.md
      - speed.md
      - workflow.md
      - architecture.md
