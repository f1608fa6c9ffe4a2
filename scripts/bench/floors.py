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
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, gather
from l2s_cli.formats import vw_labels
from l2s_cli.formats.source import Source
from l2s_cli.formats.vw_text import VwText
from l2s_cli.native import entry
from l2s_cli.options import Settings
from l2s_cli.scorers import Inputs as ScorerInputs
from l2s_cli.scorers.linear.table import TRAINING_PLANES, Table
from scripts.bench.inputs import Inputs
from scripts.files import corpora_folder

_AHEAD = 64
_CROSSED: dict[str, tuple[dict[str, tuple[str, ...]], int]] = {
    "quadratic": ({"quadratic": ("ui", "uc", "ic")}, 24),
    "wildcard": ({"quadratic": ("::",)}, 22),
}
_MODEL_BYTES = 220_000_000  # That of flat/save-model-x3.


@entry
def _place(pipeline: FeaturePipeline, block: Block, table: Table, inputs: ScorerInputs) -> None:
    inputs.features.resize(0)
    for line in range(len(block.lines)):
        gather(pipeline, block, line, NO_LINE, inputs.features)
    table.locate_densely(inputs, 0, len(inputs.features))


@entry
def _touch(table: Table, inputs: ScorerInputs) -> None:
    """Add to each feature's weight once, fetching far ahead, as if no example had to wait for another."""
    for i in range(len(inputs.features) - _AHEAD):
        table.fetch(inputs, i + _AHEAD, i + _AHEAD + 1)
        table.values[inputs.rows[i]] += 1.0


def _seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def touching_weights(path: Path, options: dict[str, tuple[str, ...]], bits: int) -> float:
    settings, table, inputs = Settings(options), Table(1, bits, TRAINING_PLANES), ScorerInputs()
    table.densify()
    table.values.array().fill(1)
    _touch.load()
    pipeline, total = FeaturePipeline(settings), 0.0
    for block in VwText(settings, vw_labels.REAL).read(Source(str(path))):
        _place(pipeline, block, table, inputs)
        total += _seconds(lambda: _touch(table, inputs))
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
        f"flat/{name}-x3: touching the weights": partial(touching_weights, inputs.path("clicks.x3.vw"), *job)
        for name, job in _CROSSED.items()
    }
    floors["flat/gzip-x3: decompressing"] = partial(decompressing, inputs.path("news.binary.x3.vw.gz"))
    floors["flat/save-model-x3: writing to the disk"] = partial(writing, folder / "floor")
    for name, floor in floors.items():
        click.echo(f"{name} {min(floor() for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
