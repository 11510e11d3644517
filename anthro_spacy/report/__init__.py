"""Results as HTML: the page of `anthro report`, and the highlight for notebooks."""
