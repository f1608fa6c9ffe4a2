from l2s_cli.cli.arguments import Given, OptionCommand
from l2s_cli.cli.job import SECTIONS, run_or_serve
from l2s_cli.errors import OptionError

HELP = """Predict with a saved model, to standard output.

The model holds its own options. On an open pipe, each example is answered as soon as it is complete.

\b
  l2s predict -i news.model test.vw > classes
  cat new.vw | l2s predict -i pos.model > tags
"""


def predict(given: Given) -> None:
    if "initial_regressor" not in given:
        raise OptionError("predict needs a model; give one with -i")
    run_or_serve({"predictions": "-"} | given | {"testonly": True})


command = OptionCommand("predict", SECTIONS, predict, HELP)
