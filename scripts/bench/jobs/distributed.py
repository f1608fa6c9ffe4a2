"""The parser trained by two Dask workers on this machine. The peer is l2s in one process."""

from scripts.bench.job import Job
from scripts.bench.jobs.parsing import OURS, TEST, TRAIN, train

IN_BEAM = "--search_beam 8 --search_beam_training paths"


def job(name: str, title: str, options: str, large: bool = False) -> Job:
    alone = f"{OURS} {options}"
    sides = train(TRAIN, f"{alone} --workers 2", TEST), train(TRAIN, alone, TEST)
    return Job(f"distributed/{name}", f"{title} on two workers, against one", *sides, large=large)


JOBS = [
    job("parser", "Train the parser", "--passes 10"),
    job("parser-beam", "Train the parser with a beam", f"--passes 10 {IN_BEAM}", large=True),
]
