"""Documents: one record a paragraph."""
