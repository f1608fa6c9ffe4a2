"""The linear scorer's private parts: its table of weights, and how that is saved and mixed."""
