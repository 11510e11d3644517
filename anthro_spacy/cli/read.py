"""`anthro read`: show what the other commands would score."""

import sys
from dataclasses import replace

from ..plurals import counted
from ..readers import ReadOptions
from ..runs.inputs import Inputs
from ..tables.formats import json_line
from ..tables.rows import renamed
from .console import finish, progress, say, warn
from .options import Files, SkipBad, files_or_stdin, option_groups, read_options

_KEYS = ("id", "text", "year", "conversation", "role")


@option_groups(reading=read_options)
def read(files: Files = None, skip_bad: SkipBad = False, *, reading: ReadOptions) -> None:
    """Print the records of your files as JSON Lines. Loads no model.

    \b
    Example:
      anthro read scopus.csv
    """
    inputs = Inputs(reading, warn, skip_bad=skip_bad, keep_foreign=True)
    records = inputs.from_files(files_or_stdin(files))
    with progress("Reading", streams_to_stdout=True) as track:
        for record in track(records):
            known = {name: value for name in _KEYS if (value := getattr(record, name)) is not None}
            sys.stdout.write(json_line(known | renamed(record.fields, _KEYS)))
    counts = inputs.counts
    if counts.not_english:
        say(f"{counted(counts.not_english, 'record')} not in English would get no score.")
    finish(replace(counts, used=counts.used + counts.not_english, not_english=0), "printed")
