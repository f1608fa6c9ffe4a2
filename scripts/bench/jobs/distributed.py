"""The parser trained by two Dask workers on this machine. The peer is l2s in one process."""

from scripts.bench.job import Job
from scripts.bench.jobs.parsing import OURS, TEST, TRAIN, train

IN_BEAM = "--search_beam 8 --search_beam_training paths"


def job(name: str, options: str, large: bool = False) -> Job:
    alone = f"{OURS} {options}"
    sides = train(TRAIN, f"{alone} --workers 2", TEST), train(TRAIN, alone, TEST)
    return Job(f"distributed/{name}", *sides, target="1.6×, within 0.3", large=large)


JOBS = [job("parser", "--passes 10"), job("parser-beam", f"--passes 10 {IN_BEAM}", large=True)]
