"""The one class that Python callers train and predict with."""

import inspect
import os
import pickle
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from l2s_cli.api import options as keywords
from l2s_cli.api import tables
from l2s_cli.api.data import Data, Example, File, Input, are_tags
from l2s_cli.api.errors import UnavailableError
from l2s_cli.api.running import ALL, OUTSIDE, EachBatch, Trial
from l2s_cli.api.state import State, saved_task
from l2s_cli.api.texts import are_spans, is_labelled_record
from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats.registry import by_extension
from l2s_cli.native import Byte, Vector
from l2s_cli.reductions.answers import Kind, Scores
from l2s_cli.runtime import model_file
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.files import open_source
from l2s_cli.runtime.jobs import train
from l2s_cli.runtime.options import CrossValidationOptions, DistributedOptions

if TYPE_CHECKING:
    from l2s_cli.formats.annotated import AnnotatedText

Labelling = Iterable[Any] | None
Weights = Iterable[float] | None
_LEARNERS = ("search_task", "oaa", "csoaa", "wap", "csoaa_ldf", "wap_ldf")


class Estimator:
    """A learner of any kind. Its keywords are the command's options: `Estimator(search_task="sequence", passes=5)`.

    Data is a file's name, a list of `Path`s, a list of lines, or examples or a matrix with their labels in `y`.
    """

    __signature__ = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in keywords.long_names()]
    )

    def __init__(self, **options: Any) -> None:
        self._state = State(options)
        if self._state.initial_path() is None:  # Otherwise the task, and so the names of its options, await the model.
            keywords.declared(options)

    # Options, as scikit-learn asks for them

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self._state.options)

    def set_params(self, **options: Any) -> Self:
        """They apply to the next `fit`; those of prediction, such as `search_beam`, also to the present model."""
        with (state := self._state).lock:
            saved = state.contents() if state.has_model else None
            if not keywords.are_common(state.options | options):
                keywords.declared(state.options | options, saved_task(saved or state.initial()))
            state.options = state.options | options
            state.adopt(saved, state.later | options)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.get_params().items())})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._state.has_model

    def __sklearn_tags__(self) -> Any:
        from l2s_cli.api import scikit

        return scikit.tags(self._learner())

    def _learner(self) -> str:
        """The option that chooses the learner, or "regression" if none does."""
        return next((name for name in _LEARNERS if self._state.option(name) is not None), "regression")

    def _input(self, X: Data, y: Labelling = None, weights: Weights = None, is_new: bool = False) -> Input:
        """A call's data. Unless it is for a new model, a table must have the columns that training's had."""
        is_flat = (learner := self._learner()) in ("oaa", "regression")
        if is_flat and not (learner == "regression" and (are_tags(y, X) or are_spans(y))):
            y = tables.one_label_each(y, learner == "oaa")
        given, columns = Input(X, y, weights, is_flat), self._state.columns
        if columns and given.is_matrix and given.columns and not is_new:
            columns.check(given.columns)
        if not (is_new or given.files) and self._state.is_treebanks():
            from l2s_cli.api.treebanks import choose_reading

            choose_reading(given)
        elif learner in ("regression", "search_task") and not given.files and len(given.values.head):
            self._choose_reading(given, is_new)
        return given

    def _choose_reading(self, given: Input, is_new: bool) -> None:
        """Strings are whole texts if they come with spans, or if the model was trained on texts."""
        first, y, has_model = given.values.head[0], given.values.labels, self._state.has_model and not is_new
        format = self._state.trained_format() if has_model else self._state.options.get("format")
        if has_model and format == "jsonl" and given.values.are_words():
            given.read_as("conll")
        elif format in (None, "conll", "jsonl"):
            has_spans = is_labelled_record(first) if y is None else are_spans(y)
            if (has_model and format == "jsonl") or (has_spans and not self._state.asks_for_objects()):
                given.read_as_texts()

    # Training

    def fit(self, X: Data, y: Labelling = None, sample_weight: Weights = None) -> Self:
        """Train afresh, as `l2s train` does. After Ctrl-C the estimator holds what had been learned."""
        state, given = self._state, self._input(X, y, sample_weight, is_new=True)
        are_features = given.columns or any(isinstance(first, Mapping) for first in given.values.head[:1])
        if y is None and are_features and not state.takes_objects(given):
            raise DataError("training on features requires y to be passed, but the target y is None")
        if given.values.has_tags or given.values.are_words():
            given.values.hold()  # The defaults depend on all of the data.
        trainer, dev = state.new_trainer(state.initial(), given), []
        if DistributedOptions(trainer.model.settings).wanted or CrossValidationOptions(trainer.model.settings).wanted:
            given.values.hold()
        if (data := state.options.get("dev")) is not None:
            held_out = Input(*data) if isinstance(data, tuple) else Input(data)
            if trainer.model.format.holds_texts and not held_out.files and len(held_out.values.head):
                self._choose_reading(held_out, is_new=True)
            held_out.values.hold()
            dev = held_out.sources(trainer.stage)
        try:
            state.replace(
                train(trainer.model, given.sources(trainer.stage), dev=dev, skips_shown=ALL).contents, given.columns
            )
        except KeyboardInterrupt as interrupt:
            if trainer.model.has_learned:
                state.replace(trainer.model.contents(), given.columns)
                interrupt.add_note("The estimator holds what was learned; partial_fit goes on from there.")
            raise
        return self

    def partial_fit(
        self, X: Data, y: Labelling = None, classes: Labelling = None, sample_weight: Weights = None
    ) -> Self:
        """One more pass, over all of this data. Where labels are names, new ones are learned, as are `classes`."""
        with (state := self._state).lock:
            given = self._input(X, y, sample_weight)
            trainer = state.continuing_trainer(given, () if classes is None else list(classes))
            try:
                train(trainer.model, given.sources(trainer.stage), once=True, skips_shown=ALL)
            finally:
                if trainer.model.has_learned:
                    state.keep(trainer, given)
        return self

    def learn_single(self, x: Example, y: Any = None) -> Any:
        """Learn from one example, and return what was predicted for it beforehand."""
        with self._state.lock:
            if self._state.trained_format() == "jsonl":
                answer = self.predict([x])[0]
                self.partial_fit([x], None if y is None else [y])
                return answer
            trainer = self._state.online_trainer(x)
            try:
                return trainer.answer_one(x, y, learns=True)
            except DataError:
                if not trainer.add_labels(x, y):
                    raise
            return trainer.answer_one(x, y, learns=True)

    def explore(self, x: Example) -> Trial:
        """Under `search_bandit`, choose a structure to show for an example, which needs no labels."""
        with self._state.lock:
            return Trial(self._state.online_trainer(x), x)

    def reinforce(self, trial: Trial, loss: float) -> Self:
        """Learn from the loss of a trial's answer, however much later that becomes known."""
        with self._state.lock:
            if trial.trainer is not self._state.trainer:
                raise OptionError("the trial was made by another model, or before fit or set_params; explore again")
            self._state.trainer_will_learn()
            trial.end(loss)
        return self

    # Prediction

    def predict(self, X: Data) -> Any:
        """For each example a number, a class, or under search the task's answer: for a tagger, a list of labels.

        They come in a list, or in an array if the data is a matrix. A whole text's answer is its spans.
        A treebank's model answers as in `annotate`.
        """
        if self._state.is_treebanks():
            from l2s_cli.api.treebanks import annotate

            with self._state.predicting(given := self._input(X)) as model:
                return annotate(model, given)
        with self._state.predicting(given := self._input(X)) as model:
            if model.model.format.holds_texts:
                return [text.spans for text in model.annotate(given)]
            predictions = model.collect(given, model.answers.predictions)
            if not given.is_matrix or model.answers.kind is Kind.STRUCTURE:
                return predictions
            return tables.label_array(predictions, model.classes())

    def predict_single(self, x: Example) -> Any:
        """The prediction for one example, with the least delay."""
        with (state := self._state).lock:
            if state.columns and hasattr(x, "shape"):
                state.columns.check(tables.Columns(x.shape[-1], None))
            if state.trainer and state.trainer.answers.kind is not Kind.STRUCTURE:  # It predicts as its copy would.
                return state.trainer.answer_one(x)
            model = state.predictors.get(()) or state.predictor()
            is_whole_job = model.model.format.holds_texts or state.is_treebanks()
            return self.predict([x])[0] if is_whole_job else model.answer_one(x)

    @overload
    def annotate(self, texts: str) -> "AnnotatedText": ...
    @overload
    def annotate(self, texts: os.PathLike[str] | Iterable[Any]) -> list["AnnotatedText"]: ...
    def annotate(self, texts: Data) -> Any:
        """Each text with its words, sentences, trees and spans. One string gives one; a `Path` names a file."""
        if isinstance(texts, str):
            return self.annotate([texts])[0]
        if self._state.is_treebanks():
            return self.predict(texts)
        given = Input(texts)
        if not given.files:
            given.read_as_texts()
        elif not any(map(by_extension, given.files)):
            given.read_as("text")
        with self._state.predicting(given) as model:
            return model.annotate(given)

    def predict_text(self, X: Data) -> str:
        """What `l2s predict` would print: for CoNLL-U, the input with the answers filled in."""
        out = Vector[int](Byte)
        with self._state.predicting(given := self._input(X)) as model:
            model.predict(given, EachBatch(lambda batch: model.answers.write(batch, out), even_if_empty=True))
        return out.tobytes().decode(errors="surrogateescape")

    def predict_scores(self, X: Data) -> list[Any]:
        """For each example the score of each class, as `-r` gives it; under search, a list of those by decision."""
        with self._state.predicting(given := self._input(X)) as model:
            scores = model.collect_scores(given, model.answers.scores)
        return [one[1] for one in scores] if model.answers.kind is Kind.VALUE else scores

    def predict_marginals(self, X: Data) -> list[Any]:
        """For each decision of each example, the probability of each label, given the decisions before it.

        A CRF gives its marginals, which are given the whole example.
        """
        with self._state.predicting(given := self._input(X)) as model:
            return model.collect_scores(given, model.answers.probabilities)

    def predict_marginals_single(self, x: Example) -> list[Scores]:
        return self.predict_marginals([x])[0]  # type: ignore[no-any-return]

    def predict_best(self, X: Data) -> list[list[tuple[Any, float]]]:
        """For each example, up to `search_kbest` answers with their scores, best first."""

        def after_markers(count: int, ranked: list[tuple[Any, float]]) -> list[tuple[Any, float]]:
            return [([OUTSIDE] * count + answer, score) for answer, score in ranked or [([], 0.0)]]

        with self._state.predicting(given := self._input(X)) as model:
            return model.collect(given, model.answers.ranking, after_markers)

    @property
    def predict_proba(self) -> Callable[[Data], NDArray[np.float64]]:
        """`predict_proba(X)` has a row for each example and a column for each of `classes_`, or for −1 and 1."""
        if self._learner() not in ("oaa", "regression") or self._state.option("loss_function") != "logistic":
            raise UnavailableError("probabilities need loss_function='logistic', alone or with oaa")

        def predict_proba(X: Data) -> NDArray[np.float64]:
            with self._state.lock:
                return self._by_class(self.predict_marginals(X))

        return predict_proba

    @property
    def decision_function(self) -> Callable[[Data], NDArray[np.float64]]:
        """`decision_function(X)` has a column of scores for each of `classes_`; for two classes, their difference."""
        if self._learner() != "oaa":
            raise UnavailableError("decision_function needs oaa; predict_scores serves every learner")

        def decision_function(X: Data) -> NDArray[np.float64]:
            with self._state.lock:
                scores = self._by_class(self.predict_scores(X))
            return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

        return decision_function

    def _by_class(self, rows: list[Scores]) -> NDArray[np.float64]:
        classes = self.classes_.tolist() or [-1, 1]
        return np.array([[row[label] for label in classes] for row in rows], float).reshape(-1, len(classes))

    def evaluate(self, X: Data, y: Labelling = None) -> dict[str, Any]:
        """What `l2s eval --json` would print."""
        with self._state.predicting(given := self._input(X, y)) as model:
            model.predict(given, evaluation := Evaluation.of(model.model))
            return evaluation.results()

    def score(self, X: Data, y: Labelling = None, sample_weight: Weights = None) -> float:
        """Higher for better: the task's main measure from 0 to 1, R² for regression, or else minus the loss."""
        with self._state.predicting(given := self._input(X, y, sample_weight)) as model:
            return model.score(given)

    def inspect(self, X: Data | None = None, top: int = 5) -> dict[str, Any]:
        """What `l2s inspect --json` would print. Given data, it has each label's `top` strongest features in that."""
        from l2s_cli.runtime.inspection import inspect_model

        with self._state.predicting(given := self._input([] if X is None else X)) as model:
            if len(model.model.stages) > 1:
                given.values.hold()  # Each stage reads it.
            sources = [] if X is None else given.sources(model.stage)
            encoding = self._state.option("encoding")
            return inspect_model(model.model, [open_source(source, encoding) for source in sources], top)

    @property
    def classes_(self) -> Any:
        """The labels. A classifier's are a sorted array, as scikit-learn expects."""
        with (state := self._state).lock:
            if state.is_treebanks():
                raise UnavailableError("a treebank's model has no one set of classes")
            model = state.trainer or state.predictor()
            classes = model.classes()
        return (
            classes if model.answers.kind is Kind.STRUCTURE else tables.label_array(tables.in_order(classes), classes)
        )

    @property
    def n_features_in_(self) -> int:
        """The number of columns, after training on a matrix."""
        if self._state.columns is None:
            raise AttributeError("n_features_in_ is known only after training on a matrix")
        return self._state.columns.width

    @property
    def curve_(self) -> list[dict[str, float]]:
        """For each pass, its training loss and what was measured on the holdout or on `dev`."""
        with self._state.lock:
            return list(self._state.contents()["stages"][-1]["curve"])

    @property
    def cross_validation_(self) -> dict[str, Any]:
        """After a fit with `folds` or `tune`: the best `score`, those of its `folds`, and all that was `tried`."""
        with self._state.lock:
            notes = self._state.contents()["stages"][-1]["notes"]
        if "cross_validation" not in notes:
            raise AttributeError("cross_validation_ is known only after training with folds or tune")
        return dict(notes["cross_validation"])

    # Keeping

    def save(self, path: File) -> None:
        """Write the file that `-f` would, which the command can load."""
        with self._state.lock:
            model_file.write(os.fspath(path), self._state.contents())

    @classmethod
    def load(cls, path: File, **options: Any) -> Self:
        """An estimator with a saved model and its options, ready to answer. Give a task of your own again."""
        loaded = cls()
        loaded._state.open(model_file.read(os.fspath(path)), options)
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        from l2s_cli.api.pickling import dumps

        with (state := self._state).lock:
            contents = state.contents() if state.has_model else None
            return {"options": dumps((state.options, state.later)), "contents": contents, "columns": state.columns}

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        options, later = pickle.loads(pickled["options"])
        self._state = State(options)
        self._state.adopt(pickled["contents"], later)
        self._state.columns = pickled["columns"]
