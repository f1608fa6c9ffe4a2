"""A task: a decoder, and what it needs around it. `@task` covers most; subclass `Task` for the rest."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, overload

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.choice import token_format
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_layouts import write_decision_scores
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Byte, Struct, Vector
from l2s_cli.options import Section, Settings
from l2s_cli.search.failures import never_outputs
from l2s_cli.search.own_options import section_of, values_of
from l2s_cli.search.plain_answers import MeanMetric, OfAnswer, results_of
from l2s_cli.search.plain_reader import PlainFormat, Reader
from l2s_cli.search.text import append_text

Decoder = Callable[..., Any]


class Task:
    """Made once for a run of the program. Its methods are ordinary Python; only `decoder` is compiled."""

    # decoder(search, sentence), or decoder(search, sentence, data). Declare it as a staticmethod.
    decoder: ClassVar[Decoder]
    # Each decision costs 1 unless it is a reference, whatever comes later. Roll-outs are then needless.
    hamming: bool = False
    options: ClassVar[tuple[type[Section], ...]] = ()
    # The task's own defaults for options of search and learning, such as search_history_length.
    defaults: ClassVar[dict[str, Any]] = {}
    # Options that the engine reads but that cannot affect this task, such as quadratic. Giving one is an error.
    refuses: ClassVar[tuple[str, ...]] = ()
    # The decoder's third argument: its options and tables.
    data: Struct | None = None
    # The decoder never writes to `data`, so that several threads may predict with it at once.
    shares_data = False
    # Or else `start` makes `data` anew, so that each thread can have its own.
    renews_data = False
    # The names of its actions, where those are not its labels.
    action_names: Labels | None = None
    # final_loss(sentence, outputs): ordinary Python, whose result is added to the loss of each finished structure.
    final_loss: OfAnswer | None = None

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

    def twin(self) -> "Task | None":
        """A task whose decoder can predict on another thread meanwhile: this one, or a copy with its own `data`."""
        if self.data is None or self.shares_data:
            return self
        if not self.renews_data:
            return None
        twin = copy.copy(self)
        twin.start(training=False)
        return twin

    def labels_of_actions(self) -> Sequence[int] | None:
        """For a tagger, the label that each action outputs. With none, --ratio is refused."""
        return range(1, self.labels.count + 1) if list(self.actions()) == [self.labels.count] else None

    def state(self) -> dict[str, Any]:
        """What to keep in the model: JSON values and arrays, in nested dictionaries."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take back what `state` gave."""

    def metric(self) -> Metric | None:
        """A fresh scorer of its outputs. With none, each output is compared with its token's label."""
        return None

    def summary(self) -> dict[str, str]:
        """Lines to add to the summary at the end of a run, as `name = value`."""
        return {}

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str] | None:
        """The truth and the prediction, for the progress table. With none, it shows labels and outputs."""
        return None

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        """What `predict` returns in Python for one example's outputs. `label` gives the label of an action."""
        return [label(output) for output in outputs]

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        """Append the answers, from each visit's outputs."""
        self.format.write(batch, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        own = self.labels if list(self.actions()) == [self.labels.count] else Labels(1)
        write_decision_scores(batch, own if self.action_names is None else self.action_names, out)


class Declared(Task):
    """What `@task` makes. Each of these functions, if given, takes the place of the usual behaviour."""

    counts: ClassVar[Sequence[int] | None] = None
    functions: ClassVar[dict[str, Any]] = {}
    shares_data = True

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.final_loss = self.functions.get("loss")
        if self.options:
            self.data = values_of(self.options[0], settings)

    def reader(self) -> Format:
        return PlainFormat(self.functions["reader"], self.labels) if "reader" in self.functions else super().reader()

    def actions(self) -> Sequence[int]:
        return self.counts or super().actions()

    def metric(self) -> Metric | None:
        return MeanMetric(self.functions["metric"], self.labels) if "metric" in self.functions else None

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        if not (batch.scored or len(batch.outputs)) and never_outputs(type(self).decoder):
            raise TaskError(f"the task {type(self).__name__} gives no answer; call search.output, not return")
        if "writer" in self.functions:
            append_text(out, "".join(f"{text}\n" for text in results_of(self.functions["writer"], batch, self.labels)))
        else:
            super().write(batch, out)


@overload
def task(decoder: Decoder, /) -> type[Task]: ...
@overload
def task(
    *,
    hamming: bool = ...,
    actions: Sequence[int] | None = ...,
    labels: Sequence[str] | int | None = ...,
    options: Mapping[str, Any] | None = ...,
    reader: Reader | None = ...,
    writer: OfAnswer | None = ...,
    metric: OfAnswer | None = ...,
    loss: OfAnswer | None = ...,
    **defaults: Any,
) -> Callable[[Decoder], type[Task]]: ...
def task(
    decoder: Decoder | None = None,
    /,
    *,
    hamming: bool = False,
    actions: Sequence[int] | None = None,
    labels: Sequence[str] | int | None = None,
    options: Mapping[str, Any] | None = None,
    **keywords: Any,
) -> Any:
    """Make a task of a decoder; docs/task-interface.md explains the keywords.

    Any others are the task's defaults for options, such as `search_history_length=2`.
    """
    functions = {name: given for name in ("reader", "writer", "metric", "loss") if (given := keywords.pop(name, None))}
    if isinstance(labels, int):
        keywords["search"] = labels
    elif labels is not None:
        if any("," in label or label != label.strip() for label in labels):
            raise TaskError("a declared label cannot hold a comma, or start or end with a space")
        keywords["named_labels"] = ",".join(labels)
    if actions is not None and not (len(actions) and min(actions) >= 1):
        raise TaskError("actions lists each learner's number of actions, which is 1 or more")

    def declare(function: Decoder) -> type[Task]:
        body = {name: getattr(function, name) for name in ("__doc__", "__module__", "__qualname__")}
        body |= {"decoder": staticmethod(function), "hamming": hamming, "counts": actions, "functions": functions}
        body |= {"defaults": keywords, "options": (section_of(options),) if options else ()}
        return type(function.__name__, (Declared,), body)

    return declare if decoder is None else declare(decoder)
