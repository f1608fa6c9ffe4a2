import json
from importlib.util import find_spec

import click

from l2s_cli.cli.arguments import Given, OptionCommand
from l2s_cli.cli.job import SECTIONS, model_of, run
from l2s_cli.cli.options import ServingOptions
from l2s_cli.cli.relevance import affects_eval
from l2s_cli.cli.report.worst import Worst
from l2s_cli.cli.terminal import say
from l2s_cli.errors import OptionError
from l2s_cli.options import File, Option, Section, Settings
from l2s_cli.runtime.atomic import write_atomically
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.files import STDOUT
from l2s_cli.runtime.results import as_text

HELP = """Score a saved model on labelled data, by its task's own metric.

\b
  l2s eval -i ner.model test.conll
  l2s eval -i dep.model test.conllu --json --report errors.html
"""


class EvalOptions(Section):
    title = "Scores"
    json = Option(False, "Print the scores as JSON, unrounded.")
    report = Option[str | None](
        None, "Write an HTML page with the learning curve, the confusions and the worst examples.", file=File.WRITTEN
    )


def _check(given: Given, report: str | None) -> None:
    if "initial_regressor" not in given:
        raise OptionError("eval needs a model; give one with -i")
    if report in STDOUT:
        raise OptionError("--report needs a file: the scores go to standard output")
    if report is not None and not (find_spec("jinja2") and find_spec("matplotlib")):
        raise OptionError("--report needs jinja2 and matplotlib: pip install 'l2s-cli[report]'")


def evaluate(given: Given) -> None:
    options = EvalOptions(Settings(given))
    _check(given, options.report)
    model = model_of({"quiet": "progress" not in given} | given | {"testonly": True})
    if ServingOptions(model.settings).wanted:
        raise OptionError("eval scores data and ends, so it cannot be a daemon; to serve, use l2s predict")
    evaluation = Evaluation.of(model)
    worst = Worst(evaluation)
    # It is quiet by default, but figures such as those of --ratio are what it is for.
    job = run(model, [evaluation, worst] if options.report else [evaluation], [EvalOptions], report=say)
    data = ", ".join(source.name for source in job.sources)
    results = evaluation.results(data)
    if options.report:
        from l2s_cli.cli.report.page import render

        title = f"{job.files.initial_regressor} on {data}"
        write_atomically(options.report, render(title, evaluation, results, worst.mistakes()))
    click.echo(json.dumps(results, indent=2) if options.json else as_text(results))


command = OptionCommand("eval", [EvalOptions, *SECTIONS], evaluate, HELP, affects_eval)
