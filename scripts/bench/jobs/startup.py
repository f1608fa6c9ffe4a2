"""What a run costs before it reads any data, with and without compiled code at hand."""

from scripts.bench.job import Job, Side, beside_vw

TWO_LINES = Side("-d {two-lines.vw}")

JOBS = [
    beside_vw("startup/two-lines", TWO_LINES, target="0.29× (3.5 times the time)"),
    Job("startup/first-run", TWO_LINES, target="under 30 s", cold=True),
]
