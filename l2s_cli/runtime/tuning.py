"""`--folds` and `--tune`: score settings by cross-validation, on all cores or on a cluster, and take the best."""

import contextlib
import functools
import statistics
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, NamedTuple

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.options import declared_in
from l2s_cli.runtime.atomic import write_atomically
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.candidates import Candidates, Setting
from l2s_cli.runtime.dataset import can_be_read_again
from l2s_cli.runtime.defaults import as_command_line
from l2s_cli.runtime.doubts import Doubt, as_list, doubts_in
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.files import STDOUT
from l2s_cli.runtime.folds import Folds
from l2s_cli.runtime.options import CrossValidationOptions, DistributedOptions
from l2s_cli.runtime.results import shown
from l2s_cli.runtime.runner import Runner
from l2s_cli.sdk.tagger import Tagger
from l2s_cli.search.answers import Structures
from l2s_cli.system import cores

_USUAL_FOLDS = 5
_OF_PASSES = {"passes", "holdout_off", "holdout_period", "early_terminate", "keep_order"}
_OF_CLUSTER = {option.name for option in DistributedOptions.declared()}


class _Trial(NamedTuple):
    """One setting's training and scoring, on one fold."""

    options: dict[str, Any]
    fold: int
    lists_doubts: bool


class _Outcome(NamedTuple):
    measure: str  # The name of the task's main one, or "loss".
    score: float
    doubts: list[Doubt]


class _Scored(NamedTuple):
    setting: Setting
    outcomes: list[_Outcome]  # By fold.

    def mean(self) -> float:
        return statistics.fmean(outcome.score for outcome in self.outcomes)

    def merit(self) -> float:
        return -self.mean() if self.outcomes[0].measure == "loss" else self.mean()

    def summary(self) -> str:
        measure, spread = self.outcomes[0].measure, statistics.stdev(outcome.score for outcome in self.outcomes)
        return f"{measure} {shown(measure, self.mean())} ± {shown(measure, spread)}"


class _Cancellation(Callback):
    """Ends the trials that are under way, once their results are no longer wanted."""

    def __init__(self) -> None:
        self.is_due = threading.Event()

    def after_batch(self, batch: Batch) -> None:
        if self.is_due.is_set():
            raise CancelledError


def _run(trial: _Trial, folds: Folds, *callbacks: Callback) -> _Outcome:
    model, data = folds.held_out(trial.fold, trial.options, callbacks)
    evaluation, doubts = Evaluation(model), []

    def after_batch(batch: Batch) -> None:
        evaluation.after_batch(batch)
        if trial.lists_doubts:
            doubts.extend(doubts_in(batch, model.answers))

    Runner(model.last, after_batch, lambda error: None, scored=True, keeps_scores=trial.lists_doubts).predict(data)
    results = evaluation.results(f"fold {trial.fold + 1}")
    measure = next(name for name in (evaluation.headline, "loss") if name in results)
    return _Outcome(measure, float(results[measure]), doubts)


@contextlib.contextmanager
def _running(job: Job, folds: Folds) -> Iterator[Callable[[list[_Trial]], Iterator[_Outcome]]]:
    """A way to run trials side by side, which gives their outcomes in order."""
    if (cluster := DistributedOptions(job.settings)).wanted:
        from l2s_cli.runtime.distributed.cluster import Workers, connected

        with connected(cluster.scheduler, cluster.workers) as client:
            Workers(client).running()
            data = client.submit(lambda: folds, pure=False)  # So it travels once, and not with each trial.
            yield lambda trials: (
                one.result() for one in [client.submit(_run, one, data, pure=False) for one in trials]
            )
        return
    pool, cancellation = ThreadPoolExecutor(cores()), _Cancellation()
    try:
        yield functools.partial(pool.map, lambda trial: _run(trial, folds, cancellation))
    finally:
        cancellation.is_due.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _check(job: Job) -> None:
    options, answers = CrossValidationOptions(job.settings), job.stage.answers
    name = "--tune" if options.tune else "--folds"
    if job.settings.loaded:
        raise OptionError(f"{name} trains new models, so it cannot start from a saved one; leave out -i")
    if len(job.model.plan) > 1:
        raise OptionError(f"{name} needs a model of one stage; choose it with --search_task")
    if not all(map(can_be_read_again, job.sources)):
        raise OptionError(f"{name} must read the data again, which a pipe cannot give; give a file")
    for other in ("dev", "holdout_after", "mixes_per_pass"):
        if job.dev if other == "dev" else other in job.settings.given:
            raise OptionError(f"{name} holds out its own folds, and trains each in one place; leave out --{other}")
    if options.report in STDOUT:
        raise OptionError("--report needs a file: only predictions go to standard output")
    if options.report:
        is_tagger = isinstance(answers, Structures) and isinstance(answers.task, Tagger)
        if not is_tagger or job.stage.saved_options.get("structured") not in (None, "crf"):
            raise OptionError("--report lists the labels of words, so it needs a tagger, by search or as a CRF")


def _score_settings(job: Job, folds: Folds) -> list[_Scored]:
    """The defaults, then changes of one option each, and last combinations around those that gained."""
    options, candidates = CrossValidationOptions(job.settings), Candidates(job.stage)
    obeyed = _OF_PASSES | {"skip_bad_lines"} | {option.name for option in declared_in(job.stage.options)}
    base = {name: value for name, value in job.settings.given.items() if name in obeyed} | job.stage.chosen
    count, scored = options.tune or 1, list[_Scored]()
    with _running(job, folds) as run:

        def score(settings: list[Setting]) -> None:
            wanted = bool(options.report)
            outcomes = run([_Trial(base | one, fold, wanted) for one in settings for fold in range(folds.count)])
            for setting in settings:
                scored.append(_Scored(setting, [next(outcomes) for _ in range(folds.count)]))
                if options.tune:
                    changes = as_command_line(setting) or "the defaults"
                    job.report(f"setting {len(scored)}: {scored[-1].summary()} with {changes}")

        score([{}, *candidates.single_changes()][: count - count // 4])
        if len(scored) < count:
            gains = [one.setting for one in sorted(scored, key=_Scored.merit) if one.merit() > scored[0].merit()]
            tried = [one.setting for one in scored]
            score([one for one in candidates.combinations(gains) if one not in tried][: count - len(scored)])
    return scored


def cross_validate(job: Job) -> None:
    """Give the job's new model the best setting, and a note of the scores. It then needs a new job to train it."""
    _check(job)
    options = CrossValidationOptions(job.settings)
    folds = Folds(job, options.folds or _USUAL_FOLDS)
    scored = _score_settings(job, folds)
    best = max(scored, key=_Scored.merit)
    job.report(f"l2s: cross-validated {best.summary()} over {folds.count} folds")
    if options.report:
        write_atomically(options.report, as_list(doubt for outcome in best.outcomes for doubt in outcome.doubts))
    given = {name: value for name, value in job.settings.given.items() if name not in _OF_CLUSTER}
    job.model.begin_again(given, job.stage.chosen | best.setting)
    job.model.last.notes["cross_validation"] = {
        "measure": best.outcomes[0].measure,
        "score": best.mean(),
        "folds": [outcome.score for outcome in best.outcomes],
        "options": job.model.last.chosen,
        "tried": [{"options": one.setting, "score": one.mean()} for one in scored],
    }
