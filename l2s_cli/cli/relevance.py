"""Which options can affect each verb, and so appear in its help."""

from typing import Any

from l2s_cli import scorers
from l2s_cli.chains.options import ChainOptions
from l2s_cli.cli.options import ReportOptions, ServingOptions
from l2s_cli.options import File, Need, Option, Saved
from l2s_cli.reductions.line_predictor import ImportanceOptions, LinkOptions
from l2s_cli.runtime.options import CrossValidationOptions, DistributedOptions, OutputOptions, PassOptions, RatioOptions
from l2s_cli.search.options import SearchOptions

_LEARNING = (*scorers.SECTIONS, ImportanceOptions, SearchOptions, PassOptions, DistributedOptions)
_ALSO_PREDICTING = ("threads", "search_beam", "search_kbest", "min_prediction", "max_prediction")
_ALWAYS_SO = ("cache", "compressed", "save_resume", "strict_parse", "sparse_weights", "search_linear_ordering")
_WHOLE_RUN = (
    PassOptions,
    CrossValidationOptions,
    OutputOptions,
    DistributedOptions,
    ServingOptions,
    ReportOptions,
    LinkOptions,
)


def _does_nothing(option: Option[Any]) -> bool:
    """VW's switches for what l2s always does, and -t, for which there is a verb."""
    return option.name in (*_ALWAYS_SO, "testonly")


def affects_train(option: Option[Any]) -> bool:
    only_predicts = Need.PREDICTION in option.needs or option.section is RatioOptions or option.name == "search_kbest"
    return not (only_predicts or _does_nothing(option))


def affects_predict(option: Option[Any]) -> bool:
    """An option that is fixed in the model can only be given its old value again."""
    if Need.TRAINING in option.needs or option.saved is Saved.FIXED or _does_nothing(option):
        return False
    return option.section not in (*_LEARNING, ChainOptions) or option.name in _ALSO_PREDICTING


def affects_eval(option: Option[Any]) -> bool:
    if option.name in ("loss_function", "quantile_tau"):
        return True
    return affects_predict(option) and option.section is not ServingOptions


def affects_trace(option: Option[Any]) -> bool:
    if option.section is ChainOptions:
        return option is ChainOptions.structured
    saves = option.file is File.WRITTEN or option.name in ("predict_only_model", "kill_cache")
    return affects_train(option) and not (saves or option.section in _WHOLE_RUN)
