"""Ways to say how well a program did, so that no time is reported without its quality."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scripts.bench.inputs import Inputs


@dataclass(frozen=True)
class Outcome:
    folder: Path  # where the commands ran; the files `stdout` and `stderr` are the last command's
    inputs: Inputs


@dataclass(frozen=True)
class Score:
    measure: str
    value: float


Scorer = Callable[[Outcome], Score]


def average_loss(outcome: Outcome) -> Score:
    """The loss in the summary that l2s and Vowpal Wabbit both print."""
    found = re.search(rb"^average loss = (\S+)", (outcome.folder / "stderr").read_bytes(), re.MULTILINE)
    if not found:
        raise ValueError("the run printed no average loss")
    return Score("loss", float(found[1]))


def evaluated(measure: str) -> Scorer:
    """A measure from `l2s eval --json`, where that was the last command."""
    return lambda outcome: Score(measure, json.loads((outcome.folder / "stdout").read_bytes())[measure])


def accuracy(gold: str, predictions: str = "predictions") -> Scorer:
    """The percentage of labels in a file of predictions that match those of the input `gold`."""

    def score(outcome: Outcome) -> Score:
        with outcome.inputs.path(gold).open("rb") as file:
            expected = [line.split(maxsplit=1)[0] for line in file if line.strip()]
        predicted = (outcome.folder / predictions).read_bytes().split()
        if len(predicted) != len(expected):
            raise ValueError(f"{len(predicted)} predictions for the {len(expected)} labels of {gold}")
        return Score("accuracy", 100 * sum(map(bytes.__eq__, predicted, expected)) / len(expected))

    return score
