"""Word lists and tables, kept as data files."""
