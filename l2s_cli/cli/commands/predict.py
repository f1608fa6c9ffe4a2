from l2s_cli.cli.arguments import Given, OptionCommand
from l2s_cli.cli.job import SECTIONS, run_or_serve
from l2s_cli.cli.options import ServingOptions
from l2s_cli.cli.relevance import affects_predict
from l2s_cli.cli.terminal import say
from l2s_cli.errors import OptionError
from l2s_cli.options import Settings

HELP = """Predict with a saved model, to standard output.

The model holds its own options. On an open pipe, each example is answered as soon as it is complete.

\b
  l2s predict -i news.model test.vw > classes
  cat new.vw | l2s predict -i pos.model > tags
"""


def predict(given: Given) -> None:
    if "initial_regressor" not in given:
        raise OptionError("predict needs a model; give one with -i")
    reports = "progress" in given or ServingOptions(Settings(given)).wanted
    asked_for = {"report": say} if "ratio" in given and "quiet" not in given else {}
    run_or_serve({"predictions": "-", "quiet": not reports} | given | {"testonly": True}, **asked_for)


command = OptionCommand("predict", SECTIONS, predict, HELP, affects_predict)
