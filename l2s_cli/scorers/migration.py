"""Scorers as format 1 of the model file saved them: each feature had a bit for each class, set if it had a cell."""

from typing import Any

import numpy as np

from l2s_cli.scorers.linear.packing import AS_STORED


def _least_key_bits(old: dict[str, Any], bits: int | None) -> int:
    """Format 1 does not say how many of -b's bits its keys have, and new labels must not take any of them.

    Its width tells, but for two classes, whose keys have one bit more than those of three or four. That shows in them.
    """
    if bits is None:
        return 0
    width = old["initial"].shape[1]
    return int(max(bits - (width - 1).bit_length(), int(old["keys"].max(initial=0)).bit_length()))


def _scorer(old: dict[str, Any], regressor: dict[str, Any] | None, bits: int | None) -> dict[str, Any]:
    width = old["initial"].shape[1]
    new = AS_STORED | {name: old[name] for name in ("keys", "values", "shrinkage", "threshold", "clock")}
    new |= {"initial": old["initial"][:, 0].copy(), "averaged": old["clock"] > 1}
    new["least_key_bits"] = _least_key_bits(old, bits)
    touched = old["touched"].reshape(len(old["keys"]), (width + 7) // 8)
    if width == 1:
        new["keys"] = old["keys"][touched[:, 0] > 0]
    else:
        rows, places = np.nonzero(touched)
        which, bit = np.nonzero(np.unpackbits(touched[rows, places][:, None], axis=1, bitorder="little"))
        new["counts"] = np.bincount(rows[which], minlength=len(touched)).astype(np.uint32)
        new["columns"] = (8 * places[which] + bit).astype(np.uint32)
    if regressor is None:
        return new | {"rule": {"name": "adagrad", "time": 0.0}}
    return new | {"rule": {"name": "vw"} | {name: regressor[name] for name in ("decay", "time", "norms", "totals")}}


def _range(regressor: dict[str, Any]) -> dict[str, float]:
    return {name: regressor[name] for name in ("lowest", "highest")}


def from_format_1(state: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """The state of a learner that has these saved options, with its scorers in today's form."""
    bits = options.get("bit_precision")
    if "touched" in state.get("weights", ()):
        new = {name: part for name, part in state.items() if name != "regressor"}
        new["weights"] = _scorer(state["weights"], state.get("regressor"), bits)
        if "regressor" in state:
            new["range"] = _range(state["regressor"])
        return new
    if "regressors" in state.get("learners", ()):
        current, members, regressors = (state["learners"][name] for name in ("current", "members", "regressors"))
        learners = {
            "current": [
                _scorer(*pair, bits) for pair in zip(current, regressors or [None] * len(current), strict=True)
            ],
            "members": [[_scorer(table, None, bits) for table in member] for member in members],
            "ranges": [_range(regressor) for regressor in regressors],
        }
        return state | {"learners": learners}
    return state
