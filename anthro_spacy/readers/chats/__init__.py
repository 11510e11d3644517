"""Chat logs: one record a turn."""
