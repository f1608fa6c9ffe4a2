"""One answer for a whole sentence: the largest of its tokens' labels."""

from collections.abc import Callable
from typing import Any

from l2s_cli.sdk import (
    MISSING,
    Batch,
    Byte,
    Labels,
    Option,
    OptionError,
    Saved,
    Search,
    Section,
    Sentence,
    Settings,
    Struct,
    Task,
    Vector,
)
from l2s_cli.sdk.vw import write_sequences


class ArgmaxOptions(Section):
    cost = Option(10.0, "The loss of an answer that is too low; one too high costs 1.", low=0, saved=Saved.DEFAULT)
    negative_weight = Option(1.0, "Divide that loss by this.", low=1e-9, saved=Saved.DEFAULT)
    max = Option(False, "Make the example's largest label the reference at every token.", saved=Saved.DEFAULT)


class Costs(Struct):
    too_low: float
    largest_everywhere: bool


class Largest(Struct):
    label: int


def find_largest(search: Search, sentence: Sentence, costs: Costs) -> None:
    gold, found = search.scratch_records(Largest, 1)[0], search.state(Largest)
    if search.first_run:
        gold.label = MISSING
        for token in sentence:
            gold.label = max(gold.label, token.label)
    for position in search.steps(len(sentence)):
        token = sentence[position]
        label = search.predict(token, reference=gold.label if costs.largest_everywhere else token.label)
        found.label = max(found.label, label)
    search.loss(costs.too_low if found.label < gold.label else 1.0 if found.label > gold.label > 0 else 0.0)
    search.output(found.label)


class Argmax(Task):
    """Label each token, and answer with the largest label: does any token have the property?"""

    decoder = staticmethod(find_largest)
    options = (ArgmaxOptions,)

    def __init__(self, settings: Settings, labels: Labels) -> None:
        if labels.collecting or labels.base == 0:
            raise OptionError("argmax needs labels in an order; give --search K for 1 to K, or --named_labels")
        labels.base = 1
        super().__init__(settings, labels)

    def make_data(self) -> Costs:
        options = ArgmaxOptions(self.settings)
        return Costs(too_low=options.cost / options.negative_weight, largest_everywhere=options.max)

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> Any:
        return label(outputs[0])

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_sequences(batch, self.labels, out)
