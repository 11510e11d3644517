"""`anthro read`: show what the other commands would score."""

import json

from ..analysis.inputs import Inputs
from ..readers import ReadOptions
from .console import progress, say_counts, warn
from .options import Files, files_or_stdin, option_groups, read_options


@option_groups(reading=read_options)
def read(files: Files = None, *, reading: ReadOptions) -> None:
    """Print the records of your files as JSON Lines. Loads no model.

    \b
    Example:
      anthro read scopus.csv
    """
    inputs = Inputs(reading, warn)
    records = inputs.from_files(files_or_stdin(files))
    with progress("Reading", streams_to_stdout=True) as track:
        for record in track(records):
            names = ("id", "text", "year", "conversation", "role")
            known = {name: value for name in names if (value := getattr(record, name)) is not None}
            print(json.dumps({**known, **record.fields}, ensure_ascii=False))
    say_counts(inputs.counts, "printed")
