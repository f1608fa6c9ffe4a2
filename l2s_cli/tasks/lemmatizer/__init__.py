"""A lemmatizer that chooses among edits of the word. `decoder` is the place to start reading."""

from l2s_cli.tasks.lemmatizer.task import lemmatizer

__all__ = ["lemmatizer"]
