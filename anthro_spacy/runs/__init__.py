"""The one path that every command takes: file, records, Docs, rows, file.

`inputs` gives the records, `run` has a `worker` score them, a task in `tasks` makes the rows, and
`saving` writes them. Only the process that does the scoring imports spaCy.
"""
