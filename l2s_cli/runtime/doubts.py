"""The labels most likely to be mistakes: those that a model which has not seen them contradicts most surely."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.printing import printable
from l2s_cli.metrics.sketch import words_of
from l2s_cli.reductions.answers import Answers

_MOST_LISTED = 200
_CONTEXT = 5  # Words on each side.


class Doubt(NamedTuple):
    """A run of words whose labels all differ from the predicted ones."""

    confidence: float  # The mean of the predicted labels' probabilities.
    line: str


def doubts_in(batch: Batch, answers: Answers) -> list[Doubt]:
    """Those in a tagger's batch that has kept its scores."""
    assert answers.labels is not None
    names, found = ["_", *answers.labels.names()], []
    for visit, confidences in zip(batch.visits, answers.confidences(batch)):
        if visit.labelled and visit.loss:
            predicted = batch.outputs.array()[visit.first_output : visit.stop_output].tolist()
            found += _doubts_of(visit, predicted, confidences, names)
    return sorted(found, reverse=True)[:_MOST_LISTED]


def _doubts_of(visit: Visit, predicted: list[int], confidences: list[float], names: list[str]) -> list[Doubt]:
    lines, words, found = visit.block.lines.array()[visit.example().first : visit.example().stop], words_of(visit), []
    differs = (lines["action"] > 0) & (lines["action"] != predicted)
    for first, stop in np.flatnonzero(np.diff(differs, prepend=False, append=False)).reshape(-1, 2).tolist():
        confidence = float(np.mean(confidences[first:stop]))
        given, answer = (" ".join(names[one] for one in side[first:stop]) for side in (lines["action"], predicted))
        shown = [*words[max(first - _CONTEXT, 0) : first], "[", *words[first:stop], "]", *words[stop : stop + _CONTEXT]]
        line = f"{visit.block.source}:{lines['number'][first]}: labelled {given}, predicted {answer} ({confidence:.2f})"
        found.append(Doubt(confidence, printable(f"{line}: {' '.join(shown)}" if any(words) else line)))
    return found


def as_list(doubts: Iterable[Doubt]) -> bytes:
    """A line for each of the surest, which starts with its place, as an editor can follow."""
    lines = (f"{doubt.line}\n" for doubt in sorted(doubts, reverse=True)[:_MOST_LISTED])
    return "".join(lines).encode(errors="backslashreplace")
