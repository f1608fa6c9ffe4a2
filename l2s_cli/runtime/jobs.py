"""`train` and `predict`, which serve the command, Python and Dask alike.

Both obey the model's settings, start it if need be, and take the keywords of `Job`.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.source import Source
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.dataset import AnySource, Dataset, is_stream
from l2s_cli.runtime.defaults import TAGGERS
from l2s_cli.runtime.familiarity import Comparing, Profiling
from l2s_cli.runtime.local import LocalTraining
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.options import CrossValidationOptions, RatioOptions
from l2s_cli.runtime.outputs import outputs_of
from l2s_cli.runtime.tally import Tally

OnePass = Callable[[], tuple[Tally, Tally]]  # Gives the totals of the examples trained on, and of those held out.


def train(model: Model, sources: Iterable[AnySource | str], callbacks: Sequence[Callback] = (), **keywords: Any) -> Job:
    """Train the model's last stage, and any that it plans. The job's `contents` are then the model to keep."""
    job = Job(model, sources, True, **keywords)
    if CrossValidationOptions(job.settings).wanted and job.sources and not job.once:
        from l2s_cli.runtime.tuning import cross_validate

        cross_validate(job)
        job = Job(model, job.sources, True, **keywords)
    passes, judge = job.passes, None
    if job.dev:
        from l2s_cli.runtime.evaluation import DevSet

        judge = DevSet(job)
    with _running(job, callbacks) as data, _passes(job, data) as one_pass, _calibrating(job, data) as calibrate:
        while not passes.finished:
            trained, held_out = one_pass()
            passes.end(trained)
            calibrate()
            if judge:
                measures, loss = judge.score()
            else:
                loss = held_out.average_since()
                measures = {"holdout": loss}
            passes.record({"training": trained.average_since(), **measures}, loss)
            for callback in job.callbacks:
                callback.after_pass(job)
        for line in job.stage.learner.warnings():
            job.warn(line)
    return job


def predict(
    model: Model, sources: Iterable[AnySource | str], callbacks: Sequence[Callback] = (), **keywords: Any
) -> Job:
    """Predict, and show each batch of answers to the callbacks."""
    job = Job(model, sources, False, **keywords)
    has_ratios = bool(RatioOptions(job.settings).ratio)
    with _running(job, callbacks, rereads=has_ratios) as data:
        runner, format = job.runner(), model.format
        if has_ratios:
            from l2s_cli.runtime.balancing import balance

            runner._replace(offsets=balance(job, data, runner.scored)).predict(data)
        elif (
            (pipe := _only_pipe(data))
            and isinstance(format, LineFormat)
            and format.divisible
            and not (runner.scored or runner.before_example)
        ):
            runner.predict_pipe(format, pipe)
        else:
            runner.predict(data)
    return job


def _only_pipe(data: Dataset) -> Source | None:
    match data.sources:
        case [Source() as source] if is_stream(source):
            return source
    return None


@contextlib.contextmanager
def _running(job: Job, callbacks: Sequence[Callback], rereads: bool = False) -> Iterator[Dataset]:
    """Start the job, and tell its callbacks how it ends. Those that its options ask for come before the caller's."""
    own: list[Callback] = [Profiling() if job.training else Comparing()]
    if job.training and len(job.model.plan) > 1:
        from l2s_cli.runtime.assembly import Assembly

        own.append(assembly := Assembly(job, train))
        job.sources = assembly.last_sources(job)
    data = job.start([*own, *outputs_of(job), *callbacks], rereads)
    try:
        yield data
    except BaseException as error:
        data.release()  # If memory has run out, saving needs some.
        for callback in job.callbacks:
            callback.fail(job, error)
        raise
    data.release()
    job.finish()


def _calibrating(job: Job, data: Dataset) -> contextlib.AbstractContextManager[Callable[[], None]]:
    """As `calibrating`, for a new built-in tagger that finds spans. Copies of a user's task may share state."""
    is_new = not (job.settings.loaded or job.once) and data.store is not None
    if not (is_new and job.stage.saved_options.get("search_task") in TAGGERS and job.stage.learner.finds_spans):
        return contextlib.nullcontext(lambda: None)
    from l2s_cli.runtime.calibrating import calibrating

    return calibrating(job, data)


@contextlib.contextmanager
def _passes(job: Job, data: Dataset) -> Iterator[OnePass]:
    """A way to make passes, in this process or on a cluster."""
    if job.is_distributed:
        from l2s_cli.runtime.distributed.driver import Driver

        with Driver(job, data).leading() as one_pass:
            yield one_pass
    else:
        yield LocalTraining(job, data).one_pass
