"""A treebank's sentences as Python values, and the official scores of what is found in its raw text."""

from l2s_cli.formats.conllu_tokens import SurfaceToken, TreebankSentence, treebank_sentences
from l2s_cli.metrics.from_text import FromText

__all__ = ["FromText", "SurfaceToken", "TreebankSentence", "treebank_sentences"]
