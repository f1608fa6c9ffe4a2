"""The answers of the learners that serve a task. The task says what its outputs mean, and how they are written."""

import functools
import operator
import weakref
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.text import append_text
from l2s_cli.formats.vw_layouts import write_decision_scores
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Byte, Float32, Struct, Vector
from l2s_cli.reductions.answers import NOT_LABELS, Answers, Kind, Label, Scores, by_decision
from l2s_cli.search.plain_answers import results_of
from l2s_cli.search.task import Task

if TYPE_CHECKING:
    from l2s_cli.search.extraction import Extraction

_SHOWN = 12
Ranking = Callable[[Batch], Sequence[Sequence[tuple[list[int], float]]]]  # Each visit's best outputs, with scores.


class Chance(Struct):
    """How likely a token's predicted label is. The probability of a span is made of these."""

    alone: Float32
    given_last: Float32  # Given the label before it.
    ending: Float32  # That, given this label, the next token does not continue its span.


def _opens_decision(batch: Batch) -> NDArray[np.bool_]:
    """Whether each of the batch's scores is the first of its decision."""
    visits = batch.visits.array()
    opens: NDArray[np.bool_] = np.diff(batch.scores.array()["decision"], prepend=-1) != 0
    opens[visits["first_score"][visits["first_score"] < visits["stop_score"]]] = True
    return opens


def _merged(batch: Batch, labels: NDArray[Any], merge: np.ufunc) -> Batch:
    """A copy of a batch's visits and scores, with one score for each label of a decision."""
    keys = np.cumsum(_opens_decision(batch)) << 32 | labels
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    scores, visits = batch.scores.array()[order], batch.visits.array().copy()
    merged = scores[starts]
    merged["action"], merged["value"] = labels[order][starts], merge.reduceat(scores["value"], starts)
    for end in ("first_score", "stop_score"):
        visits[end] = np.searchsorted(starts, visits[end])
    return Batch([]).set(visits=visits, scores=merged)


class Structures(Answers):
    kind = Kind.STRUCTURE
    labels: Labels
    merge: np.ufunc = np.maximum  # Gives a label's score from those of the actions that stand for it.

    def __init__(self, task: Task, best: Ranking | None = None) -> None:
        """It has a `best` under --search_kbest."""
        self.task, self.labels, self.best = task, task.labels, best
        self.calibration: tuple[float, ...] = ()  # The fields of a `Calibration`, once training has fitted one.
        self.wants_chances = task.format.holds_texts  # Prediction must keep what `chances` needs.
        self.kept_chances: weakref.WeakKeyDictionary[Batch, Vector[Chance]] = weakref.WeakKeyDictionary()
        if best and task.format.holds_texts:
            raise OptionError("--search_kbest needs columns of words; each span of a text has a confidence instead")

    @functools.cached_property
    def extraction(self) -> "Extraction":
        from l2s_cli.search.extraction import Extraction

        return Extraction(self)

    def chances(self, batch: Batch) -> NDArray[Any] | None:
        """A `Chance` for each of a batch's outputs, or None if they are not known, as in training."""
        return self.kept_chances[batch].array() if batch in self.kept_chances else None

    def _answer(self, batch: Batch, visit: Visit, outputs: list[int], label: Label) -> Any:
        if (build := self.task.build_answer) is None:
            return self.task.answer(outputs, label)
        return next(results_of(lambda sentence, _: build(sentence, outputs, label), batch, self.labels, [visit]))

    def prediction(self, batch: Batch, visit: Visit, label: Label) -> Any:
        return self._answer(batch, visit, batch.outputs.array()[visit.first_output : visit.stop_output].tolist(), label)

    def predictions(self, batch: Batch, label: Label) -> list[Any]:
        if build := self.task.build_answer:
            return list(results_of(lambda sentence, outputs: build(sentence, outputs, label), batch, self.labels))
        outputs, ranges = batch.outputs.array().tolist(), batch.visits.array()[["first_output", "stop_output"]].tolist()
        return [self.task.answer(outputs[first:stop], label) for first, stop in ranges]

    def scores(self, batch: Batch, label: Label) -> list[list[Scores]]:
        return by_decision(batch, self._keys(batch, label), batch.scores.array()["value"])

    def _keys(self, batch: Batch, label: Label) -> list[Any]:
        """What to call the action of each score: the label that it outputs, else its own name, else its number."""
        if (of_scores := self.task.labels_of_scores(batch)) is not None:
            return list(map(label, of_scores.tolist()))
        actions = batch.scores.array()["action"].tolist()
        if (labels := self.task.labels_of_actions()) is not None:
            names = list(map(label, labels))
        else:
            names = self.task.action_names.names() if self.task.action_names is not None else []
        return [names[action - 1] if 1 <= action <= len(names) else action for action in actions]

    def labels_of_actions(self) -> Sequence[int]:
        if (labels := self.task.labels_of_actions()) is None:
            raise OptionError(NOT_LABELS)
        return labels

    def predicted_labels(self, batch: Batch) -> NDArray[np.integer]:
        visits = batch.visits.array()
        examples = batch.blocks[0].examples.array()[visits["example_index"]]
        lengths = visits["stop_output"] - visits["first_output"]
        if ((lengths != examples["stop"] - examples["first"]) & (lengths > 0)).any():
            raise OptionError(NOT_LABELS)
        return batch.outputs.array()

    def metric(self) -> Metric | None:
        return self.extraction.metric() if self.task.format.holds_texts else self.task.metric()

    def ranking(self, batch: Batch, label: Label) -> list[list[tuple[Any, float]]]:
        if self.best is None:
            raise OptionError("predict_best needs search_kbest above 1; give it to set_params or load")
        return [
            [(self._answer(batch, visit, outputs, label), score) for outputs, score in best]
            for visit, best in zip(batch.visits, self.best(batch))
        ]

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        """Under --search_kbest, each answer stands under a comment with its rank and score."""
        if self.task.format.holds_texts:
            self.extraction.write(batch, out)
            return
        if self.best is None or not len(batch.visits):
            self.task.write(batch, out)
            return
        for place, (visit, best) in enumerate(zip(batch.visits, self.best(batch))):
            alone = Batch([(visit.block, visit.example_index, visit.example_index + 1)])
            alone.visits.array()[0] = batch.visits.array()[place]
            for rank, (outputs, score) in enumerate(best, 1):
                alone.outputs.assign(outputs)
                alone.visits[0].set(first_output=0, stop_output=len(outputs))
                append_text(out, f"# rank = {rank}, score = {score:.6g}\n")
                self.task.write(alone, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        if (labels := self.task.labels_of_scores(batch)) is None:
            self.task.write_raw(batch, out)
        else:
            write_decision_scores(_merged(batch, labels, self.merge), self.labels, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        if described := self.task.describe(batch, visit):
            return described
        names, example = dict(enumerate(self.labels.names(), 1)), visit.example()
        labels = visit.block.lines.array()["action"][example.first : example.stop]
        outputs = batch.outputs.array()[visit.first_output : visit.stop_output]
        truth, predicted = (
            " ".join(names.get(one, str(one)) if one >= 0 else "?" for one in some[:_SHOWN].tolist())
            for some in (labels, outputs)
        )
        return truth, predicted


class Marginals(Structures):
    """A CRF's answers. Its scores are the probabilities of each token's actions, given the whole example."""

    merge = np.add

    def scores(self, batch: Batch, label: Label) -> list[list[Scores]]:
        return by_decision(batch, self._keys(batch, label), batch.scores.array()["value"], operator.add)

    probabilities = scores

    def confidences(self, batch: Batch) -> list[list[float]]:
        scores, ranges = batch.scores.array(), batch.visits.array()[["first_score", "stop_score"]].tolist()
        return [scores["value"][first:stop][scores["taken"][first:stop]].tolist() for first, stop in ranges]


class Decisions(Structures):
    """The answers of search. Given the decisions before it, an action's probability is exp(k·s) / Σ exp(k·s′).

    s is its score, s′ runs over those on offer, and k is the `sharpness`.
    """

    def __init__(self, task: Task, sharpness: Callable[[], float], best: Ranking | None) -> None:
        super().__init__(task, best)
        self.sharpness = sharpness

    def _softmax(self, batch: Batch) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """The probability of each of the batch's scores, and where each decision's scores start."""
        scores, opens = batch.scores.array(), _opens_decision(batch)
        starts, decision = np.flatnonzero(opens), np.cumsum(opens) - 1
        values = scores["value"] * np.float64(self.sharpness())
        weights = np.exp(values - np.maximum.reduceat(values, starts)[decision])
        return weights / np.add.reduceat(weights, starts)[decision], starts

    def probabilities(self, batch: Batch, label: Label) -> list[list[Scores]]:
        return by_decision(batch, self._keys(batch, label), self._softmax(batch)[0], operator.add)

    def _taken(self, batch: Batch) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """The probability of the action that each decision took, and where its scores start."""
        probabilities, starts = self._softmax(batch)
        return np.add.reduceat(probabilities * batch.scores.array()["taken"], starts), starts

    def chances(self, batch: Batch) -> NDArray[Any] | None:
        if not len(batch.scores) or len(taken := self._taken(batch)[0]) != len(batch.outputs):
            return None
        chances = np.ones(len(taken), Vector[Chance](Chance).array().dtype)
        chances["alone"] = chances["given_last"] = taken
        return chances

    def confidences(self, batch: Batch) -> list[list[float]]:
        taken, starts = self._taken(batch)
        firsts, stops = (np.searchsorted(starts, batch.visits.array()[name]) for name in ("first_score", "stop_score"))
        return [taken[first:stop].tolist() for first, stop in zip(firsts.tolist(), stops.tolist())]
