"""Tables: one record a row."""
