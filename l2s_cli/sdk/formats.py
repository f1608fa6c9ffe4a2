"""Readers and writers for a task, and the parts from which to make another."""

from l2s_cli.formats.conllu import DEPREL, FEATS, FORM, LEMMA, MISC, UPOS, XPOS, Conllu
from l2s_cli.formats.conllu_text import ConlluText
from l2s_cli.formats.format import Format, LineFormat
from l2s_cli.formats.registry import chosen_format
from l2s_cli.formats.source import Source
from l2s_cli.formats.text import append_text
from l2s_cli.formats.vw_trees import VwTrees

__all__ = [
    "DEPREL",
    "FEATS",
    "FORM",
    "LEMMA",
    "MISC",
    "UPOS",
    "XPOS",
    "Conllu",
    "ConlluText",
    "Format",
    "LineFormat",
    "Source",
    "VwTrees",
    "append_text",
    "chosen_format",
]
