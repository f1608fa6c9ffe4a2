"""A model's weights in the layout of VW's `--readable_model --predict_only_model`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from l2s_cli.options import declared_in
from l2s_cli.reductions.learner import Learner
from l2s_cli.runtime.catalogue import SECTIONS
from l2s_cli.runtime.model import Contents
from l2s_cli.scorers import Scorer, ScorerState

if TYPE_CHECKING:
    from l2s_cli.formats.template_names import TemplateNames
    from l2s_cli.formats.vw_names import FeatureNames


def _header(contents: Contents) -> str:
    options, bounds = contents["options"], contents["learner"].get("range", {"lowest": 0, "highest": 0})
    words = []
    for option in declared_in(SECTIONS):
        value = options.get(option.name)
        if value is not None and value != option.default and option.name not in ("bit_precision", "learning_rate"):
            for one in value if option.repeats else [value]:
                words.append(f"--{option.name}" if one is True else f"--{option.name} {one}")
    lines = ["Version l2s", "Id ", f"Min label:{bounds['lowest']:g}", f"Max label:{bounds['highest']:g}"]
    lines += [f"bits:{options.get('bit_precision') or 32}", "lda:0"]
    for name, title in (("ngram", "ngram"), ("skips", "skip")):
        values = options.get(name, ())
        lines.append(f"{len(values)} {title}:" + "".join(f"{value} " for value in values))
    return "\n".join([*lines, " ".join(["options:", *words]), "Checksum: 0", ""])


def _table(scorer: Scorer, state: ScorerState, names: "FeatureNames | TemplateNames | None") -> Iterator[bytes]:
    keys, classes, values = scorer.weights(state)
    slots = scorer.slot(keys, classes)
    order, named = np.argsort(slots), names.by_key(scorer.key_mask) if names else {}
    for key, lane, slot, value in zip(*(column[order].tolist() for column in (keys, classes, slots, values))):
        name = f"{named[key]}{f'[{lane}]' if lane else ''}:" if key in named else ""
        yield f"{name}{slot}:{value:g}\n".encode()


def list_weights(contents: Contents, learner: Learner, names: "FeatureNames | TemplateNames | None") -> Iterator[bytes]:
    """A header, and then each table after a line `:N`. A weight whose name is unknown is listed without."""
    yield _header(contents).encode(errors="surrogateescape")
    saved = contents["learner"]
    states = saved["learners"]["current"] if "learners" in saved else [saved["weights"]]
    for number, (scorer, state) in enumerate(zip(learner.scorers(), states)):
        yield b":%d\n" % number
        yield from _table(scorer, state, names)
