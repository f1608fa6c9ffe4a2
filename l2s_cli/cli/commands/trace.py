import click

from l2s_cli.cli.arguments import Given, OptionCommand
from l2s_cli.cli.job import SECTIONS, model_of, sources_of
from l2s_cli.cli.options import InputOptions
from l2s_cli.cli.relevance import affects_trace
from l2s_cli.cli.terminal import prints_to_stderr, warn, without_control_codes
from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.options import File, Option, Section, Settings
from l2s_cli.runtime.callbacks import Job

HELP = """Show how a task decides one example: features, scores, references and roll-out costs.

It takes the options of training, and saves nothing. Without -i the model is new, so all scores are 0.

\b
  l2s trace data.txt --search_task my_task.py
  l2s trace data.txt --search_task my_task.py -i my.model --example 12
"""


class TraceOptions(Section):
    title = "Tracing"
    example = Option(1, "The number of the example to show, from 1.", low=1)


@prints_to_stderr()
def _lines(given: Given) -> list[str]:
    wanted, seen = TraceOptions(Settings(given)).example, 0
    if "search_task" in given and not given.keys() & {"initial_regressor", "structured"}:
        given = {"search_beam": 1} | given  # On columns, a tagger would otherwise be a chain model.
    model = model_of(given)
    if len(model.plan) > 1 or (len(model.stages) > 1 and not model.has_further_stage):
        raise OptionError("trace shows one task, and a treebank's model has several; use one alone, by --search_task")
    job = Job(model, sources_of(model.settings), True, once=True, warn=warn, other_options=[InputOptions, TraceOptions])
    if written := list(model.settings.paths(job.options, File.WRITTEN)):
        raise OptionError(f"{written[0]} has no effect on trace; leave it out")
    for block in job.start([]):
        if wanted <= seen + len(block.examples):
            return model.learner.trace(Batch([(block, wanted - seen - 1, wanted - seen)]))
        seen += len(block.examples)
    raise OptionError(f"there is no example {wanted}: the input holds {seen}")


def trace(given: Given) -> None:
    click.echo("\n".join(without_control_codes(line.rstrip()) for line in _lines(given)))


command = OptionCommand("trace", [TraceOptions, *SECTIONS], trace, HELP, affects_trace)
