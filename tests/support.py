"""Training and predicting inside the test's own process, which is quicker than running the command."""

from pathlib import Path

from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.passes import Passes

DATA = Path(__file__).parents[1] / "data"


def source(text, name="text"):
    return Source(name, content=text.encode() if isinstance(text, str) else text)


def run(model, text, training, raw=False):
    """Run a model that has not started over some text, and return what -p, or -r, would get."""
    passes, out = Passes(model, training), Vector(Byte)
    data = Dataset(model.learner.format, [source(text)], rereads=True)
    model.start(training, data)
    write = model.learner.write_raw if raw else model.learner.write
    passes.keeps_scores = raw
    passes.observers.append(lambda batch: write(batch, out))
    passes.run(data)
    return out.array().tobytes().decode()


def train(text, **options):
    model = Model({"holdout_off": True} | options)
    run(model, text, training=True)
    return model


def predict(model, text, raw=False, **options):
    """What a trained model gives after being saved and loaded."""
    task = {"search_task": model.settings.given.get("search_task")}
    return run(Model(task | options, model.contents()), text, training=False, raw=raw)
