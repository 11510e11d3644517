"""Time us and the original AnthroScore script on the same abstracts, in one run."""
