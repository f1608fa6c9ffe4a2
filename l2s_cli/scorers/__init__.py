"""Scorers: what turns features into scores, and learns from slopes."""
