"""Read the labelled data that training and benchmarks share."""
