"""Cut raw text into sentences and words, as a treebank does."""

from l2s_cli.tasks.tokenizer.task import tokenizer

__all__ = ["tokenizer"]
