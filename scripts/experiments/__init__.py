"""The experiments behind the accuracy figures in docs/, each run as `python -m scripts.experiments.NAME`."""
