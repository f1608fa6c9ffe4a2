import re

import pytest

from scripts.bench import table
from scripts.bench.harness import Measurement, Result, Run, RunError, measure
from scripts.bench.inputs import Inputs, recipes
from scripts.bench.job import VW, Job, Side
from scripts.bench.jobs import all_jobs, published_jobs
from scripts.bench.scores import Score, accuracy


@pytest.fixture
def inputs(tmp_path):
    return Inputs(tmp_path / "corpora", tmp_path / "work")


def snippet(code, score=None, **fields):
    """A side that runs a line of Python once."""
    return Side(f'-n 1 -r 1 "{code}"', module="timeit", score=score, **fields)


@pytest.mark.parametrize(
    "side",
    [Side("-d {two-lines.vw} -l 0", VW), Side("-d /dev/stdin -l 0", VW, pipe="two-lines.vw")],
    ids=["file", "pipe"],
)
def test_the_loss_is_read_from_the_summary(inputs, side):
    assert measure(Job("toy", "A toy", side), inputs, 1).ours.score == Score("loss", 1.0)


def test_sides_alternate(inputs, tmp_path):
    log = tmp_path / "log"
    ours, peer = (snippet(f"open('{log}', 'a').write('{mark}')") for mark in "op")
    result = measure(Job("toy", "A toy", ours, peer), inputs, 2)
    assert log.read_text() == "opop"
    assert len(result.ours.runs) == len(result.peer.runs) == 2


def test_only_a_cold_job_finds_the_cache_empty_each_time(inputs):
    side = snippet("import os; os.mkdir(os.environ['L2S_CACHE_DIR'])")
    assert len(measure(Job("toy", "A toy", side, cold=True), inputs, 2).ours.runs) == 2
    with pytest.raises(RunError, match="FileExistsError"):
        measure(Job("toy", "A toy", side), inputs, 2)


def test_an_installed_package_is_run_in_place_of_the_checkout(inputs, tmp_path):
    (package := tmp_path / "installed" / "l2s_cli").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text("import sys; print('average loss = 7', file=sys.stderr)")
    assert measure(Job("toy", "A toy", Side("")), inputs, 1, package.parent).ours.score == Score("loss", 7)


def test_peak_memory_is_the_childs_alone(inputs):
    ballast = b"x" * 150_000_000
    result = measure(Job("toy", "A toy", snippet("pass"), snippet("bytearray(b'x') * 80_000_000")), inputs, 1)
    assert result.ours.peak_bytes < 80e6 < result.peer.peak_bytes < len(ballast)


def test_accuracy_needs_one_prediction_a_label(inputs):
    def job(predictions):
        return Job(
            "toy", "A toy", snippet(f"open('predictions', 'w').write('{predictions}')", accuracy("two-lines.vw"))
        )

    assert measure(job("1 1"), inputs, 1).ours.score == Score("accuracy", 50)
    with pytest.raises(RunError, match="1 predictions for the 2 labels"):
        measure(job("1"), inputs, 1)


def test_a_row_has_the_best_time_and_the_highest_memory():
    ours = Measurement("l2s_cli", [Run(2, 30_000_000), Run(1, 20_000_000)], Score("loss", 0.25), 1_500_000)
    peer = Measurement(VW, [Run(4, 50_000_000)], Score("loss", 0.5))
    assert table.row(Result("toy", "a|b", ours, peer)) == (
        r"| a\|b | VW | 1.00 / 4.00 | 4.0× | 30 / 50 | 1.5 / – | loss 0.25 / 0.5 |"
    )


def test_jobs_have_distinct_names_and_known_inputs():
    jobs = all_jobs()
    assert len({job.name for job in jobs}) == len({job.title for job in jobs}) == len(jobs) > 0
    assert {"news/passes-1gb", "news/oaa-1gb"} & {job.name for job in published_jobs()} == {"news/passes-1gb"}
    for side in (side for job in jobs for side in (job.ours, job.peer) if side):
        names = re.findall(r"\{(.+?)\}", " ".join([side.arguments, *side.before, *side.after]))
        assert {*names, side.pipe} <= {*recipes(), None}
