"""Writing and scoring answers with Python functions of a sentence and its outputs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from l2s_cli.errors import L2sError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import entry
from l2s_cli.search.failures import task_error
from l2s_cli.search.interpreter import PlainSentence
from l2s_cli.search.sentence import Sentence

OfAnswer = Callable[[Sentence, list[int]], Any]


@entry
def _load(sentence: Sentence, visit: Visit) -> None:
    sentence.load(visit.block, visit.lines())


def results_of(function: OfAnswer, batch: Batch, labels: Labels, *, labelled_only: bool = False) -> Iterator[Any]:
    sentence, outputs = Sentence(labels), batch.outputs.array().tolist()
    plain = PlainSentence(sentence)
    for visit in batch.visits:
        if visit.labelled or not labelled_only:
            _load(sentence, visit)
            try:
                yield function(plain.current(), outputs[visit.first_output : visit.stop_output])
            except L2sError:
                raise
            except Exception as error:
                raise task_error("the task", error) from error


class MeanMetric(Metric):
    """The mean, over labelled examples, of a number or of several by name. The first is the headline."""

    def __init__(self, function: OfAnswer, labels: Labels) -> None:
        self.function, self.labels, self.count = function, labels, 0
        self.totals: Counter[str] = Counter()

    def add(self, batch: Batch) -> None:
        for result in results_of(self.function, batch, self.labels, labelled_only=True):
            self.totals.update(result if isinstance(result, Mapping) else {self._name(): result})
            self.headline, self.count = next(iter(self.totals)), self.count + 1

    def _name(self) -> str:
        name: str = getattr(self.function, "__name__", "")
        return name if name.isidentifier() else "score"

    def results(self) -> dict[str, Any]:
        return {name: float(total / self.count) for name, total in self.totals.items()}
