"""Training and predicting inside the test's own process, which is quicker than running the command."""

from pathlib import Path

from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime import jobs
from l2s_cli.runtime.callbacks import Callback
from l2s_cli.runtime.model import Model

DATA = Path(__file__).parents[1] / "data"


def source(text, name="text"):
    return Source(name, content=text.encode() if isinstance(text, str) else text)


class Each(Callback):
    """Shows each batch to a function."""

    def __init__(self, function, needs_scores=False):
        self.after_batch, self.needs_scores = function, needs_scores


def run(model, text, training, raw=False):
    """Run a model over some text, and return what -p, or -r, would get."""
    out, write = Vector(Byte), model.answers.write_raw if raw else model.answers.write
    (jobs.train if training else jobs.predict)(model, [source(text)], [Each(lambda batch: write(batch, out), raw)])
    return out.array().tobytes().decode()


def train(text, **options):
    model = Model({"holdout_off": True} | options)
    run(model, text, training=True)
    return model


def predict(model, text, raw=False, **options):
    """What a trained model gives after being saved and loaded."""
    task = {"search_task": model.settings.given.get("search_task")}
    return run(Model(task | options, model.contents()), text, training=False, raw=raw)
