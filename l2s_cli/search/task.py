"""A task: a decoder, and what it needs around it. `@task` covers most; subclass `Task` for the rest."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import EllipsisType
from typing import Any, ClassVar, overload

from numpy.typing import NDArray

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.registry import FormatOptions, token_format
from l2s_cli.formats.text import append_text
from l2s_cli.formats.vw_layouts import write_decision_scores
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Byte, Struct, Vector
from l2s_cli.options import Section, Settings
from l2s_cli.search.failures import never_outputs
from l2s_cli.search.own_options import section_of, struct_of
from l2s_cli.search.plain_answers import CorpusMetric, MeanMetric, OfAnswer, results_of, with_first_arguments
from l2s_cli.search.plain_reader import PlainFormat, Reader
from l2s_cli.search.sentence import Sentence

Decoder = Callable[..., Any]
Actions = Sequence[int] | Mapping[str, int]
GOLD = "gold"  # The name of a decoder's parameter for the gold answer.


def value_parameters(decoder: Decoder, has_data: bool) -> list[str]:
    """The names of a decoder's parameters after the example and before any `data`."""
    names = list(inspect.signature(decoder).parameters)[2:]
    return names[:-1] if has_data else names


def _counts(actions: Actions) -> list[int]:
    return list(actions.values() if isinstance(actions, Mapping) else actions)


class Task:
    """A task's methods are ordinary Python; only `decoder` is compiled. docs/task-interface.md explains each.

    The order of calls is `defaults_for`, `reader`, `survey` or `restore`, `start`, `actions`, `make_data`.
    """

    # decoder(search, sentence), or decoder(search, sentence, data). Declare it as a staticmethod.
    decoder: ClassVar[Decoder]
    # A decision with no `costs` costs 1 unless it is a reference, whatever comes later. So none needs a roll-out.
    exact_costs: bool = False
    # The labels and heads that its format reads are no answer but input, as parsed text is. Prediction then sees them.
    labels_are_input: ClassVar[bool] = False
    options: ClassVar[tuple[type[Section], ...]] = ()
    # The task's own defaults for options of search and learning, such as search_history_length.
    defaults: ClassVar[dict[str, Any]] = {}
    # Options that the engine reads but that cannot affect this task, such as quadratic. Giving one is an error.
    refuses: ClassVar[tuple[str, ...]] = ()
    # In place of `make_data`, one struct that sees every example in turn. The task then predicts on one thread.
    data: Struct | None = None
    # The names of its actions, where those are not its labels.
    action_names: Labels | None = None
    # final_loss(sentence, outputs): ordinary Python, whose result is added to the loss of each finished structure.
    final_loss: OfAnswer | None = None
    # prepare(sentence): ordinary Python, run once an example. The decoder's parameter `prepared` is its result.
    prepare: Callable[[Sentence], Any] | None = None
    # build_answer(sentence, outputs, label): in place of `answer`, where that needs the example.
    build_answer: Callable[[Sentence, list[int], Callable[[int], Any]], Any] | None = None

    def __init_subclass__(cls) -> None:
        if "hamming" in vars(cls):  # Hamming loss is the commonest case of exact costs.
            cls.exact_costs = vars(cls)["hamming"]

    @classmethod
    def defaults_for(cls, settings: Settings) -> Mapping[str, Any]:
        """Its `defaults`, where they depend on other options. It must change nothing."""
        return cls.defaults

    def __init__(self, settings: Settings, labels: Labels) -> None:
        """`labels` holds what --search and --named_labels said; with neither, reading collects names."""
        self.settings, self.labels = settings, labels
        self.shapes: dict[str, Any] = {}  # Those of the Python values that the decoder has been given, by parameter.
        self.format = self.reader()

    def reader(self) -> Format:
        """The format of its input. By default, a token a line in VW text, CoNLL columns or CoNLL-U."""
        return token_format(self.settings, self.labels)

    @property
    def wants_survey(self) -> bool:
        """Whether a new model needs `survey`, which costs one more reading of the data."""
        return self.labels.collecting

    def survey(self, blocks: Iterable[Block]) -> None:
        """See the training data once, before a new model starts. `sentences(blocks)` gives the examples."""
        for _ in blocks:
            pass

    def state(self) -> dict[str, Any]:
        """What to keep in the model: JSON values and arrays, in nested dictionaries."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take back what `state` gave."""

    def start(self, training: bool) -> None:
        """Build the tables that all threads share. The labels are known by now."""

    def actions(self) -> Actions:
        """The number of actions of each learner, by name or in order. One that only ranks candidates needs 1."""
        return [self.labels.count]

    @property
    def acts_by_labels(self) -> bool:
        """Whether it has one learner, with an action for each label."""
        return _counts(self.actions()) == [self.labels.count]

    def make_data(self) -> Struct | None:
        """The decoder's third argument, made once for each thread.

        What it creates is that thread's scratch space. What it takes from the task is shared, and must only be read.
        """
        return self.data

    def labels_of_actions(self) -> Sequence[int] | None:
        """For a tagger, the label that each action outputs. With none, --ratio is refused."""
        return range(1, self.labels.count + 1) if self.acts_by_labels else None

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        """What `predict` returns in Python for one example's outputs. `label` gives the label of an action."""
        return [label(output) for output in outputs]

    def answer_text(self, sentence: Sentence, outputs: list[int]) -> str:
        """One example's prediction as text, less the last newline. Unless this is defined, the format writes it."""
        raise NotImplementedError

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str] | None:
        """The truth and the prediction, for the progress table. With none, it shows labels and outputs."""
        return None

    def metric(self) -> Metric | None:
        """A fresh scorer of its outputs. With none, each output is compared with its token's label."""
        return None

    def summary(self) -> dict[str, str]:
        """Lines to add to the summary at the end of a run, as `name = value`."""
        return {}

    # The engine calls these with a batch of examples. Override one only to do its work in compiled code.

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        if type(self).answer_text is Task.answer_text:
            self.format.write(batch, out)
        else:
            append_text(out, "".join(f"{text}\n" for text in results_of(self.answer_text, batch, self.labels)))

    def labels_of_scores(self, batch: Batch) -> NDArray[Any] | None:
        """Where several actions stand for one label, the label of each of the batch's scores."""
        return None

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        own = self.labels if self.acts_by_labels else Labels(1)
        write_decision_scores(batch, own if self.action_names is None else self.action_names, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str] | None:
        shown: tuple[str, str] | None = next(results_of(self.preview, batch, self.labels, [visit]))
        return shown


class _Decorated(Task):
    """What `@task` makes."""

    counts: ClassVar[Actions | None] = None
    first_labels: ClassVar[Sequence[str]] = ()  # The data gives the others.
    declared: ClassVar[Mapping[str, Callable[..., Any]]] = {}  # Its functions, by their keywords.

    def __init__(self, settings: Settings, labels: Labels) -> None:
        for name in self.first_labels:
            labels.add(name)
        super().__init__(settings, labels)
        self.functions = self.declared
        if self.format.holds_objects:
            from l2s_cli.search.object_answers import of_sentences

            self.functions = of_sentences(self.declared, labels)
        self.final_loss, self.prepare = self.functions.get("loss"), self.functions.get("prepare")
        self.build_answer = with_first_arguments(self.functions["answer"]) if "answer" in self.functions else None

    def reader(self) -> Format:
        if "reader" in self.declared:
            return PlainFormat(self.declared["reader"], self.labels)
        if FormatOptions(self.settings).objects:
            from l2s_cli.search.object_answers import object_format

            takes_gold = GOLD in value_parameters(type(self).decoder, bool(self.options))
            return object_format(self.declared, self.labels, takes_gold)
        return super().reader()

    def actions(self) -> Actions:
        return self.counts or super().actions()

    def make_data(self) -> Struct | None:
        return struct_of(self.options, self.settings) if self.options else None

    def metric(self) -> Metric | None:
        score = self.functions.get("metric")
        if score and "corpus_metric" in self.functions:
            return CorpusMetric(score, self.functions["corpus_metric"], self.labels)
        if score is None and self.format.holds_objects:  # It is no tagger, so only its loss is known.
            return MeanMetric(lambda sentence, outputs: None, self.labels)
        return MeanMetric(score, self.labels) if score else None

    def answer_text(self, sentence: Sentence, outputs: list[int]) -> str:
        return self.functions["writer"](sentence, outputs)  # type: ignore[no-any-return]

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str] | None:
        return self.functions["preview"](sentence, outputs) if "preview" in self.functions else None

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        if not (batch.scored or len(batch.outputs)) and never_outputs(type(self).decoder):
            raise TaskError(f"the task {type(self).__name__} gives no answer; call search.output, not return")
        if "writer" in self.functions:
            super().write(batch, out)
        else:
            self.format.write(batch, out)


# The keywords of `@task` that take a function. Any of the first kind makes the task's examples objects.
_OF_OBJECTS = ("read_line", "read_block", "read_json", "prepare_gold")
_FUNCTIONS = (*_OF_OBJECTS, "reader", "prepare", "answer", "writer", "metric", "corpus_metric", "loss")


@overload
def task(decoder: Decoder, /) -> type[Task]: ...
@overload
def task(
    *,
    exact_costs: bool = ...,
    hamming: bool = ...,
    actions: Actions | None = ...,
    labels: Sequence[str | EllipsisType] | int | None = ...,
    options: Mapping[str, Any] | None = ...,
    reader: Reader | None = ...,
    **keywords: Any,
) -> Callable[[Decoder], type[Task]]: ...
def task(
    decoder: Decoder | None = None,
    /,
    *,
    exact_costs: bool = False,
    hamming: bool = False,
    actions: Actions | None = None,
    labels: Sequence[str | EllipsisType] | int | None = None,
    options: Mapping[str, Any] | None = None,
    **keywords: Any,
) -> Any:
    """Make a task of a decoder; docs/task-interface.md explains the keywords.

    A keyword that is not there is the task's default for an option, such as `search_history_length=2`.
    """
    functions = {name: given for name in _FUNCTIONS if (given := keywords.pop(name, None))}
    if "corpus_metric" in functions and "metric" not in functions:
        raise TaskError("corpus_metric combines what metric gives for each example, so give both")
    first_labels = []
    if isinstance(labels, int):
        keywords["search"] = labels
    elif labels is not None:
        names = [label for label in labels if label is not ...]
        if any("," in label or label != label.strip() for label in names):
            raise TaskError("a declared label cannot hold a comma, or start or end with a space")
        if ... in labels:
            first_labels = names
        else:
            keywords["named_labels"] = ",".join(names)
    if actions is not None and not (len(actions) and min(_counts(actions)) >= 1):
        raise TaskError("actions lists each learner's number of actions, which is 1 or more")

    def declare(function: Decoder) -> type[Task]:
        takes_gold = GOLD in value_parameters(function, bool(options))
        takes_objects = takes_gold or any(name in functions for name in _OF_OBJECTS)
        if takes_objects and "reader" in functions:
            raise TaskError("reader gives labelled tokens; for an example and its gold answer, use read_line")
        body = {name: getattr(function, name) for name in ("__doc__", "__module__", "__qualname__")}
        body |= {"decoder": staticmethod(function), "declared": functions, "first_labels": first_labels}
        body |= {"exact_costs": exact_costs or hamming, "counts": actions}
        body |= {"defaults": keywords | ({"objects": True} if takes_objects else {})}
        body |= {"options": (section_of(options),) if options else ()}
        return type(function.__name__, (_Decorated,), body)

    return declare if decoder is None else declare(decoder)
