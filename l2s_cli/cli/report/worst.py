"""The examples with the highest loss, kept as the batches go by."""

import heapq
from typing import NamedTuple

import numpy as np

from l2s_cli.features.batch import Batch
from l2s_cli.metrics.sketch import Sketch
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.callbacks import Callback
from l2s_cli.runtime.evaluation import Evaluation

SHOWN = 30
_MOST_TEXT = 3000


class Mistake(NamedTuple):
    loss: float
    earliness: int  # Breaks ties.
    place: str
    sketch: Sketch | None
    text: str = ""  # With no sketch: the input, and what `predict` writes for it.
    prediction: str = ""


def _cut(text: str) -> str:
    start = text[:_MOST_TEXT].strip("\n")
    return f"{start} …" if len(text) > _MOST_TEXT else start


class Worst(Callback):
    """It must come after the evaluation among a job's callbacks."""

    needs_text = True

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self._heap: list[Mistake] = []
        self._seen = 0

    def after_batch(self, batch: Batch) -> None:
        visits = batch.visits.array()
        losses = visits["loss"] * visits["labelled"]
        for at in np.argsort(-losses, kind="stable")[:SHOWN].tolist():
            if losses[at] <= (self._heap[0].loss if len(self._heap) == SHOWN else 0):
                break
            keep = heapq.heapreplace if len(self._heap) == SHOWN else heapq.heappush
            keep(self._heap, self._describe(batch, at))
        self._seen += len(visits)

    def mistakes(self) -> list[Mistake]:
        return sorted(self._heap, reverse=True)

    def _describe(self, batch: Batch, at: int) -> Mistake:
        visit, metric = batch.visits[at], self.evaluation.metric
        block, example = visit.block, visit.example()
        place = f"{block.source}:{visit.first_line().number} · example {self._seen + at + 1}"
        mistake = Mistake(visit.loss, -self._seen - at, place, metric.sketch(batch, visit) if metric else None)
        if mistake.sketch:
            return mistake
        alone, out = Batch([]), Vector[int](Byte)
        alone.set(visits=batch.visits.array()[at : at + 1], outputs=batch.outputs.array(), scores=batch.scores.array())
        self.evaluation.model.answers.write(alone, out)
        prediction = out.array().tobytes().decode(errors="backslashreplace")
        return mistake._replace(
            text=_cut(block.text_of(example.text_start, example.text_stop)), prediction=_cut(prediction)
        )
