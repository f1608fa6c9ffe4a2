"""The task: it collects the templates, keeps them in the model, and writes and scores the answers."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from l2s_cli.sdk import Block, DataError, ExampleMetric, Labels, Sentence, sentences
from l2s_cli.sdk.metrics import percent
from l2s_cli.tasks._ranking import RankingTask
from l2s_cli.tasks.algebra.decoder import derive
from l2s_cli.tasks.algebra.inventory import Inventory
from l2s_cli.tasks.algebra.problems import ANSWER, DERIVATION, Problems, rows_of
from l2s_cli.tasks.algebra.reference import misses_answers
from l2s_cli.tasks.algebra.templates import Template, spell_number


def choose_templates(problems: Sequence[dict[float, str]]) -> list[str]:
    """Few templates that cover every problem, commonest first. A problem maps its readings' keys to spellings.

    Each shares a vote among its readings, then settles on the one with most votes or, of equals, most slots.
    """
    votes: dict[float, float] = defaultdict(float)
    spellings: dict[float, Counter[str]] = defaultdict(Counter)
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
    exact_costs = True
    defaults: ClassVar[dict[str, Any]] = {"search_beam": 20}
    wants_survey = True

    def reader(self) -> Problems:
        self.problems = Problems(Labels(1))
        return self.problems

    def survey(self, blocks: Iterable[Block]) -> None:
        problems = [{key: text for text, key in rows_of(one, DERIVATION)} for one in sentences(blocks, self.labels)]
        self.restore({"templates": choose_templates([readings for readings in problems if readings])})
        if not self.templates:
            raise DataError("nothing to learn from: no problem has lEquations that are linear in numbers of its text")

    def state(self) -> dict[str, Any]:
        return {"templates": [str(template) for template in self.templates]}

    def restore(self, state: dict[str, Any]) -> None:
        self.templates = [Template.read(text) for text in state["templates"]]

    def start(self, training: bool) -> None:
        self.problems.derives, self.inventory = training, Inventory()
        for template in self.templates:
            self.inventory.add(template)

    def make_data(self) -> Inventory:
        return self.inventory

    def answer(self, outputs: list[int], label: Callable[[int], Any] = str) -> dict[str, list[Any]]:
        if not outputs:
            return {"equations": [], "solutions": []}
        template, numbers = self.templates[outputs[0]], np.array(outputs[1:], np.int64).view(np.float64).tolist()
        return {
            "equations": template.spelled([spell_number(value) for value in numbers[: template.slots]]),
            "solutions": [float(f"{value:.12g}") + 0.0 for value in numbers[template.slots :]],
        }

    def answer_text(self, sentence: Sentence, outputs: list[int]) -> str:
        return json.dumps(self.answer(outputs))

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        truth, predicted = [answer for _, answer in rows_of(sentence, ANSWER)], self.answer(outputs)["solutions"]
        return " ".join(map("{:g}".format, sorted(truth))), " ".join(map("{:g}".format, sorted(predicted)))

    def metric(self) -> "Solved":
        return Solved(self)


class Solved(ExampleMetric):
    """A problem is solved if each of its answers is among the solutions, in any order."""

    headline = "accuracy"

    def __init__(self, task: Algebra) -> None:
        super().__init__(task.labels)
        self.task = task
        self.problems = self.solved = self.unanswered = 0

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        if answers := [answer for _, answer in rows_of(sentence, ANSWER)]:
            self.problems += 1
            self.solved += not misses_answers(np.array(answers), np.array(self.task.answer(outputs)["solutions"]))
            self.unanswered += not outputs

    def results(self) -> dict[str, Any]:
        accuracy = percent(self.solved, self.problems)
        return {"accuracy": accuracy, "problems": self.problems, "unanswered": self.unanswered}
