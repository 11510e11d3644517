"""The pipeline components, one a file. spaCy finds them through entry points."""
