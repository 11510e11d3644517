"""The one path that every command takes: inputs, records, results, rows, files.

Only `worker.py` imports spaCy, and only in the process that does the scoring.
"""
