"""What a benchmark job is. The modules in `jobs/` hold the jobs themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scripts.bench.scores import Scorer, average_loss

L2S = "l2s_cli"
VW = "vowpalwabbit"


@dataclass(frozen=True)
class Side:
    """One program's part in a job, run as `python -m MODULE ARGUMENTS` in an empty folder of its own.

    In arguments, `{name}` stands for the path of that input in `inputs.RECIPES`.
    """

    arguments: str  # the command that is timed; its stdout goes to the file `stdout`
    module: str = L2S
    pipe: str | None = None  # the name of an input to feed to the timed command through a pipe
    before: Sequence[str] = ()  # untimed commands, run once: to train the model that is timed, say
    after: Sequence[str] = ()  # untimed commands, run once: to predict for the scorer, say
    score: Scorer | None = average_loss  # sees what the last command left
    one_core: bool = False  # the timed command may use only one, where the system can hold it to that


@dataclass(frozen=True)
class Job:
    name: str  # what --only matches
    title: str  # what the table calls it
    ours: Side
    peer: Side | None = None
    large: bool = False  # runs only with --large
    cold: bool = False  # every run starts with an empty cache of compiled code
    editable: bool = False  # runs the checkout even when there is a wheel


def beside_vw(name: str, title: str, side: Side, *, large: bool = False) -> Job:
    """A job in which l2s and Vowpal Wabbit are given the very same command lines."""
    return Job(name, title, side, replace(side, module=VW), large)
