"""Every option that does not belong to one task, in the order of the help."""

from l2s_cli import scorers
from l2s_cli.chains.options import ChainOptions
from l2s_cli.features.vectors import FeatureOptions
from l2s_cli.formats.labels import LabelOptions
from l2s_cli.formats.registry import FormatOptions
from l2s_cli.formats.template_options import TemplateOptions
from l2s_cli.formats.vw_text import TextOptions
from l2s_cli.options import Section
from l2s_cli.reductions.line_predictor import ImportanceOptions, LinkOptions
from l2s_cli.runtime.options import JOB_SECTIONS, LearnerOptions
from l2s_cli.search.options import SearchOptions

SECTIONS: tuple[type[Section], ...] = (
    LearnerOptions,
    ImportanceOptions,
    LabelOptions,
    FeatureOptions,
    TextOptions,
    FormatOptions,
    TemplateOptions,
    *scorers.SECTIONS,
    SearchOptions,
    ChainOptions,
    LinkOptions,
    *JOB_SECTIONS,
)
