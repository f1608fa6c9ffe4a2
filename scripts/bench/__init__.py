"""Benchmarks of l2s beside its peers. Run `python -m scripts.bench --help`."""
