"""The names of the features in VW text, as `--audit`, `--invert_hash` and `l2s inspect` show them.

Learning never keeps names. To get them, the same text is read once more with naming turned on.
"""

from l2s_cli.features.block import Block
from l2s_cli.features.hashing import CONSTANT
from l2s_cli.features.names import Names
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, Features, gather
from l2s_cli.formats import vw_labels
from l2s_cli.formats.source import Source
from l2s_cli.formats.vw_text import VwText
from l2s_cli.native import entry


@entry
def _name_interactions(pipeline: FeaturePipeline, block: Block, scratch: Features) -> None:
    for example in block.examples:
        shared = example.first if block.lines[example.first].shared else NO_LINE
        for line in range(example.first + (shared != NO_LINE), example.stop):
            scratch.resize(0)
            gather(pipeline, block, line, shared, scratch)


class FeatureNames:
    def __init__(self, format: VwText) -> None:
        self.names = Names(wanted=True)
        self.names.begins(CONSTANT)
        for byte in b"Constant":
            self.names.put(byte)
        self.pipeline = FeaturePipeline(format.settings).set(names=self.names)
        self.format = VwText(format.settings, vw_labels.UNREAD, multiline=format.multiline, names=self.names)

    def learn(self, block: Block) -> None:
        """Note the names in a block of VW text, or of Python values."""
        if block.steps is not None:
            from l2s_cli.formats.vw_values import build_again

            _name_interactions(self.pipeline, build_again(self.format, block, block.steps), Features())
            return
        source = Source(block.source, content=block.text.array().tobytes())
        for named in self.format.read(source, lambda _: None):  # The first reading has reported any bad line.
            _name_interactions(self.pipeline, named, Features())

    def of(self, index: int) -> bytes:
        return self.names.of(index)

    def by_key(self, mask: int) -> dict[int, str]:
        """By row of a weight table that has this mask. Of names that collide, the first seen stands."""
        named = reversed(self.names.all().items())
        return {index & mask: name.decode(errors="backslashreplace") for index, name in named}
