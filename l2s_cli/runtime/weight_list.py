"""A model's weights in the layout of VW's `--readable_model --predict_only_model`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from l2s_cli.options import declared_in
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.learner import Learner
from l2s_cli.runtime.catalogue import SECTIONS
from l2s_cli.runtime.model import Contents
from l2s_cli.scorers.linear.packing import for_prediction
from l2s_cli.scorers.linear.weights import Weights
from l2s_cli.search.learner import SearchLearner
from l2s_cli.search.task_learner import TaskLearner

if TYPE_CHECKING:
    from l2s_cli.formats.vw_names import FeatureNames


def slot_of(weights: Weights, key: Any, lane: Any) -> Any:
    """VW's number for a weight: classes are rounded up to a power of two, and take its low bits."""
    return (key & weights.mask) << (weights.classes - 1).bit_length() | lane


def _header(contents: Contents) -> str:
    options, bounds = contents["options"], contents["learner"].get("regressor", {"lowest": 0, "highest": 0})
    words = []
    for option in declared_in(SECTIONS):
        value = options.get(option.name)
        if value is not None and value != option.default and option.name not in ("bit_precision", "learning_rate"):
            values = value if option.repeats else [value]
            words += [f"--{option.name}" + f" {one}" * (one is not True) for one in values]
    lines = ["Version l2s", "Id ", f"Min label:{bounds['lowest']:g}", f"Max label:{bounds['highest']:g}"]
    lines += [f"bits:{options.get('bit_precision') or 32}", "lda:0"]
    for name, title in (("ngram", "ngram"), ("skips", "skip")):
        values = options.get(name, ())
        lines.append(f"{len(values)} {title}:" + "".join(f"{value} " for value in values))
    return "\n".join([*lines, " ".join(["options:", *words]), "Checksum: 0", ""])


def _table(weights: Weights, table: dict[str, Any], names: "FeatureNames | None") -> Iterator[bytes]:
    keys = table["keys"].astype(np.int64)
    touched = table["touched"].reshape(len(keys), (weights.width + 7) // 8)
    rows, lanes = np.nonzero(np.unpackbits(touched, axis=1, bitorder="little"))
    slots, values = slot_of(weights, keys[rows], lanes), table["values"][:, 0]
    order = np.argsort(slots)
    order = order[values[order] != 0]
    named = names.by_key(weights.mask) if names else {}
    for key, lane, slot, value in zip(*(column[order].tolist() for column in (keys[rows], lanes, slots, values))):
        name = f"{named[key]}{f'[{lane}]' if lane else ''}:" if key in named else ""
        yield f"{name}{slot}:{value:g}\n".encode()


def list_weights(contents: Contents, learner: Learner, names: "FeatureNames | None") -> Iterator[bytes]:
    """A header, and then each table after a line `:N`. A weight whose name is unknown is listed without."""
    yield _header(contents).encode(errors="surrogateescape")
    if isinstance(learner, FlatLearner):
        tables = [(learner.regressor.weights, contents["learner"]["weights"], False)]
    elif isinstance(learner, SearchLearner):
        saved = zip(learner.learners.current, contents["learner"]["learners"]["current"])
        tables = [(one.weights, table, one.averages()) for one, table in saved]
    else:
        assert isinstance(learner, TaskLearner)
        tables = [(learner.tables()[0], contents["learner"]["weights"], True)]
    for number, (weights, table, averaged) in enumerate(tables):
        yield b":%d\n" % number
        yield from _table(weights, for_prediction(table, averaged), names)
