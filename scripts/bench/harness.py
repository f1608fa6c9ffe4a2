"""Run a job's sides in turn, as whole processes, and measure them."""

import compileall
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.bench.inputs import Inputs
from scripts.bench.job import Job, Side
from scripts.bench.scores import Outcome, Score
from scripts.files import CHECKOUT

STOPWATCH = Path(__file__).with_name("stopwatch.py")
ENOUGH_SECONDS = 4  # A side that has run this long is not repeated.


class RunError(Exception):
    """A command failed, or left nothing that can be scored."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Measurement:
    module: str
    runs: list[Run]
    score: Score | None
    model_bytes: int | None = None  # Of the file `model`, if the side left one.

    @property
    def seconds(self) -> float:
        return min(run.seconds for run in self.runs)

    @property
    def peak_bytes(self) -> int:
        return max(run.peak_bytes for run in self.runs)


@dataclass(frozen=True)
class Result:
    job: str
    title: str
    ours: Measurement
    peer: Measurement | None = None


def _keep_to_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


class Runner:
    """Runs one side's commands in a folder of its own."""

    def __init__(self, side: Side, inputs: Inputs, folder: Path, package: Path, *, cold: bool) -> None:
        """`package` is the folder from which l2s is imported."""
        self.side = side
        self.inputs = inputs
        self.folder = folder
        self.cold = cold
        self.cache = (folder if cold else inputs.work) / "compiled"
        self.python_path = os.pathsep.join(map(str, dict.fromkeys([package, CHECKOUT])))
        self.runs: list[Run] = []

    def start(self) -> None:
        for arguments in self.side.before:
            self._run(arguments)

    def run(self) -> Run:
        if self.cold and self.cache.exists():
            shutil.rmtree(self.cache)
        return self._run(self.side.arguments, self.side.pipe, self.side.one_core)

    def time(self) -> None:
        """Add a timed run. Unless the job is cold, one that had to compile does not count."""
        run = self.run()
        compiled = "l2s: compiling" in (self.folder / "stderr").read_text(errors="replace")
        self.runs.append(self.run() if compiled and not self.cold else run)

    def finish(self) -> Measurement:
        for arguments in self.side.after:
            self._run(arguments)
        try:
            score = self.side.score(Outcome(self.folder, self.inputs)) if self.side.score else None
        except (OSError, ValueError) as error:
            raise RunError(f"cannot score {self.side.module}: {error}") from error
        model = self.folder / "model"
        return Measurement(self.side.module, self.runs, score, model.stat().st_size if model.exists() else None)

    def _run(self, arguments: str, pipe: str | None = None, one_core: bool = False) -> Run:
        words = [
            re.sub(r"\{(.+?)\}", lambda name: str(self.inputs.path(name[1])), word) for word in shlex.split(arguments)
        ]
        command = [sys.executable, "-m", self.side.module, *words]
        with ExitStack() as stack:
            cat = pipe and stack.enter_context(
                subprocess.Popen(["cat", self.inputs.path(pipe)], stdout=subprocess.PIPE)
            )
            status = subprocess.call(
                [sys.executable, "-I", "-S", STOPWATCH, "usage", *command],
                cwd=self.folder,
                preexec_fn=_keep_to_one_core if one_core else None,
                env={**os.environ, "L2S_CACHE_DIR": str(self.cache), "PYTHONPATH": self.python_path},
                stdin=cat.stdout if cat else subprocess.DEVNULL,
                stdout=stack.enter_context((self.folder / "stdout").open("wb")),
                stderr=stack.enter_context((self.folder / "stderr").open("wb")),
            )
        if status:
            last_lines = (self.folder / "stderr").read_text(errors="replace").splitlines()[-10:]
            raise RunError("\n".join([f"{shlex.join(command)} exited with {status}", *last_lines]))
        seconds, peak_bytes = (self.folder / "usage").read_text().split()
        return Run(float(seconds), int(peak_bytes))


def install(wheel: Path, folder: Path) -> None:
    """Install the package alone. Its dependencies, and the peers, are this environment's."""
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-index", "--target", str(folder)]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)


def measure(job: Job, inputs: Inputs, repeats: int, package: Path = CHECKOUT) -> Result:
    """Time the sides alternately, so that a change in the machine's load falls on both."""
    inputs.work.mkdir(parents=True, exist_ok=True)
    package = CHECKOUT if job.editable else package
    compileall.compile_dir(package / "l2s_cli", quiet=1)  # As pip does on installing, and has done for the peers.
    with ExitStack() as stack:
        runners = [
            Runner(side, inputs, Path(stack.enter_context(TemporaryDirectory(dir=inputs.work))), package, cold=job.cold)
            for side in (job.ours, job.peer)
            if side
        ]
        for runner in runners:
            runner.start()
        for _ in range(repeats):
            for runner in runners:
                if sum(run.seconds for run in runner.runs) < ENOUGH_SECONDS:
                    runner.time()
        return Result(job.name, job.title, *(runner.finish() for runner in runners))
