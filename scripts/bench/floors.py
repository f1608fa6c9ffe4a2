"""The least time that some jobs could take on this machine: `python -m scripts.bench.floors FOLDER`.

Each floor is one step that no implementation can leave out, done alone and with nothing else.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from l2s_cli.features.block import Block
from l2s_cli.features.vectors import NO_LINE, Features, Recipe, gather
from l2s_cli.formats import vw_labels
from l2s_cli.formats.source import Source
from l2s_cli.formats.vw_text import VwText
from l2s_cli.linear.weights import Weights
from l2s_cli.native import Vector, entry
from l2s_cli.options import Settings
from scripts.bench.inputs import Inputs
from scripts.files import corpora_folder

_CROSSED: dict[str, tuple[dict[str, tuple[str, ...]], int]] = {
    "quadratic": ({"quadratic": ("ui", "uc", "ic")}, 24),
    "wildcard": ({"quadratic": ("::",)}, 22),
    "cubic": ({"cubic": ("uic",)}, 20),
}
_MODEL_BYTES = 133_000_000  # That of flat/save-model.


@entry
def _place(recipe: Recipe, block: Block, weights: Weights, features: Features, ends: Vector[int]) -> None:
    features.resize(0)
    ends.size = 0
    for line in range(len(block.lines)):
        gather(recipe, block, line, NO_LINE, features)
        ends.push(len(features))
    weights.place(features, 0, len(features))


@entry
def _touch(weights: Weights, features: Features, ends: Vector[int]) -> None:
    """VW's update visits an example's weights three times, and each visit needs the outcome of the last."""
    first = 0
    for stop in ends:
        weights.fetch(features, first, stop)
        for plane in (0, 1, 0):
            for i in range(first, stop):
                weights.values[features.at[i] + plane] += 1.0
        first = stop


def _seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def touching_weights(path: Path, options: dict[str, tuple[str, ...]], bits: int) -> float:
    settings, weights, features, ends = Settings(options), Weights(1, bits), Features(), Vector[int](int)
    weights.spread()
    weights.values.array().fill(1)
    _touch.load()
    recipe, total = Recipe(settings), 0.0
    for block in VwText(settings, vw_labels.REAL).read(Source(str(path))):
        _place(recipe, block, weights, features, ends)
        total += _seconds(lambda: _touch(weights, features, ends))
    return total


def decompressing(path: Path) -> float:
    return _seconds(lambda: sum(map(len, Source(str(path)).pieces())))


def writing(path: Path) -> float:
    data = os.urandom(_MODEL_BYTES)
    try:
        with path.open("wb") as file:
            return _seconds(lambda: (file.write(data), file.flush(), os.fsync(file.fileno())))  # type: ignore[func-returns-value]
    finally:
        path.unlink()


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Print each floor, the best of three, for the inputs in FOLDER."""
    inputs = Inputs(corpora_folder(), folder)
    floors = {
        f"flat/{name}: touching the weights": partial(touching_weights, inputs.path("clicks.vw"), *job)
        for name, job in _CROSSED.items()
    }
    floors["flat/gzip: decompressing"] = partial(decompressing, inputs.path("news.binary.vw.gz"))
    floors["flat/save-model: writing to the disk"] = partial(writing, folder / "floor")
    for name, floor in floors.items():
        click.echo(f"{name} {min(floor() for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
