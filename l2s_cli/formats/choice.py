"""Which format a task's tokens come in."""

from l2s_cli.formats import vw_labels
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Settings


def token_format(settings: Settings, labels: Labels) -> Format:
    return VwText(settings, vw_labels.CLASS, labels, multiline=True)
