"""A tagger of UPOS, XPOS and FEATS together. `decoder` is the place to start reading."""

from l2s_cli.tasks.morph_tagger.task import morph_tagger

__all__ = ["morph_tagger"]
