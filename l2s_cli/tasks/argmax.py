from collections.abc import Callable
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_layouts import write_sequences
from l2s_cli.native import Byte, Struct, Vector
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.search.task import Task


class ArgmaxOptions(Section):
    cost = Option(10.0, "The loss of an answer that is too low; one too high costs 1.", low=0, saved=Saved.DEFAULT)
    negative_weight = Option(1.0, "Divide that loss by this.", low=1e-9, saved=Saved.DEFAULT)
    max = Option(False, "Make the example's largest label the reference at every token.", saved=Saved.DEFAULT)


class Stakes(Struct):
    miss: float
    largest_everywhere: bool


def find_largest(search: Search, sentence: Sentence, stakes: Stakes) -> None:
    gold, largest = search.scratch(1, MISSING), search.array(1)
    if search.first_run:
        for token in sentence:
            gold[0] = max(gold[0], token.label)
    for position in search.steps(len(sentence)):
        token = sentence[position]
        label = search.predict(token, reference=gold[0] if stakes.largest_everywhere else token.label)
        largest[0] = max(largest[0], label)
    search.loss(stakes.miss if largest[0] < gold[0] else 1.0 if largest[0] > gold[0] > 0 else 0.0)
    search.output(largest[0])


class Argmax(Task):
    """Label each token, and answer with the largest label: does any token have the property?"""

    decoder = staticmethod(find_largest)
    options = (ArgmaxOptions,)
    shares_data = True

    def __init__(self, settings: Settings, labels: Labels) -> None:
        if labels.collecting or labels.base == 0:
            raise OptionError("argmax needs labels in an order; give --search K for 1 to K, or --named_labels")
        labels.base = 1
        super().__init__(settings, labels)
        options = ArgmaxOptions(settings)
        self.data = Stakes(miss=options.cost / options.negative_weight, largest_everywhere=options.max)

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        return label(outputs[0])

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_sequences(batch, self.labels, out)
