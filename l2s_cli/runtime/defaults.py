"""What a new model takes by default, as its training data shows: the task, the learner and the passes.

This is the one place where the kind of a file chooses. VW text chooses nothing, since on it l2s is VW.
"""

import contextlib
import functools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from l2s_cli.errors import L2sError
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.registry import chosen_format, token_format
from l2s_cli.formats.template_options import TemplateOptions
from l2s_cli.options import Settings
from l2s_cli.runtime.dataset import AnySource, BlockSource, Dataset, can_be_read_again
from l2s_cli.runtime.files import open_source
from l2s_cli.runtime.options import FileOptions, LearnerOptions, PassOptions
from l2s_cli.scorers import asks_for_regression
from l2s_cli.search.options import SearchOptions

Data = Sequence[AnySource | str]  # A source may be a path.

TAGGERS = ("sequence", "sequencespan")
_FLAT_LEARNERS = {"oaa", "csoaa", "wap"}
_OF_SEARCH = {"csoaa_ldf", "wap_ldf", *(option.name for option in SearchOptions.declared())} - {"search_kbest"}
_OF_HOLDOUT = {"holdout_period", "holdout_after", "early_terminate", "dev"}
_OF_ONE_PASS = {"predictions", "raw_predictions", "search_confidence", "search_bandit"}  # They follow online learning.
_OF_TEMPLATES = {option.name for option in TemplateOptions.declared()}
_OF_ONE_TASK = {"search_task", "label_column", "structured", "search", "named_labels", *_FLAT_LEARNERS, *_OF_TEMPLATES}
_MOST_CHAIN_LABELS = 150  # A chain's time grows with the square of their number, and that of search only with it.
_PASSES = 10
_PASSES_BY_TASK = {"morph_tagger": 6, "lemmatizer": 4}
_SMALL_PARSER = {"l1": 0.4, "search_feature_inclusion": 0.25}  # Half the size, and as accurate on development splits.
_LARGE = 100_000  # Words.
# A CRF's options, chosen on development data with the built-in templates: by task, for small data and for large.
_CRF: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "sequence": (
        {"crf_margin": 4, "crf_dropout": 0.2},
        {"crf_margin": 6, "crf_dropout": 0.1, "base_templates": "pairs"},
    ),
    "sequencespan": (
        {"crf_margin": 4, "crf_dropout": 0.2, "crf_miss_cost": 5},
        {"crf_margin": 6, "crf_dropout": 0.4, "crf_miss_cost": 1},
    ),
}
_CRF_RATE = 0.06  # For `_PASSES` or more. Fewer need longer steps.
_SMALL_CRF_PASSES = 6  # More gain nothing there.


class _Survey(NamedTuple):
    labels: Labels  # Those of the options and of the data.
    words: int


def _survey(settings: Settings, data: Data) -> _Survey:
    """Data that can be read only once shows nothing. Any fault in the data is left for the job to report."""
    given = {name: value for name, value in settings.given.items() if name not in _OF_TEMPLATES}
    plain = Settings(given, None, settings.files, {"base_templates": "none", "template": ("word",)})
    labels, words = Labels.from_options(plain, LearnerOptions(plain).search or 0), 0
    with contextlib.suppress(L2sError, OSError):
        sources = [open_source(source, FileOptions(plain).encoding) for source in data]
        if all(map(can_be_read_again, sources)):
            for block in Dataset(token_format(plain, labels), sources, False, lambda error: None):
                words += len(block.lines)
    return _Survey(labels, words)


def _crf_options(task: str, words: int, passes: int | None) -> dict[str, Any]:
    is_large = words >= _LARGE
    passes = passes or (_PASSES if is_large else _SMALL_CRF_PASSES)
    rate = round(_CRF_RATE * math.sqrt(max(_PASSES / passes, 1)), 2)
    return {"passes": passes, "learning_rate": rate, **_CRF[task][is_large]}


def _steers_search(settings: Settings) -> bool:
    given = settings.given
    return bool(given.keys() & _OF_SEARCH) or given.get("search_span_loss") == "f1" or asks_for_regression(settings)


def _is_for_a_tagger(settings: Settings, data: Data) -> bool:
    """Whether the data has tokens with labels, and no option names another kind of learner."""
    task = settings.given.get("search_task")
    if settings.given.keys() & _FLAT_LEARNERS or (task is not None and task not in TAGGERS):
        return False
    has_tags = any(isinstance(source, BlockSource) and source.has_tags for source in data)
    return chosen_format(settings) != "vw" or (task is None and has_tags)


def _pass_options(settings: Settings, passes: int) -> dict[str, Any]:
    """So many passes over all of the data, unless the options say otherwise."""
    given, chosen = settings.given.keys(), dict[str, Any]()
    if not given & {"passes", *_OF_ONE_PASS}:
        chosen["passes"] = passes
    if not given & {"holdout_off", *_OF_HOLDOUT}:
        chosen["holdout_off"] = True
    return chosen


def choose_defaults(settings: Settings, data: Data) -> dict[str, Any]:
    """The options that a new model takes because none was given in their place. `data` is what it will train on."""
    if (task := settings.given.get("search_task")) in _PASSES_BY_TASK:
        return _pass_options(settings, _PASSES_BY_TASK[task])
    if not _is_for_a_tagger(settings, data):
        return {}
    given, chosen = settings.given, dict[str, Any]()
    survey = functools.cache(lambda: _survey(settings, data))
    if "search_task" not in given:
        from l2s_cli.formats.span_tags import are_span_tags

        chosen["search_task"] = "sequencespan" if are_span_tags(survey().labels) else "sequence"
    if not ("structured" in given or _steers_search(settings)) and survey().labels.count <= _MOST_CHAIN_LABELS:
        chosen["structured"] = "crf"
    chosen |= _pass_options(settings, _PASSES)
    options = {**chosen, **given}
    has_templates = chosen_format(settings) != "vw" and given.get("base_templates") != "none"
    if options.get("structured") == "crf" and has_templates and "ftrl" not in given:
        passes = None if "passes" in chosen else PassOptions(settings).passes
        of_crf = _crf_options(options["search_task"], survey().words, passes)
        chosen |= {name: value for name, value in of_crf.items() if name not in given}
    return chosen


def _filled_columns(settings: Settings, data: Data) -> set[str]:
    """Those of CoNLL-U that any word fills, and "text" if the text can be restored. Faults are left for the job."""
    from l2s_cli.formats.conllu import NAMES, Conllu

    filled = set[str]()
    with contextlib.suppress(L2sError, OSError):
        sources = [open_source(source, FileOptions(settings).encoding) for source in data]
        if all(map(can_be_read_again, sources)):
            for block in Dataset(Conllu(Labels()), sources, False, lambda error: None):
                text, firsts = block.text.array(), block.lines.array()["first_field"]
                for column, name in enumerate(NAMES):
                    cells = block.fields.array()[firsts + column]
                    if ((cells["stop"] > 0) & (text[cells["start"]] != ord("_"))).any():
                        filled.add(name)
                if re.search(rb"# *text *=|SpaceAfter=No", text.data):
                    filled.add("text")
    return filled


def choose_stages(settings: Settings, data: Data) -> dict[str, dict[str, Any]]:
    """The options of each stage of a new model, by its name. There are none unless a treebank comes with no task."""
    given = settings.given.keys()
    if given & _OF_ONE_TASK or chosen_format(settings) != "conllu":
        return {}
    filled, stages = _filled_columns(settings, data), dict[str, dict[str, Any]]()
    if "text" in filled:
        stages["tokenizer"] = {"search_task": "tokenizer", "search_feature_inclusion": 0.5}  # To be smaller.
    if filled & {"upos", "xpos", "feats"}:
        stages["tagger"] = {"search_task": "morph_tagger", "passes": _PASSES_BY_TASK["morph_tagger"]}
    if "lemma" in filled:
        stages["lemmatizer"] = {"search_task": "lemmatizer", "passes": _PASSES_BY_TASK["lemmatizer"]}
    if {"head", "deprel"} <= filled:
        has_own_learner = "search_reduction" in given or asks_for_regression(settings)
        stages["parser"] = {"search_task": "dep_parser", "feature_dropout": 0.2}
        stages["parser"] |= {} if has_own_learner else _SMALL_PARSER
    common = {"format": "conllu", "predict_only_model": True, "passes": _PASSES, "holdout_off": True}
    stages = {name: common | options for name, options in stages.items()}
    if stages and given & _OF_HOLDOUT:
        del [*stages.values()][-1]["holdout_off"]
    return stages


def as_command_line(options: dict[str, Any]) -> str:
    return " ".join(f"--{name}" if value is True else f"--{name} {value}" for name, value in options.items())
