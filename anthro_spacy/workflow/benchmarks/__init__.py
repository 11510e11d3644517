"""Measurement against AnthroSet, HumaniCA and our own cases."""
