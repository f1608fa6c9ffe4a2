"""The learner that the options pick, and the format in which it gets its examples."""

from typing import TYPE_CHECKING, Any

from l2s_cli.chains.options import ChainOptions
from l2s_cli.errors import OptionError
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Settings
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.learner import Learner
from l2s_cli.runtime.options import LearnerOptions
from l2s_cli.scorers import asks_for_regression

if TYPE_CHECKING:
    from l2s_cli.search.task_learner import TaskLearner


def _implied_reduction(settings: Settings, options: LearnerOptions) -> dict[str, str]:
    """VW's options for its learner under search choose the reduction that they belong to."""
    ldf = options.csoaa_ldf or options.wap_ldf
    if ldf == "mc" or (options.csoaa_ldf and options.wap_ldf):
        raise OptionError("under search, --search_reduction chooses the learner; give it in place of the LDF options")
    if ldf:
        implied = "csoaa" if options.csoaa_ldf else "wap"
        if {**settings.given, **settings.stored}.get("search_reduction", implied) != implied:
            raise OptionError(f"--{implied}_ldf means --search_reduction {implied}; give only one reduction")
        return {"search_reduction": implied}
    return {"search_reduction": "csoaa"} if asks_for_regression(settings) else {}


def _search_learner(settings: Settings, options: LearnerOptions, named: Any) -> "TaskLearner":
    from l2s_cli.runtime.find_task import find_task, task_of_model
    from l2s_cli.search.learner import SearchLearner

    if settings.loaded:
        task = task_of_model(named if options.given("search_task") else None, settings.stored.get("search_task"))
    else:
        task = find_task(named)
    settings = settings.with_defaults(task.defaults)
    settings = settings.with_defaults(task.defaults_for(settings))
    labels = Labels.from_options(settings, LearnerOptions(settings).search or 0)
    if model := ChainOptions(settings).structured:
        from l2s_cli.chains.learner import ChainLearner

        if options.csoaa_ldf or options.wap_ldf:
            raise OptionError("--structured and the LDF options are different learners; give one")
        return ChainLearner(settings, task(settings, labels), model)
    settings = settings.with_defaults(_implied_reduction(settings, options))
    return SearchLearner(settings, task(settings, labels), options.random_seed)


def choose_learner(settings: Settings) -> tuple[Learner, Format]:
    options = LearnerOptions(settings)
    last = ("csoaa_ldf", "wap_ldf") if options.search_task is None else ("search_task",)
    chosen = [name for name in ("oaa", "csoaa", "wap", *last) if getattr(options, name) is not None]
    if len(chosen) > 1:
        raise OptionError(f"--{chosen[0]} and --{chosen[1]} are different learners; give one")
    if options.search_task is not None:
        learner = _search_learner(settings, options, options.search_task)
        return learner, learner.task.format
    if "structured" in settings.given:
        raise OptionError("--structured needs --search_task sequence or sequencespan")
    if options.search is not None:
        raise OptionError("--search needs --search_task, such as --search_task sequence")
    flat = _flat_learner(settings, options)
    return flat, VwText(settings, flat.label_kind, flat.labels, flat.multiline)


def _flat_learner(settings: Settings, options: LearnerOptions) -> FlatLearner:
    """Each is imported only if it is chosen, so that a job starts sooner."""
    if options.oaa is not None:
        from l2s_cli.reductions.one_against_all import OneAgainstAll

        return OneAgainstAll(settings, options.oaa)
    if (options.csoaa, options.wap, options.csoaa_ldf, options.wap_ldf) == (None,) * 4:
        from l2s_cli.reductions.regression import Regression

        return Regression(settings)
    from l2s_cli.reductions.cost_sensitive import ALL_PAIRS, CLASSIFIER, REGRESSION
    from l2s_cli.reductions.flat_costs import CandidateCosts, ListedCosts

    if options.csoaa is not None:
        return ListedCosts(settings, options.csoaa, REGRESSION)
    if options.wap is not None:
        return ListedCosts(settings, options.wap, ALL_PAIRS)
    if options.csoaa_ldf:
        return CandidateCosts(settings, REGRESSION if options.csoaa_ldf == "m" else CLASSIFIER)
    return CandidateCosts(settings, ALL_PAIRS)
