"""Feed the readers and the model loader damaged input, with bounds checks on: `make fuzz`.

Compiled code that indexes with a number from a file could corrupt memory. Whatever the input, a run must
succeed or end in one of our own errors; an index out of bounds, or any other exception, is a finding.
"""

import copy
import os
import random
import re
import time
import traceback
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from typing import Any

import click
import numpy as np

from l2s_cli.errors import L2sError, TaskError
from l2s_cli.runtime.model import Contents, Model
from scripts.files import CHECKOUT
from scripts.kinds import KINDS, Kind

_PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t |:,.-_#()[]{}\"'=/\0\x80\xc3\xf0\xff"),
    *b"0 1 -1 2 99 65536 2147483648 99999999999999999999 1e38 1e-40 nan 0x1f shared B- I-X null".split(),
    b"\n\n",
    b"x" * 300,
]
_NUMBERS = [0, 1, -1, 2, 7, 255, 1000, 2**31 - 1]
FINDINGS = CHECKOUT / "build" / "fuzz"


def damage_text(text: bytes, draw: random.Random) -> bytes:
    parts = re.split(rb"([\s|:,]|\d+)", text)
    for _ in range(draw.choice([1, 1, 2, 5])):
        at = draw.randrange(len(parts))
        stop = at + draw.choice([0, 1, 1, 1, 3, 40])
        parts[at:stop] = draw.choice([[draw.choice(_PIECES)], [draw.choice(parts)], [b""], parts[at:stop] * 2])
    damaged = b"".join(parts)
    return damaged[: draw.randrange(len(damaged) + 1)] if draw.random() < 0.1 else damaged


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    for name in list(holder) if isinstance(holder, dict) else range(min(len(holder), 8)):
        yield holder, name
        if isinstance(holder[name], dict | list):
            yield from _places(holder[name])


def damage_model(contents: Contents, draw: random.Random) -> Contents:
    """As if the file had been edited and given a right checksum again."""
    contents = copy.deepcopy(contents)
    holder, name = draw.choice(list(_places(contents)))
    value = holder[name]
    if isinstance(value, np.ndarray) and value.size and draw.random() < 0.7:
        value.flat[draw.randrange(value.size)] = np.array(draw.choice(_NUMBERS)).astype(value.dtype)
    elif isinstance(value, np.ndarray | list | str) and draw.random() < 0.8:
        holder[name] = value[: draw.randrange(len(value) + 1)]
    else:
        holder[name] = draw.choice([*_NUMBERS, *_NUMBERS, None, "x", [], 0.5])
    return contents


def _trials(kind: Kind, draw: random.Random) -> Iterator[tuple[bytes | None, Callable[[], object]]]:
    text = kind.text()
    contents = kind.train(text, passes=1).contents()
    new = kind.raw_text.encode() or text
    while True:
        bad, broken = damage_text(text, draw), damage_model(contents, draw)
        yield bad, lambda bad=bad: kind.train(bad, passes=1)  # type: ignore[misc]
        bad = damage_text(new, draw) if kind.raw_text else bad
        yield bad, lambda bad=bad: kind.run(Model({}, contents), bad, training=False)  # type: ignore[misc]
        yield None, lambda broken=broken: kind.run(Model({}, broken), new, draw.random() < 0.5)  # type: ignore[misc]


def _finding(trial: Callable[[], object], model_is_whole: bool) -> str | None:
    try:
        trial()
    except L2sError as error:
        task_has_bug = isinstance(error, TaskError) and model_is_whole
        return traceback.format_exc(-2) if task_has_bug or "out of bounds" in str(error.__cause__) else None
    except Exception:
        return traceback.format_exc(-2)
    return None


@click.command(context_settings={"show_default": True})
@click.option("--only", metavar="PATTERN", default="*", help="The kinds of model to try.")
@click.option("--seconds", default=10.0, help="How long to spend on each kind.")
@click.option("--seed", default=0)
def main(only: str, seconds: float, seed: int) -> None:
    os.environ["L2S_BOUNDS_CHECK"] = "1"
    found = set()
    for name in (name for name in KINDS if fnmatch(name, only)):
        deadline = count = 0
        for count, (text, trial) in enumerate(_trials(KINDS[name], random.Random(seed)), 1):
            if (finding := _finding(trial, text is not None)) and (gist := re.sub(r"\d+", "", finding)) not in found:
                found.add(gist)
                FINDINGS.mkdir(parents=True, exist_ok=True)
                (FINDINGS / f"{name}.{count}").write_bytes(text or b"")
                click.echo(f"{name}, trial {count}, damaged {'model' if text is None else 'input'}:\n{finding}")
            if count <= 3:  # The first of each sort compile.
                deadline = int(time.process_time() + seconds)
            elif time.process_time() > deadline:
                break
        click.echo(f"{name}: {count} trials")
    if found:
        raise click.ClickException(f"{len(found)} findings; their inputs are in {FINDINGS}")


if __name__ == "__main__":
    main()
