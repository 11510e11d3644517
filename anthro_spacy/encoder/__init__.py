"""The transformer encoder that our networks share, and where it runs."""
