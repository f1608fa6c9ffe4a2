"""What a run costs before it reads any data, with and without compiled code in the cache."""

from dataclasses import replace

from scripts.bench.job import Job, Side, beside_vw

TWO_LINES = Side("-d {two-lines.vw}")

JOBS = [
    beside_vw("startup/two-lines", "Two lines", TWO_LINES),
    replace(beside_vw("startup/first-run", "Two lines, as the first run on a machine", TWO_LINES), cold=True),
    Job("startup/editable", "Two lines, as the first run in an editable checkout", TWO_LINES, cold=True, editable=True),
]
