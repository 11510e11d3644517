"""The networks behind the scores. Nothing here knows of components."""
