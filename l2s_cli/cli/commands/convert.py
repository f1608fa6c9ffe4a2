import sys

from l2s_cli.cli.arguments import Given, OptionCommand
from l2s_cli.cli.job import model_of, sources_of
from l2s_cli.cli.options import InputOptions, ReportOptions
from l2s_cli.cli.terminal import say, warn
from l2s_cli.errors import OptionError
from l2s_cli.formats.conversion import write_as_vw
from l2s_cli.formats.labels import LabelOptions
from l2s_cli.formats.registry import FormatOptions
from l2s_cli.formats.template_options import TemplateOptions
from l2s_cli.native import Byte, Vector
from l2s_cli.options import declared_in
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.options import FileOptions, LearnerOptions
from l2s_cli.sdk.tagger import Tagger
from l2s_cli.search.answers import Structures

HELP = """Write CoNLL or CoNLL-U as VW text, with the features that l2s would use.

Labels become numbers, which are listed on standard error. With -i, they and the templates are the model's, so
that several files agree.

\b
  l2s convert en.conllu --label_column xpos > pos.vw
  l2s convert -i ner.model test.conll > test.vw
"""

SECTIONS = [InputOptions, FileOptions, LearnerOptions, LabelOptions, FormatOptions, TemplateOptions, ReportOptions]
_USED = {"data", "initial_regressor", "encoding", "skip_bad_lines", "search", "search_task", "quiet"}
_USED |= {option.name for option in declared_in([LabelOptions, FormatOptions, TemplateOptions])}


def convert(given: Given) -> None:
    if unused := sorted(given.keys() - _USED):
        raise OptionError(f"--{unused[0]} has no effect on convert; leave it out")
    is_new = "initial_regressor" not in given
    as_search = {"search_task": "sequence", "search_beam": 1}  # A CRF's templates would depend on the file's size.
    model = model_of(as_search | given if is_new else given)
    task = model.answers.task if isinstance(model.answers, Structures) else None
    if not (isinstance(task, Tagger) and task.format.has_templates):
        raise OptionError("convert takes CoNLL or CoNLL-U for a tagger, such as sequence; mend --format or the task")
    job = Job(model, sources_of(model.settings), is_new, warn=warn, other_options=[InputOptions, ReportOptions])
    numbers, out = Vector[int](int), Vector[int](Byte)
    for block in job.start([]):
        numbers.assign(task.vw_numbers(block))
        out.size = 0
        write_as_vw(block, numbers, out)
        sys.stdout.buffer.write(out.array().data)
        sys.stdout.flush()
    if not ReportOptions(model.settings).quiet:
        names = task.vw_names()
        say(" ".join([f"for --search {len(names)}:", *(f"{n}={name}" for n, name in enumerate(names, 1))]))
    job.finish()


command = OptionCommand("convert", SECTIONS, convert, HELP, lambda option: option.name in _USED)
