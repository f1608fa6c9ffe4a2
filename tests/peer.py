"""The same command line given to l2s and to VW's wheel, both inside the test's own process, and data for them."""

import contextlib
import io
import os
import random
import re
import signal
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from l2s_cli.cli.dispatch import run

NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?")
WORDS = ["the", "Cat", "sat", "on", "an", "MAT", "12", "007", "e.g.", "x-1", "unbelievable", "Dr.", "-3", "b2b"]


class Done(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def loss(self):
        return float(re.search(r"^average loss = (\S+)", self.stderr, re.MULTILINE)[1])


def command(line, *more):
    out, errors = Path(".stdout"), io.StringIO()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        with (
            Path(os.devnull).open() as nothing,
            mock.patch("sys.stdin", nothing),
            out.open("w") as file,
            contextlib.redirect_stdout(file),
            contextlib.redirect_stderr(errors),
        ):
            status = run([*line.split(), *more])
    finally:
        signal.set_wakeup_fd(-1)
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return Done(status, out.read_text(), re.sub(r"l2s: compiling.*\n", "", errors.getvalue()))


def ours(line, *more):
    done = command(line, *more)
    assert done.status == 0, done.stderr
    return done


def refusal(line, *more):
    done = command(line, "--quiet", *more)
    assert done.status == 1
    assert done.stderr.count("\n") == 1
    return done.stderr


def theirs(line):
    """Run VW, and return its average loss on the examples that it trained on."""
    import vowpalwabbit

    workspace = vowpalwabbit.Workspace(arg_list=[*line.split(), "--quiet"])
    loss = workspace.get_sum_loss() / max(workspace.get_weighted_examples(), 1)
    workspace.finish()
    return loss


def write(text, name="data"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def assert_alike(text, expected):
    """The same layout, with numbers within 1e-4."""
    assert NUMBER.sub("N", text) == NUMBER.sub("N", expected)
    numbers, wanted = ([float(number) for number in NUMBER.findall(one)] for one in (text, expected))
    assert wanted
    assert numbers == pytest.approx(wanted, abs=1e-4, rel=1e-4)


def assert_same_as_vw(text, options, outputs=("-p", "-r")):
    write(text)
    done = ours(f"-d data {options} " + " ".join(f"{output} ours{output}" for output in outputs))
    loss = theirs(f"-d data {options} " + " ".join(f"{output} vw{output}" for output in outputs))
    for output in outputs:
        assert_alike(Path(f"ours{output}").read_text(), Path(f"vw{output}").read_text())
    return done, loss


def features(draws):
    def word():
        return draws.choice(WORDS) + draws.choice(["", "", "", ":0.5", ":-2", ":1.5e-1"])

    spaces = draws.sample(["a", "ab", "b", "c:2", ""], draws.randint(2, 4))
    return " ".join(f"|{space} {' '.join(word() for _ in range(draws.randint(1, 4)))}" for space in spaces)


def stream(kind, count=40, seed=0):
    """Examples with labels of a kind: real, sign, class, costs or candidates."""
    draws = random.Random(seed)

    def example(number):
        if kind == "candidates":
            lines = [f"{k}:{draws.randint(0, 8) / 4} {features(draws)}\n" for k in range(1, draws.randint(3, 5))]
            return f"shared |s {draws.choice(WORDS)}\n" * (number % 2) + "".join(lines) + "\n"
        weight = draws.choice(["", "", " 2", " 0.5"])
        label = {
            "real": f"{draws.uniform(-1, 2):.3f}{weight}",
            "sign": f"{draws.choice([-1, 1])}{weight}",
            "class": f"{draws.randint(1, 3)}{weight}",
            "costs": " ".join(f"{k}:{draws.randint(0, 8) / 4}" for k in draws.sample([1, 2, 3], draws.randint(2, 3))),
        }[kind]
        return f"{label} {'tag' * (number % 5 == 0)}{features(draws)}\n"

    return "".join(map(example, range(count)))
