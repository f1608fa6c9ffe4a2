"""From options and data to a model and its answers. `jobs.py` has the one `train` and the one `predict`."""
