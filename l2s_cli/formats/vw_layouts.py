"""Predictions (`-p`) and raw scores (`-r`), laid out as VW lays them out."""

import numpy as np

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.cursor import COLON, COMMA, NEWLINE, SPACE
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import end_with_tag, put_fixed, put_integer, put_significant
from l2s_cli.native import Byte, Float32, Vector, entry, kernel


def values_of(batch: Batch) -> Vector[Float32]:
    """A copy of the values of a batch's scores."""
    values = Vector[float](Float32)
    values.assign(np.ascontiguousarray(batch.scores.array()["value"]))
    return values


@entry
def write_values(batch: Batch, raw: bool, out: Vector[Byte]) -> None:
    for visit in batch.visits:
        put_fixed(out, visit.score if raw else visit.prediction)
        end_with_tag(out, visit.block, visit.first_line())


@entry
def write_classes(batch: Batch, labels: Labels, out: Vector[Byte]) -> None:
    for visit in batch.visits:
        labels.put(out, int(visit.prediction), visit.first_line().zero_based)
        end_with_tag(out, visit.block, visit.first_line())


@kernel
def _put_score(batch: Batch, visit: Visit, at: int, value: float, labels: Labels, out: Vector[Byte]) -> None:
    labels.put(out, batch.scores[at].action, visit.first_line().zero_based)
    out.push(COLON)
    put_significant(out, value)


@entry
def write_class_scores(batch: Batch, values: Vector[Float32], labels: Labels, indent: bool, out: Vector[Byte]) -> None:
    """`class:value …`, a line for each example. There is a value for each of the batch's scores."""
    for visit in batch.visits:
        for at in range(visit.first_score, visit.stop_score):
            if indent or at > visit.first_score:
                out.push(SPACE)
            _put_score(batch, visit, at, values[at], labels, out)
        end_with_tag(out, visit.block, visit.first_line())


@entry
def write_candidates(batch: Batch, raw: bool, out: Vector[Byte]) -> None:
    """A line for each candidate: its id if chosen, else 0, and a blank line; or, if raw, `id:score`."""
    for visit in batch.visits:
        block, lines = visit.block, visit.example()
        first = lines.first + visit.first_line().shared
        if raw and first > lines.first:
            put_integer(out, 0)
            out.push(COLON)
            put_integer(out, 0)
            end_with_tag(out, block, visit.first_line())
        for place in range(lines.stop - first):
            score = batch.scores[visit.first_score + place]
            put_integer(out, score.action if raw or place == visit.score else 0)
            if raw:
                out.push(COLON)
                put_significant(out, score.value)
            end_with_tag(out, block, block.lines[first + place])
        if not raw:
            out.push(NEWLINE)


@entry
def write_candidate_values(batch: Batch, values: Vector[Float32], out: Vector[Byte]) -> None:
    """A line for each candidate, and a blank line. There is a value for each of the batch's scores."""
    for visit in batch.visits:
        for at in range(visit.first_score, visit.stop_score):
            put_fixed(out, values[at])
            end_with_tag(out, visit.block, visit.block.lines[visit.example().stop - (visit.stop_score - at)])
        out.push(NEWLINE)


@entry
def _write_in_order(batch: Batch, order: Vector[int], out: Vector[Byte]) -> None:
    for visit in batch.visits:
        for at in range(visit.first_score, visit.stop_score):
            if at > visit.first_score:
                out.push(COMMA)
            put_integer(out, batch.scores[order[at]].action)
            out.push(COLON)
            put_fixed(out, batch.scores[order[at]].value)
        end_with_tag(out, visit.block, visit.first_line())
        out.push(NEWLINE)


def write_rankings(batch: Batch, out: Vector[Byte]) -> None:
    """`id:score,…` from the lowest score up, and a blank line."""
    visits, order = batch.visits.array(), Vector[int](int)
    owners = np.repeat(np.arange(len(visits)), visits["stop_score"] - visits["first_score"])
    order.assign(np.lexsort((batch.scores.array()["value"], owners)))
    _write_in_order(batch, order, out)


@entry
def write_sequences(batch: Batch, labels: Labels, out: Vector[Byte]) -> None:
    """A line for each example: a space after every output, then the first token's tag."""
    for visit in batch.visits:
        zero_based = visit.block.lines[visit.example().stop - 1].zero_based
        for at in range(visit.first_output, visit.stop_output):
            labels.put(out, batch.outputs[at], zero_based)
            out.push(SPACE)
        end_with_tag(out, visit.block, visit.first_line())


@entry
def write_decision_scores(batch: Batch, labels: Labels, out: Vector[Byte]) -> None:
    """`action:score …`, a line for each decision, and a blank line after each example."""
    for visit in batch.visits:
        for at in range(visit.first_score, visit.stop_score):
            _put_score(batch, visit, at, batch.scores[at].value, labels, out)
            last = at + 1 == visit.stop_score or batch.scores[at + 1].decision != batch.scores[at].decision
            out.push(NEWLINE if last else SPACE)
        out.push(NEWLINE)
