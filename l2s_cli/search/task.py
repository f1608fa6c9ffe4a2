"""A task: a decoder, and what it needs around it. `@task` covers most; subclass `Task` for the rest."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, overload

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.choice import token_format
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_layouts import write_decision_scores
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Byte, Struct, Vector
from l2s_cli.options import Section, Settings
from l2s_cli.search.sentence import Sentence

Decoder = Callable[..., Any]


class Task:
    """Made once for a run of the program. Its methods are ordinary Python; only `decoder` is compiled."""

    # decoder(search, sentence), or decoder(search, sentence, data). Declare it as a staticmethod.
    decoder: ClassVar[Decoder]
    # Each decision costs 1 unless it is a reference, whatever comes later. Roll-outs are then needless.
    hamming: ClassVar[bool] = False
    options: ClassVar[tuple[type[Section], ...]] = ()
    # The task's own defaults for options of search and learning, such as search_history_length.
    defaults: ClassVar[dict[str, Any]] = {}
    # The decoder's third argument: its options and tables.
    data: Struct | None = None
    # final_loss(sentence, outputs): ordinary Python, whose result is added to the loss of each finished structure.
    final_loss: Callable[[Sentence, list[int]], float] | None = None

    def __init__(self, settings: Settings, labels: Labels) -> None:
        """`labels` holds what --search and --named_labels said; with neither, reading collects names."""
        self.settings, self.labels = settings, labels
        self.format = self.reader()

    def reader(self) -> Format:
        return token_format(self.settings, self.labels)

    @property
    def wants_survey(self) -> bool:
        return self.labels.collecting

    def survey(self, blocks: Iterable[Block]) -> None:
        """See the training data once, before a new model starts."""
        for _ in blocks:
            pass

    def start(self, training: bool) -> None:
        """Called after `survey` or `restore`, when the labels are known and before `actions`."""

    def actions(self) -> Sequence[int]:
        """The number of actions of each learner. One that only ranks candidates needs 1."""
        return [self.labels.count]

    def state(self) -> dict[str, Any]:
        """What to keep in the model: JSON values and arrays, in nested dictionaries."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take back what `state` gave."""

    def metric(self) -> Metric | None:
        """A fresh scorer of its outputs. With none, each output is compared with its token's label."""
        return None

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        """What `predict` returns in Python for one example's outputs. `label` gives the label of an action."""
        return [label(output) for output in outputs]

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        """Append the answers, from each visit's outputs."""
        self.format.write(batch, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        write_decision_scores(batch, self.labels if list(self.actions()) == [self.labels.count] else Labels(1), out)


@overload
def task(decoder: Decoder, /) -> type[Task]: ...
@overload
def task(
    *, hamming: bool = ..., actions: Sequence[int] | None = ..., **defaults: Any
) -> Callable[[Decoder], type[Task]]: ...
def task(
    decoder: Decoder | None = None,
    /,
    *,
    hamming: bool = False,
    actions: Sequence[int] | None = None,
    **defaults: Any,
) -> Any:
    """Make a task of a decoder. Other keywords are its defaults for options, such as `search_history_length=2`."""

    def declare(function: Decoder) -> type[Task]:
        body = {"decoder": staticmethod(function), "hamming": hamming, "defaults": defaults}
        body |= {
            "__doc__": function.__doc__,
            "__module__": function.__module__,
            "__qualname__": function.__qualname__,
        }
        if actions is not None:
            body["actions"] = lambda self: actions
        return type(function.__name__, (Task,), body)

    return declare if decoder is None else declare(decoder)
