"""The best answers of the beam, in order."""

from typing import NamedTuple

from l2s_cli.features.batch import Batch
from l2s_cli.search.beam import Beam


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
