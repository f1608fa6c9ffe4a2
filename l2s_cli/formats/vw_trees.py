"""Trees in VW text: a word is `head,relation |features` or `head relation |features`."""

from l2s_cli.features.batch import Batch
from l2s_cli.formats import vw_labels
from l2s_cli.formats.cursor import COLON, NEWLINE
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import end_with_tag, put_integer
from l2s_cli.formats.vw_text import VwText
from l2s_cli.native import Byte, Vector, entry
from l2s_cli.options import Settings


@entry
def _write_arcs(batch: Batch, out: Vector[Byte]) -> None:
    """`head:relation` for each word; then, as in VW, the first word's tag on a line that is otherwise empty."""
    for visit in batch.visits:
        for at in range(visit.first_output, visit.stop_output, 2):
            put_integer(out, batch.outputs[at])
            out.push(COLON)
            put_integer(out, batch.outputs[at + 1])
            out.push(NEWLINE)
        end_with_tag(out, visit.block, visit.first_line())


class VwTrees(VwText):
    """Gives each token a `head`, and its relation as `label`. A task outputs those two for each."""

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, vw_labels.ARC, labels, multiline=True)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        _write_arcs(batch, out)
