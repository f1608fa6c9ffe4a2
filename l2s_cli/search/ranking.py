"""How sure a prediction is: the runners-up of the beam, and a confidence for each decision."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from l2s_cli.features.batch import Batch
from l2s_cli.native import Byte, Vector
from l2s_cli.search.beam import Beam
from l2s_cli.search.text import append_text


class Ranked(NamedTuple):
    outputs: list[int]
    score: float


def ranking(beam: Beam, batch: Batch, count: int) -> list[list[Ranked]]:
    """For each visit, the best answers that differ, best first."""
    found: list[dict[tuple[int, ...], float]] = [{} for _ in range(len(batch.visits))]
    outputs = batch.outputs.array().tolist()
    for place, first, stop, score in reversed(beam.answers.array().tolist()):
        found[place].setdefault(tuple(outputs[first:stop]), score)
    return [[Ranked(list(answer), score) for answer, score in answers.items()][:count] for answers in found]


def write_ranking(
    batch: Batch, ranked: list[list[Ranked]], write: Callable[[Batch, Vector[Byte]], None], out: Vector[Byte]
) -> None:
    """Each answer as `write` gives it, under a comment with its rank and score."""
    for place, (visit, answers) in enumerate(zip(batch.visits, ranked)):
        alone = Batch([(visit.block, visit.example, visit.example + 1)])
        alone.visits.array()[0] = batch.visits.array()[place]
        for rank, answer in enumerate(answers, 1):
            alone.outputs.assign(answer.outputs)
            alone.visits[0].set(first_output=0, stop_output=len(answer.outputs))
            append_text(out, f"# rank = {rank}, score = {answer.score:.6g}\n")
            write(alone, out)


def confidences(batch: Batch, sharpness: float) -> list[list[float]]:
    """For each visit of a batch that kept scores, and each of its decisions, exp(s·k) / Σ exp(s′·k).

    s is the score of the action taken, s′ runs over those on offer, and k is the sharpness.
    """
    scores, visits = batch.scores.array(), batch.visits.array()
    if not len(scores):
        return [[] for _ in visits]
    opens = np.diff(scores["decision"], prepend=-1) != 0
    opens[visits["first_score"][visits["first_score"] < visits["stop_score"]]] = True
    starts, values = np.flatnonzero(opens), scores["value"] * np.float64(sharpness)
    weights = np.exp(values - np.maximum.reduceat(values, starts)[np.cumsum(opens) - 1])
    shares = (np.add.reduceat(weights * scores["taken"], starts) / np.add.reduceat(weights, starts)).tolist()
    firsts, stops = (np.searchsorted(starts, visits[name]).tolist() for name in ("first_score", "stop_score"))
    return [shares[first:stop] for first, stop in zip(firsts, stops)]
