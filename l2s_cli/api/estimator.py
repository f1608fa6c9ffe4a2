"""The one class that Python callers train and predict with."""

import os
import pickle
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from l2s_cli.api import scoring
from l2s_cli.api.answers import Scores, softmax
from l2s_cli.api.bandit import Trial
from l2s_cli.api.inputs import Data, Example, File, Input
from l2s_cli.api.labels import Spellings
from l2s_cli.api.session import Session
from l2s_cli.api.settings import for_model
from l2s_cli.errors import L2sError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.native import Byte, Vector
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.runtime import model_file
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.jobs import train
from l2s_cli.runtime.model import Contents
from l2s_cli.runtime.options import PassOptions
from l2s_cli.search.task_learner import TaskLearner

_LABELS = "python_labels"
_OF_PASSES = {option.name for option in PassOptions.declared()} - {"threads"}
_NOT_REGRESSION = ("oaa", "csoaa", "wap", "csoaa_ldf", "wap_ldf", "search_task")
_NO_DATA = Input([])
Labelling = Iterable[Any] | None


class NotFittedError(L2sError, ValueError, AttributeError):
    """The estimator has no model yet."""


def _suffixes(given: Input) -> tuple[str, ...]:
    """All that a format's choice can depend on."""
    return tuple(sorted({"".join(PurePath(path).suffixes[-2:]) for path in given.paths}))


class Estimator:
    """A learner of any kind. Its keywords are the command's options: `Estimator(search_task="sequence", passes=5)`.

    Data is a file's name, a list of `Path`s, a list of lines, or a list of examples with their labels in `y`.
    """

    def __init__(self, **options: Any) -> None:
        self._options = options
        self._forget()
        if options.get("initial_regressor") is None:  # Otherwise the task, and so the names, await the model.
            for_model(options, None)

    def _forget(self) -> None:
        # The model is `_saved`, unless `_trainer` has gone on from there; then it is made again on demand.
        self._saved: Contents | None = None
        self._trainer: Session | None = None
        self._trainer_suffixes: tuple[str, ...] = ()
        self._predictors: dict[tuple[str, ...], Session] = {}
        self._later: dict[str, Any] = {}  # The options given since the model was trained, which prediction obeys.

    # Options, as scikit-learn asks for them

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self._options)

    def set_params(self, **options: Any) -> Self:
        """They apply to the next `fit`; those of prediction, such as `search_beam`, also to the present model."""
        for_model(self._options | options, self._contents() if self.__sklearn_is_fitted__() else self._initial())
        self._options, self._later = self._options | options, self._later | options
        self._trainer, self._predictors = None, {}
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._options.items())})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._saved is not None or self._trainer is not None

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this. Its splitters stratify a classifier's labels, which sequences cannot be."""
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        options = (self._saved["stages"][-1]["options"] if self._saved else {}) | self._options
        learners = [name for name in _NOT_REGRESSION if options.get(name) is not None]
        kind = "classifier" if learners == ["oaa"] else None if learners else "regressor"
        return Tags(
            estimator_type=kind,
            target_tags=TargetTags(required=False),
            classifier_tags=ClassifierTags() if kind == "classifier" else None,
            regressor_tags=RegressorTags() if kind == "regressor" else None,
            input_tags=InputTags(dict=True, string=True),
        )

    # Sessions

    def _initial(self) -> Contents | None:
        path = self._options.get("initial_regressor")
        return None if path is None else model_file.read(os.fspath(path))

    def _contents(self) -> Contents:
        if self._saved is None and self._trainer:
            with self._trainer.lock:
                self._saved = self._labelled(self._trainer.model.contents(), self._trainer)
        if self._saved is None:
            raise NotFittedError("there is no model yet; call fit, or Estimator.load")
        return self._saved

    @staticmethod
    def _labelled(contents: Contents, session: Session) -> Contents:
        originals = session.spellings.state(session.model.format.labels)
        *earlier, last = contents["stages"]
        return {"stages": [*earlier, last | {"notes": last["notes"] | {_LABELS: originals}}]} if originals else contents

    def _adopt(self, contents: Contents) -> None:
        self._forget()
        self._saved = contents

    def _session(self, options: dict[str, Any], saved: Contents | None, paths: tuple[str, ...]) -> Session:
        spellings = Spellings(saved["stages"][-1]["notes"].get(_LABELS) if saved else None)
        session = Session(for_model(options, saved), saved, paths, spellings)
        session.encoding = self._options.get("encoding")
        return session

    def _predictor(self, given: Input | None = None) -> Session:
        suffixes = _suffixes(given) if given else ()
        if suffixes not in self._predictors:
            options = {name: value for name, value in self._later.items() if name not in _OF_PASSES}
            options |= {name: self._options.get(name) for name in ("search_task", "threads", "skip_bad_lines")}
            session = self._session(options, self._contents(), given.paths if given else ())
            session.model.start(training=False)
            _ = session.answers  # Made now, or the `y` of a later `score` could respell the classes.
            self._predictors[suffixes] = session
        return self._predictors[suffixes]

    def _begin(self, saved: Contents | None, given: Input, classes: Labelling = None) -> Session:
        session = self._session(self._options | {"threads": None}, saved, given.paths)
        if session.model.last.needs_data_to_start and given is _NO_DATA:
            raise OptionError("the classes are not known yet; give their number or named_labels, or call fit first")
        session.name_classes(() if classes is None else classes)
        return session

    def _continuing(self, given: Input, classes: Labelling = None) -> Session:
        """The session that `partial_fit` and its kin keep from one call to the next."""
        if self._trainer and self._trainer_suffixes == _suffixes(given):
            return self._learning(self._trainer)
        saved = self._contents() if self.__sklearn_is_fitted__() else self._initial()
        return self._begin(saved, given, classes)

    def _learning(self, trainer: Session) -> Session:
        self._saved, self._predictors = None, {}
        return trainer

    def _online(self) -> Session:
        if self._trainer and not self._trainer_suffixes:
            return self._learning(self._trainer)
        session = self._continuing(_NO_DATA)
        Job(session.model, [], True).start([])
        self._trainer, self._trainer_suffixes = session, ()
        return self._learning(session)

    # Training

    def fit(self, X: Data, y: Labelling = None, sample_weight: Iterable[float] | None = None) -> Self:
        """Train afresh, as `l2s train` does. After Ctrl-C the estimator holds what had been learned."""
        session = self._begin(self._initial(), given := Input(X, y, sample_weight))
        sources, dev = given.sources(session.writer, session.encoding), []
        if (named := self._options.get("dev")) is not None:
            dev = (Input(*named) if isinstance(named, tuple) else Input(named)).sources(
                session.writer, session.encoding
            )
        try:
            job = train(session.model, sources, dev=dev)
        except KeyboardInterrupt as interrupt:
            if session.model.has_learned:
                self._adopt(self._labelled(session.model.contents(), session))
                interrupt.add_note("The estimator holds what was learned; partial_fit goes on from there.")
            raise
        self._adopt(self._labelled(job.contents, session))
        return self

    def partial_fit(
        self, X: Data, y: Labelling = None, classes: Labelling = None, sample_weight: Iterable[float] | None = None
    ) -> Self:
        """One more pass, over all of this data. The first call fixes the classes: its own, and those in `classes`."""
        session = self._continuing(given := Input(X, y, sample_weight), classes)
        with session.lock:
            try:
                train(session.model, given.sources(session.writer, session.encoding), once=True)
            finally:
                if session.model.last.has_started:
                    self._trainer, self._trainer_suffixes = self._learning(session), _suffixes(given)
        return self

    def learn_single(self, x: Example, y: Any = None) -> Any:
        """Learn from one example, and return what was predicted for it beforehand."""
        return self._online().answer_one(x, y, learns=True)

    def explore(self, x: Example) -> Trial:
        """Under `search_bandit`, choose a structure to show for an example, which needs no labels."""
        return Trial(self._online(), x)

    def reinforce(self, trial: Trial, loss: float) -> Self:
        """Learn from the loss of a trial's answer, however much later that becomes known."""
        if trial.session is not self._trainer:
            raise OptionError("the trial was made by another model, or before fit or set_params; explore again")
        self._learning(trial.session)
        trial.end(loss)
        return self

    # Prediction

    def predict(self, X: Data) -> list[Any]:
        """For each example a number, a class, or under search the task's answer: for a tagger, a list of labels."""
        session = self._predictor(given := Input(X))
        return session.collect(given, session.answers.of_all)

    def predict_single(self, x: Example) -> Any:
        """The prediction for one example, with the least delay."""
        if self._trainer and isinstance(self._trainer.learner, FlatLearner):  # It predicts as its copy would.
            return self._trainer.answer_one(x)
        return (self._predictors.get(()) or self._predictor()).answer_one(x)

    def predict_text(self, X: Data) -> str:
        """What `l2s predict` would print: for CoNLL-U, the input with the answers filled in."""
        session, out = self._predictor(given := Input(X)), Vector[int](Byte)
        session.observe(given, lambda batch: session.model.answers.write(batch, out))
        return out.array().tobytes().decode(errors="surrogateescape")

    def predict_scores(self, X: Data) -> list[list[Scores]]:
        """For each decision of each example, the score of each action, as `-r` gives it."""
        return self._scores(self._predictor(given := Input(X)), given)

    def _scores(self, session: Session, given: Input) -> list[list[Scores]]:
        if not isinstance(session.learner, TaskLearner):
            raise OptionError("predict_scores needs a search_task")
        scores = session.answers.scores
        return session.collect(given, lambda batch: [scores(batch, visit) for visit in batch.visits], True)

    def predict_marginals(self, X: Data) -> list[list[Scores]]:
        """For each decision of each example, the softmax of its actions' scores, given the decisions before it.

        A CRF gives its marginals, which are given the whole example.
        """
        session = self._predictor(given := Input(X))
        if session.model.last.saved_options.get("structured") == "crf":
            return self._scores(session, given)
        scores, sharpness = (
            session.answers.scores,
            session.search("predict_marginals").classifiers.current[0].sharpness(),
        )

        def read(batch: Batch) -> list[list[Scores]]:
            return [[softmax(one, sharpness) for one in scores(batch, visit)] for visit in batch.visits]

        return session.collect(given, read, keeps_scores=True)

    def predict_best(self, X: Data) -> list[list[tuple[Any, float]]]:
        """For each example, up to `search_kbest` answers with their scores, best first."""
        session = self._predictor(given := Input(X))
        learner, answer = session.search("predict_best"), session.answers.structure
        if learner.kbest < 2:
            raise OptionError("predict_best needs search_kbest above 1; give it to set_params or load")
        return session.collect(
            given, lambda batch: [[(answer(one), score) for one, score in ranked] for ranked in learner.ranking(batch)]
        )

    def predict_marginals_single(self, x: Example) -> list[Scores]:
        return self.predict_marginals([[x] if isinstance(x, str) else x])[0]

    def predict_proba(self, X: Data) -> NDArray[np.float64]:
        """A row for each example and a column for each of `classes_`, from a model with logistic loss."""
        return scoring.probabilities(self._predictor(given := Input(X)), given)

    def evaluate(self, X: Data, y: Labelling = None) -> dict[str, Any]:
        """What `l2s eval --json` would print."""
        session = self._predictor(given := Input(X, y))
        evaluation = Evaluation(session.model)
        session.observe(given, evaluation.after_batch, scored=True)
        return evaluation.results()

    def score(self, X: Data, y: Labelling = None) -> float:
        """Higher for better: the task's main measure from 0 to 1, R² for regression, or else minus the loss."""
        return scoring.score(self._predictor(given := Input(X, y)), given)

    @property
    def classes_(self) -> Any:
        """The labels. A classifier's are a sorted array, as scikit-learn expects."""
        session = self._predictor()
        classes = session.answers.classes
        return classes if isinstance(session.learner, TaskLearner) else scoring.in_order(classes)

    @property
    def curve_(self) -> list[dict[str, float]]:
        """For each pass, its training loss and what was measured on the holdout or on `dev`."""
        return list(self._contents()["stages"][-1]["curve"])

    # Keeping

    def save(self, path: File) -> None:
        """Write the file that `-f` would, which the command can load."""
        model_file.write(os.fspath(path), self._contents())

    @classmethod
    def load(cls, path: File, **options: Any) -> Self:
        """As `-i`: `fit` too then starts from the file. A task of your own is given again as `search_task`."""
        loaded = cls(initial_regressor=path, **options)
        loaded._adopt(model_file.read(os.fspath(path)))
        loaded._later = options
        try:
            Job(loaded._predictor().model, [], False)
        except OptionError:  # They may be meant for further training.
            loaded._later = {}
            loaded._predictors.clear()
            Job(loaded._begin(loaded._saved, _NO_DATA).model, [], True).start([])
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        from l2s_cli.api.pickling import dumps

        contents = self._contents() if self.__sklearn_is_fitted__() else None
        return {"options": dumps((self._options, self._later)), "contents": contents}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._forget()
        self._saved = state["contents"]
        self._options, self._later = pickle.loads(state["options"])
