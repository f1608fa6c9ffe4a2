"""The options of a job: which learner, which files, how many passes, and what to write beside the model."""

from typing import Any

from l2s_cli.formats.labels import MOST_CLASSES
from l2s_cli.options import File, Need, Option, Saved, Section

OWN_TASK = "<the user's own>"  # Stands in the model for a task that must be given again: loading runs no code.
_LDF = {"m": "m", "mc": "mc", "multiline": "m", "multiline-classifier": "mc"}
_EACH_EXAMPLE = Need.INPUT | Need.EXAMPLES
_PASSES = Need.TRAINING | Need.INPUT


def _classes(help: str) -> Option[int | None]:
    return Option[int | None](
        None, help, kind=int, metavar="[K]", low=0, high=MOST_CLASSES, bare="0", saved=Saved.FIXED
    )


def _output(help: str, short: str | None = None, needs: Need = Need.NOTHING) -> Option[str | None]:
    return Option[str | None](None, help, short=short, file=File.WRITTEN, needs=needs)


class LearnerOptions(Section):
    title = "Learner"
    oaa = _classes("Multiclass, one against all. Without K, classes are names collected from the data.")
    csoaa = _classes("Cost-sensitive multiclass, by regression on the costs.")
    wap = _classes("Cost-sensitive multiclass, by Weighted All Pairs.")
    csoaa_ldf = Option[str | None](
        None,
        "Choose among candidates, a line each: by regression (m) or as a classifier (mc).",
        choices=_LDF,
        saved=Saved.FIXED,
    )
    wap_ldf = Option[str | None](
        None, "Choose among candidates by Weighted All Pairs.", choices=_LDF, saved=Saved.FIXED
    )
    search = _classes("The number of labels under search. Without it, labels are names collected from the data.")
    search_task = Option[Any](
        None,
        "Learn to search, with a built-in task or one from a Python file.",
        kind=object,
        metavar="TASK",
        file=File.READ,
        path=r"(.+\.py)(?::\w+)?",
    )
    random_seed = Option(
        0, "The seed of shuffling and of all other random draws.", low=0, high=2**62, saved=Saved.DEFAULT
    )


class FileOptions(Section):
    title = "Files"
    final_regressor = _output("Save the model here.", "-f")
    initial_regressor = Option[str | None](None, "Start from this model and its options.", short="-i", metavar="FILE")
    predictions = _output("Write predictions here; - for standard output.", "-p", Need.EXAMPLES)
    raw_predictions = _output("Write the scores behind them here.", "-r", _EACH_EXAMPLE)
    predict_only_model = Option(False, "Save a smaller model, without the state that resuming needs.")
    encoding = Option[str | None](None, "The input's encoding, if it is not UTF-8.")
    skip_bad_lines = Option(False, "Go on past bad examples, and report how many there were.", needs=Need.INPUT)


class PassOptions(Section):
    title = "Passes"
    passes = Option(1, "Go over the data this many times.", low=1, needs=Need.INPUT)
    holdout_off = Option(False, "Train on every example, and run every pass.")
    holdout_period = Option(10, "With several passes, hold out one example in this many.", low=2, needs=Need.INPUT)
    holdout_after = Option[int | None](
        None,
        "Hold out all but the first so many examples.",
        remedy="use --holdout_period or --dev",
        kind=int,
        low=1,
        needs=_EACH_EXAMPLE,
    )
    keep_order = Option(False, "Train in the order given, even on data that is grouped by label.", needs=_PASSES)
    early_terminate = Option(3, "Stop after this many passes without a better holdout loss.", low=1, needs=Need.INPUT)
    dev = Option[str | None](
        None,
        "Score each pass on this file, in place of a holdout, and keep the best.",
        remedy="to score a model, use l2s eval",
        file=File.READ,
        needs=_PASSES,
    )
    save_per_pass = Option(
        False, "Also save the model after each pass, adding .1, .2, … to the name in -f.", needs=_PASSES
    )
    threads = Option[int | None](
        None,
        "Predict on this many threads. One for each core by default.",
        kind=int,
        low=1,
        high=1024,
        needs=Need.PREDICTION | Need.INPUT,
    )


class CrossValidationOptions(Section):
    title = "Cross-validation"
    folds = Option[int | None](
        None,
        "Before training, score the model by cross-validation over this many folds.",
        kind=int,
        metavar="K",
        low=2,
        high=1000,
        needs=_PASSES,
    )
    tune = Option[int | None](
        None,
        "Cross-validate this many settings, over 5 folds by default, and train the best.",
        kind=int,
        low=2,
        high=1000,
        needs=_PASSES,
    )
    report = Option[str | None](
        None,
        "With --folds or --tune, list here the labels of words that are most likely to be mistakes.",
        file=File.WRITTEN,
        needs=_PASSES,
        only=lambda options: options.wanted,
    )

    @property
    def wanted(self) -> bool:
        return (self.folds, self.tune) != (None, None)


class OutputOptions(Section):
    title = "Output"
    readable_model = _output("Write the weights here as text.")
    invert_hash = _output("The same, with the names of the features in the data.", needs=_EACH_EXAMPLE)
    audit = Option(False, "Print each example's scores, features and weights.", short="-a", needs=_EACH_EXAMPLE)
    search_confidence = _output(
        "Write a line for each example here, with each decision's confidence from 0 to 1.", needs=_EACH_EXAMPLE
    )
    least_certain = Option[int | None](
        None,
        "Answer only the texts that the model is least sure of, so many at most, to label them next.",
        kind=int,
        metavar="N",
        low=1,
        needs=Need.PREDICTION | Need.INPUT,
    )


class RatioOptions(Section):
    title = "Corpus constraints"
    ratio = Option[tuple[str, ...]](
        (),
        "In prediction, keep label A at this share of A and B, over the whole input.",
        metavar="A[:B][@SHARE]",
        remedy="give it to predict or eval, with all of the input",
        needs=Need.PREDICTION | Need.INPUT,
    )
    ratio_data = Option[str | None](
        None, "Take the shares from this file's labels.", file=File.READ, only=lambda options: options.ratio
    )
    ratio_margin = Option(
        0.05, "How far a predicted share may stray.", low=0, high=1, only=lambda options: options.ratio
    )


class DistributedOptions(Section):
    title = "Distributed training"
    workers = Option[int | None](
        None,
        "Train on this many shards at once: in new local processes, or on the workers of --scheduler.",
        kind=int,
        low=1,
        high=4096,
        needs=_PASSES,
    )
    scheduler = Option[str | None](
        None,
        "Train on this Dask cluster, whose workers must see the files at the same paths.",
        metavar="ADDRESS",
        needs=_PASSES,
    )
    mixes_per_pass = Option[int | None](
        None,
        "Mix the workers' models this many times in each pass. By default 4 times in the first, then once.",
        kind=int,
        low=1,
        high=10_000,
        only=lambda options: options.wanted,
    )

    @property
    def wanted(self) -> bool:
        return (self.workers, self.scheduler) != (None, None)


# Those that `train` and `predict` themselves obey, whatever the model.
JOB_SECTIONS = (FileOptions, PassOptions, CrossValidationOptions, OutputOptions, RatioOptions, DistributedOptions)
