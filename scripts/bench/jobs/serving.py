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


def job(name: str, way: str, title: str) -> Job:
    return Job(f"serving/{name}", f"Classify 205,000 lines {title}", client(L2S, way), client(VW, way))


JOBS = [
    job("pipe-round-trips", "pipe", "one by one through a pipe"),
    job("daemon-round-trips", "daemon", "one by one through a daemon"),
    job("python-round-trips", "python", "one by one from Python"),
    job("daemon-stream", "daemon-stream", "streamed to a daemon"),
    job("python-list", "python-list", "as a list from Python"),
]
