"""The steps of project.yml: data sets, training and benchmarks."""
