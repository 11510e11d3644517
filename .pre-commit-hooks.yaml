- id: anthro-lint
  name: anthro lint
  description: Point out wording that makes an AI sound human.
  entry: anthro lint
  language: python
  # LaTeX needs its parser, which the plain install leaves out.
  additional_dependencies: ["pylatexenc>=2.10,<3"]
  types: [file]
  files: (?i)\.(adoc|asciidoc|ipynb|md|markdown|mdx|qmd|rmd|rst|tex|txt)$
  exclude: (^|/)(requirements[^/]*|constraints[^/]*|CMakeLists)\.txt$
  # One process loads the models once for all files.
  require_serial: true
