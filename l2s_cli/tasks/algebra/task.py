"""The task: it collects the templates, keeps them in the model, and words and scores the answers."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.metrics.metric import Metric, percent
from l2s_cli.native import Byte, Vector
from l2s_cli.search.text import append_text
from l2s_cli.tasks._ranking import RankingTask, outputs_of
from l2s_cli.tasks.algebra.decoder import derive
from l2s_cli.tasks.algebra.inventory import Inventory
from l2s_cli.tasks.algebra.problems import DERIVATION, KIND, NAME, VALUE, Problems, answers_of, rows_of
from l2s_cli.tasks.algebra.templates import Template, spell_number


def choose_templates(problems: Sequence[dict[str, str]]) -> list[str]:
    """Few templates that cover every problem, commonest first. A problem maps its readings' keys to spellings.

    Each shares a vote among its readings, then settles on the one with most votes or, of equals, most slots.
    """
    votes: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for readings in problems:
        for key, spelling in readings.items():
            votes[key] += 1 / len(readings)
            spellings[key][spelling] += 1
    usual = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    merit = {key: (votes[key], len(set(filter(str.isalpha, usual[key])))) for key in votes}
    return [usual[key] for key, _ in Counter(max(one, key=merit.__getitem__) for one in problems).most_common()]


class Algebra(RankingTask):
    """Solve algebra word problems, having learned from their equations or from their answers alone."""

    decoder = staticmethod(derive)
    hamming = shares_data = True
    defaults: ClassVar[dict[str, Any]] = {"search_beam": 20}

    def reader(self) -> Problems:
        self.problems = Problems()
        return self.problems

    @property
    def wants_survey(self) -> bool:
        return True

    def survey(self, blocks: Iterable[Block]) -> None:
        problems = [
            {row[VALUE]: row[NAME] for row in rows_of(block, example) if int(row[KIND]) == DERIVATION}
            for block in blocks
            for example in range(len(block.examples))
        ]
        self.restore({"templates": choose_templates([readings for readings in problems if readings])})
        if not self.templates:
            raise DataError("nothing to learn from: no problem has lEquations that are linear in numbers of its text")

    def state(self) -> dict[str, Any]:
        return {"templates": [str(template) for template in self.templates]}

    def restore(self, state: dict[str, Any]) -> None:
        self.templates = [Template.read(text) for text in state["templates"]]

    def start(self, training: bool) -> None:
        self.problems.derives = training
        self.data = inventory = Inventory()
        for template in self.templates:
            inventory.add(template)

    def answer(self, outputs: list[int], label: Callable[[int], Any] = str) -> dict[str, list[Any]]:
        if not outputs:
            return {"equations": [], "solutions": []}
        template, numbers = self.templates[outputs[0]], np.array(outputs[1:], np.int64).view(np.float64).tolist()
        return {
            "equations": template.spelled([spell_number(value) for value in numbers[: template.slots]]),
            "solutions": [float(f"{value:.12g}") + 0.0 for value in numbers[template.slots :]],
        }

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        append_text(out, "".join(json.dumps(self.answer(outputs_of(batch, visit))) + "\n" for visit in batch.visits))

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        truth, predicted = answers_of(visit), self.answer(outputs_of(batch, visit))["solutions"]
        return " ".join(map("{:g}".format, sorted(truth))), " ".join(map("{:g}".format, sorted(predicted)))

    def metric(self) -> Metric:
        return Solved()


class Solved(Metric):
    """A problem is solved if each of its answers is among the solutions, in any order."""

    headline = "accuracy"

    def __init__(self) -> None:
        self.problems = self.solved = self.unanswered = 0

    def add(self, batch: Batch) -> None:
        for visit in batch.visits:
            if answers_of(visit):
                self.problems += 1
                self.solved += visit.loss == 0
                self.unanswered += visit.first_output == visit.stop_output

    def results(self) -> dict[str, Any]:
        accuracy = percent(self.solved, self.problems)
        return {"accuracy": accuracy, "problems": self.problems, "unanswered": self.unanswered}
