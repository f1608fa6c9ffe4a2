"""The input of a model's last stage: the data, with the answers of all the earlier stages filled in."""

from collections.abc import Iterator, Sequence

from l2s_cli.features.batch import Batch
from l2s_cli.formats.format import OnError
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.dataset import AnySource, Dataset
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.stage import Stage


class _Answered(Source):
    """What a stage writes for a source, a block at a time."""

    def __init__(self, stage: Stage, source: AnySource, on_error: OnError) -> None:
        super().__init__(source.name, content=b"")
        self.stage, self.source, self.on_error = stage, source, on_error

    def pieces(self) -> Iterator[bytes]:
        out = Vector[int](Byte)

        def write(batch: Batch) -> None:
            self.stage.answers.write(batch, out)

        runner = Runner(self.stage, write, self.on_error)
        for block in Dataset(self.stage.format, [self.source], False, self.on_error, keeps_empty=True):
            out.size = 0
            runner.predict([block])
            yield out.tobytes()


def through_earlier_stages(model: Model, sources: Sequence[AnySource], on_error: OnError) -> Sequence[AnySource]:
    for stage in model.stages[:-1]:
        sources = [_Answered(stage, source, on_error) for source in sources]
    return sources
