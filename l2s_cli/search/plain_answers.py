"""Examples and their outputs as Python reads them, for a task's survey, writer and metric."""

import abc
import functools
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from l2s_cli.errors import L2sError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import entry
from l2s_cli.search.failures import task_error
from l2s_cli.search.interpreter import PlainSentence
from l2s_cli.search.sentence import Sentence

if TYPE_CHECKING:
    from l2s_cli.metrics.sketch import Sketch

OfAnswer = Callable[[Sentence, list[int]], Any]


def parameter_count(function: Callable[..., Any]) -> int:
    """How many arguments it takes by position."""
    kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return sys.maxsize
    return sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)


def with_first_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that passes on only as many arguments as this one takes."""
    count = parameter_count(function)
    return functools.wraps(function)(lambda *arguments: function(*arguments[:count]))


@entry
def _load(sentence: Sentence, block: Block, example: int) -> None:
    sentence.load(block, block.examples[example])


def _loaded(examples: Iterable[tuple[Block, int]], labels: Labels) -> Iterator[Sentence]:
    sentence = Sentence(labels)
    plain = PlainSentence(sentence)
    for block, example in examples:
        _load(sentence, block, example)
        yield plain.current()


def sentences(blocks: Iterable[Block], labels: Labels) -> Iterator[Sentence]:
    """Each example of the blocks. One object stands for them all in turn, so copy what is to be kept."""
    return _loaded(((block, example) for block in blocks for example in range(len(block.examples))), labels)


def results_of(function: OfAnswer, batch: Batch, labels: Labels, only: Iterable[Visit] | None = None) -> Iterator[Any]:
    """`function(sentence, outputs)` for each example of a batch, or for only some."""
    visits, outputs = list(batch.visits if only is None else only), batch.outputs.array()
    for visit, sentence in zip(visits, _loaded(((visit.block, visit.example_index) for visit in visits), labels)):
        try:
            yield function(sentence, outputs[visit.first_output : visit.stop_output].tolist())
        except L2sError:
            raise
        except Exception as error:
            raise task_error("the task", error) from error


class ExampleMetric(Metric):
    """A metric in ordinary Python, which counts one labelled example at a time."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    @abc.abstractmethod
    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        """Add one example to the totals from which `results` are made."""

    def draw(self, sentence: Sentence, outputs: list[int]) -> "Sketch | None":
        """One example for the report to draw. With none, it shows the input and the prediction as text."""
        return None

    def add(self, batch: Batch) -> None:
        for _ in results_of(self.count, batch, self.labels, (visit for visit in batch.visits if visit.labelled)):
            pass

    def sketch(self, batch: Batch, visit: Visit) -> "Sketch | None":
        drawn: Sketch | None = next(results_of(self.draw, batch, self.labels, [visit]))
        return drawn


def _by_name(result: Any, function: Callable[..., Any]) -> Mapping[str, Any]:
    """A metric's numbers. A lone one takes the name of the function that gave it."""
    name = getattr(function, "__name__", "")
    return result if isinstance(result, Mapping) else {name if name.isidentifier() else "score": result}


class MeanMetric(ExampleMetric):
    """The mean, over labelled examples, of a number or of several by name. The first is the headline."""

    def __init__(self, function: OfAnswer, labels: Labels) -> None:
        super().__init__(labels)
        self.function, self.examples = function, 0
        self.totals: Counter[str] = Counter()

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        if (result := self.function(sentence, outputs)) is not None:
            self.totals.update(_by_name(result, self.function))
            self.headline, self.examples = next(iter(self.totals)), self.examples + 1

    def results(self) -> dict[str, Any]:
        return {name: float(total / self.examples) for name, total in self.totals.items()}


class CorpusMetric(ExampleMetric):
    """A score of the whole corpus, from the list of what a function gives for each labelled example."""

    def __init__(self, function: OfAnswer, combine: Callable[[list[Any]], Any], labels: Labels) -> None:
        super().__init__(labels)
        self.function, self.combine = function, combine
        self.parts: list[Any] = []

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        if (part := self.function(sentence, outputs)) is not None:
            self.parts.append(part)

    def results(self) -> dict[str, Any]:
        try:
            scores = _by_name(self.combine(self.parts), self.combine) if self.parts else {}
            self.headline = next(iter(scores), "")
            return {name: float(score) for name, score in scores.items()}
        except Exception as error:
            raise task_error("the task's corpus_metric", error) from error
