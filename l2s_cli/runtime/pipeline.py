"""The input of a model's last stage: the data, with the answers of all the earlier stages filled in."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from l2s_cli.features.batch import Batch
from l2s_cli.formats.format import OnError
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.dataset import AnySource, Dataset
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.stage import Stage

Watch = Callable[[Batch], None]


class Answering:
    """A stage that writes its answers for the next, numbering the examples of all sources as one job would."""

    def __init__(self, stage: Stage, on_error: OnError) -> None:
        self.stage, self.on_error, self.serials = stage, on_error, itertools.count()
        self.watch: Watch | None = None

    def pieces(self, source: AnySource) -> Iterator[bytes]:
        out = Vector[int](Byte)

        def write(batch: Batch) -> None:
            batch.visits.array()["serial"] = list(itertools.islice(self.serials, len(batch.visits)))
            self.stage.answers.write(batch, out)
            if self.watch:
                self.watch(batch)

        runner = Runner(self.stage, write, self.on_error)
        for block in Dataset(self.stage.format, [source], False, self.on_error, keeps_empty=True):
            out.size = 0
            runner.predict([block])
            yield out.tobytes()


class _Rewritten(Source):
    """The text that a function makes of a source, a block at a time."""

    def __init__(self, source: AnySource, rewrite: Callable[[AnySource], Iterator[bytes]]) -> None:
        super().__init__(source.name, content=b"")
        self.source, self.rewrite = source, rewrite

    def pieces(self) -> Iterator[bytes]:
        return self.rewrite(self.source)


def _columns_as_conllu(source: AnySource, on_error: OnError, has_tags: bool) -> Iterator[bytes]:
    """The words of CoNLL columns. If it `has_tags`, those of the last column go into MISC."""
    from l2s_cli.formats.conll import Conll
    from l2s_cli.formats.conllu_tokens import conllu_of_words
    from l2s_cli.formats.labels import Labels

    labels = Labels().set(collecting=has_tags, lenient=not has_tags)
    for block in Dataset(Conll(labels) if has_tags else Conll.of_words(labels, 1), [source], False, on_error):
        lines, items = block.lines.array(), {action: f"NE={name}" for action, name in enumerate(labels.names(), 1)}
        words = [block.text_of(start, stop) for start, stop in lines[["word_start", "word_stop"]].tolist()]
        miscs = [items.get(action, "_") if has_tags else "_" for action in lines["action"].tolist()]
        sentences = block.examples.array()[["first", "stop"]].tolist()
        yield "".join(conllu_of_words(words[first:stop], miscs[first:stop]) for first, stop in sentences).encode()


def through_earlier_stages(
    model: Model, sources: Sequence[AnySource], on_error: OnError, scored: bool = True, watch: Watch | None = None
) -> Sequence[AnySource]:
    """Input that has its words keeps them, unless something must `watch` the tokenizer find them in a treebank's text.

    `scored` says that the last stage needs any labels that the input has.
    """
    stages = [Answering(stage, on_error) for stage in model.stages[:-1]]
    if stages and model.input_format == "conll":
        has_tags = scored and model.has_further_stage
        sources = [_Rewritten(source, lambda one: _columns_as_conllu(one, on_error, has_tags)) for source in sources]
    if stages and model.has_tokenizer:
        stages[0].watch = watch
        stages = stages if watch or model.input_format == "text" else stages[1:]
    for stage in stages:
        sources = [_Rewritten(source, stage.pieces) for source in sources]
    return sources
