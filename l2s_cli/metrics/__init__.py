"""Scores of predictions against the gold answers, as the field's own scorers give them."""
