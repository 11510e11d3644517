"""The passage reader: the network behind `anthro_classifier`."""
