"""A model saved by a released version opens, whole, in this one."""

import json
import re

import pytest

from l2s_cli.runtime import model_file
from l2s_cli.runtime.find_task import built_in_names
from l2s_cli.runtime.model import Model
from scripts.kinds import KINDS, Kind
from scripts.save_models import FOLDER, RAW_TEXT

SAVED = sorted(FOLDER.parent.glob("format-*/*"))
DECIMAL = re.compile(rb"-?\d+\.\d+(?:e-\d+)?")


def meaning(equations, solutions):
    return [[sorted(side.split(" + ")) for side in text.split(" = ")] for text in equations], solutions


def with_either_naming(answers):
    """Exchanging x and y gives the same system, with a score that differs only by rounding."""
    for answer in map(json.loads, answers.splitlines()):
        exchanged = [text.translate(str.maketrans("xy", "yx")) for text in answer["equations"]]
        yield sorted([meaning(**answer), meaning(exchanged, answer["solutions"][::-1])])


def test_every_kind_and_every_task_has_one():
    assert {folder.name for folder in FOLDER.iterdir()} == KINDS.keys()
    assert {kind.options.get("search_task") for kind in KINDS.values()} >= set(built_in_names())


@pytest.mark.parametrize("folder", SAVED, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_it_predicts_as_it_did_and_can_train_on(folder):
    (data,) = (path for path in folder.iterdir() if path.name not in ("saved.model", "predictions", RAW_TEXT))
    kind, path, expected = Kind(data.name), str(folder / "saved.model"), (folder / "predictions").read_bytes()
    given = folder / RAW_TEXT if (folder / RAW_TEXT).exists() else data
    predicted = kind.run(Model.load(path, {}), given.read_bytes(), training=False)
    if folder.name == "algebra":
        assert list(with_either_naming(predicted)) == list(with_either_naming(expected))
    else:
        assert DECIMAL.split(predicted) == DECIMAL.split(expected)
        numbers = [[float(number) for number in DECIMAL.findall(text)] for text in (predicted, expected)]
        assert numbers[0] == pytest.approx(numbers[1], abs=1e-5)  # Versions may add in another order.

    if folder.name == "treebank":  # Such a model is for prediction only.
        return
    resumed = Model.load(path, {}, [data.name])
    kind.run(resumed, data.read_bytes(), training=True)
    assert resumed.last.passes == model_file.read(path)["stages"][-1]["passes"] + 1
