"""205,000 short lines classified for another program: a line at a time, each awaited, and all at once.

The peer is the same client, asking Vowpal Wabbit. While it runs, VW's daemon listens on every interface, as it
always does.
"""

from scripts.bench.job import L2S, VW, Job, Side
from scripts.bench.scores import accuracy

LINES = "pos.lines.vw"
RECIPES = {LINES: lambda inputs: filter(str.strip, inputs.repeated("pos.train.vw", 1))}


def client(program: str, way: str) -> Side:
    return Side(
        f"{program} {way} {{{LINES}}}",
        module="scripts.bench.clients",
        before=[f"{program} train {{{LINES}}}"],
        score=accuracy(LINES, "stdout"),
    )


def job(name: str, way: str, target: str) -> Job:
    return Job(f"serving/{name}", client(L2S, way), client(VW, way), target)


JOBS = [
    job("pipe-round-trips", "pipe", "1×"),
    job("daemon-round-trips", "daemon", "1×"),
    job("python-round-trips", "python", "1×"),
    job("daemon-stream", "daemon-stream", "3×"),
    job("python-list", "python-list", "3×"),
]
