"""Learning to search: a decoder's calls to `predict` and `loss` become cost-sensitive problems."""
