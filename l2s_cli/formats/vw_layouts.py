"""Predictions (`-p`) and raw scores (`-r`), laid out as VW lays them out."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.cursor import COLON, NEWLINE, SPACE
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import end_with_tag, put_fixed, put_integer, put_significant
from l2s_cli.native import Byte, Vector, entry, kernel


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
def _put_score(batch: Batch, visit: Visit, at: int, labels: Labels, out: Vector[Byte]) -> None:
    labels.put(out, batch.scores[at].action, visit.first_line().zero_based)
    out.push(COLON)
    put_significant(out, batch.scores[at].value)


@entry
def write_class_scores(batch: Batch, labels: Labels, indent: bool, out: Vector[Byte]) -> None:
    """`class:score …`, a line for each example."""
    for visit in batch.visits:
        for at in range(visit.first_score, visit.stop_score):
            if indent or at > visit.first_score:
                out.push(SPACE)
            _put_score(batch, visit, at, labels, out)
        end_with_tag(out, visit.block, visit.first_line())


@entry
def write_candidates(batch: Batch, raw: bool, out: Vector[Byte]) -> None:
    """A line for each candidate: its id if chosen, else 0, and a blank line; or, if raw, `id:score`."""
    for visit in batch.visits:
        block, lines = visit.block, visit.lines()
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
def write_sequences(batch: Batch, labels: Labels, out: Vector[Byte]) -> None:
    """A line for each example: a space after every output, then the first token's tag."""
    for visit in batch.visits:
        zero_based = visit.block.lines[visit.lines().stop - 1].zero_based
        for at in range(visit.first_output, visit.stop_output):
            labels.put(out, batch.outputs[at], zero_based)
            out.push(SPACE)
        end_with_tag(out, visit.block, visit.first_line())


@entry
def write_decision_scores(batch: Batch, labels: Labels, out: Vector[Byte]) -> None:
    """`action:score …`, a line for each decision, and a blank line after each example."""
    for visit in batch.visits:
        for at in range(visit.first_score, visit.stop_score):
            _put_score(batch, visit, at, labels, out)
            last = at + 1 == visit.stop_score or batch.scores[at + 1].decision != batch.scores[at].decision
            out.push(NEWLINE if last else SPACE)
        out.push(NEWLINE)
