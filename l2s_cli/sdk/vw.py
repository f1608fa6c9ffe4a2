"""VW text as a task's input and output."""

from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_graphs import VwGraphs
from l2s_cli.formats.vw_layouts import write_sequences
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Settings

__all__ = ["VwGraphs", "vw_sequences", "write_sequences"]


def vw_sequences(settings: Settings, labels: Labels) -> VwText:
    """The format with a token on each line, a class as its label, and an empty line after each example."""
    return VwText(settings, vw_labels.CLASS, labels, multiline=True)
