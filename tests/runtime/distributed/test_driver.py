"""On a real scheduler and worker processes, which the tests start on loopback."""

import os
import signal

import psutil
import pytest

from l2s_cli import Estimator, L2sError
from l2s_cli.runtime.distributed import cluster, driver
from l2s_cli.runtime.distributed.cluster import connected
from tests.runtime.test_ordering import rows, text
from tests.support import DATA

TAGGING, TOPICS = DATA / "tagging.train.vw", DATA / "topics.train.vw"
OWN_TASK = """
from l2s_cli import task

@task(hamming=True)
def own(search, sentence):
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)
"""


@pytest.fixture(scope="module")
def client():
    with connected(None, 2) as made:
        yield made


@pytest.fixture
def address(client):
    return client.scheduler.address


def saved(estimator, path):
    estimator.save(path)
    return path.read_bytes()


def test_the_local_cluster_listens_on_loopback_alone(client):
    family = [psutil.Process(), *(psutil.Process(pid) for pid in client.run(os.getpid).values())]
    listening = [one.laddr.ip for process in family for one in process.net_connections() if one.status == "LISTEN"]
    assert len(family) == 3
    assert set(listening) == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (TOPICS, {"oaa": True, "l2": 1e-4}),
        (DATA / "sentiment.train.vw", {"loss_function": "logistic"}),
        (TOPICS, {"oaa": True, "ftrl": True, "ftrl_alpha": 0.1, "l1": 0.1}),
        (TAGGING, {"search_task": "sequence"}),
        (TAGGING, {"search_task": "sequence", "ftrl": True}),
        (TAGGING, {"search_task": "sequence", "structured": "crf", "l1": 0.1}),
        (TAGGING, {"search_task": "sequence", "search_algorithm": "searn", "search_reduction": "csoaa"}),
    ],
)
def test_workers_learn_what_one_process_does(address, data, options):
    options = options | {"passes": 4, "holdout_off": True}
    alone, together = Estimator(**options).fit(data), Estimator(**options, scheduler=address).fit(data)
    assert together.score(data) == pytest.approx(alone.score(data), abs=0.03)
    assert list(together.classes_) == list(alone.classes_)
    assert len(together.curve_) == 4


def test_one_shard_mixed_once_is_one_process(address):
    options = {"oaa": 4, "passes": 3, "loss_function": "logistic", "decay_learning_rate": 0.5}
    alone, together = Estimator(**options), Estimator(**options, scheduler=address, workers=1, mixes_per_pass=1)
    assert together.fit(TOPICS).predict_proba(TOPICS) == pytest.approx(alone.fit(TOPICS).predict_proba(TOPICS), 1e-4)
    assert together.curve_[-1] == pytest.approx(alone.curve_[-1])


def test_a_users_task_file_from_the_shell(l2s, address, tmp_path):
    (tmp_path / "own.py").write_text(OWN_TASK)
    (tmp_path / "data.vw").write_text(TAGGING.read_text() + "\n1 | a:1,5\n")
    line = f"train data.vw --search_task own.py --passes 2 --scheduler {address} -f model"
    done = l2s(line, "--skip_bad_lines")
    assert "pass 2 on 2 shards" in done.stderr
    assert "bad examples skipped = 1" in done.stderr
    assert Estimator.load(tmp_path / "model", search_task=str(tmp_path / "own.py")).score(TAGGING) > 0.9
    failed = l2s(line, "--search", "20", fails=True).stderr
    assert f"data.vw:{TAGGING.read_text().count(chr(10)) + 2}: '1,5' has a decimal comma" in failed
    assert Estimator.load(tmp_path / "model.partial", search_task=str(tmp_path / "own.py")).score(TAGGING) > 0.5


def test_workers_starts_its_own_cluster_and_gives_the_same_model(l2s, address, tmp_path):
    assert l2s(f"train {TOPICS} --oaa 4 --passes 2 --workers 2 -f model --quiet").stderr == ""
    fitted = Estimator(oaa=4, passes=2, scheduler=address).fit(TOPICS)
    assert saved(fitted, tmp_path / "other") == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize("line", ["--workers 2", f"{TOPICS} --workers 2 -p out", f"{TOPICS} --mixes_per_pass 2"])
def test_what_workers_cannot_do_is_refused(l2s, line):
    assert any(cause in l2s(line, fails=True).stderr for cause in ("a pipe", "cannot be used", "no effect"))


def test_a_worker_killed_in_the_middle_of_a_pass_changes_nothing(client, address, tmp_path, monkeypatch):
    options = {"search_task": "sequence", "search_algorithm": "searn", "passes": 3, "scheduler": address, "workers": 2}
    undisturbed = saved(Estimator(**options).fit(TAGGING), tmp_path / "model")
    submit, processes = driver.Driver._submit, client.run(os.getpid)

    def submit_and_kill(self, order, shard, living):
        """The worker is stopped before it is given its round, so it is sure to die with the round unfinished."""
        victim = processes.pop(self._homes[shard], None) if order.round == 4 and shard == 1 else None
        if victim and not order.plan:
            os.kill(victim, signal.SIGSTOP)
        running = submit(self, order, shard, living)
        if victim and not order.plan:
            os.kill(victim, signal.SIGKILL)
        return running

    monkeypatch.setattr(driver.Driver, "_submit", submit_and_kill)
    assert saved(Estimator(**options).fit(TAGGING), tmp_path / "model") == undisturbed
    assert len(processes) < 2


def test_all_workers_killed_at_once_changes_nothing(client, address, tmp_path, monkeypatch):
    options = {"oaa": 4, "passes": 3, "scheduler": address, "workers": 2}
    undisturbed = saved(Estimator(**options).fit(TOPICS), tmp_path / "model")
    client.wait_for_workers(2)
    send, processes = driver.Driver._send, list(client.run(os.getpid).values())

    def send_and_kill(self, changes):
        victims = [processes.pop() for _ in processes.copy()] if changes else []
        for victim in victims:
            os.kill(victim, signal.SIGSTOP)
        send(self, changes)
        for victim in victims:
            os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(driver.Driver, "_send", send_and_kill)
    assert saved(Estimator(**options).fit(TOPICS), tmp_path / "model") == undisturbed
    assert not processes


def test_paused_workers_are_passed_over_or_named(client, address, tmp_path, monkeypatch):
    def set_status(name, dask_worker):
        from distributed.core import Status

        dask_worker.status = Status[name]

    client.wait_for_workers(2)
    options, workers = {"oaa": 4, "passes": 2, "scheduler": address, "workers": 2}, sorted(client.nthreads())
    undisturbed, send = saved(Estimator(**options).fit(TOPICS), tmp_path / "model"), driver.Driver._send
    monkeypatch.setattr(cluster, "PATIENCE", 1)

    def pause_and_send(self, changes):
        if changes:
            client.run(set_status, "paused", workers=paused)
        send(self, changes)

    monkeypatch.setattr(driver.Driver, "_send", pause_and_send)
    try:
        paused = workers[:1]
        assert saved(Estimator(**options).fit(TOPICS), tmp_path / "model") == undisturbed
        paused = workers
        with pytest.raises(L2sError, match="paused near their memory limit"):
            Estimator(**options).fit(TOPICS)
    finally:
        client.run(set_status, "running")


def test_workers_with_other_code_are_refused(address, monkeypatch):
    monkeypatch.setattr(cluster, "_version_finder", lambda: lambda: f"the l2s of process {os.getpid()}")
    with pytest.raises(L2sError, match="install the same"):
        Estimator(oaa=4, scheduler=address).fit(TOPICS)


def test_a_relative_path_in_an_option(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "allowed").write_text("1:2\n2:1\n")
    (tmp_path / "data.vw").write_text("1 | a\n2 | a\n1 | a\n\n" * 30)
    options = {"search_task": "sequence", "search": 2, "search_allowed_transitions": "allowed", "passes": 3}
    assert Estimator(**options, scheduler=address).fit("data.vw").score("data.vw") == 1


def test_workers_shuffle_a_file_that_is_grouped_by_class(address, tmp_path):
    (tmp_path / "sorted").write_text(text(sorted(rows(2000, 4, seed=0))))
    (tmp_path / "test").write_text(text(rows(400, 4, seed=1)))
    assert Estimator(oaa=4, scheduler=address).fit(tmp_path / "sorted").score(tmp_path / "test") > 0.95


def test_python_values_reach_the_workers(address):
    X, y = [{"w": word} for word in ("red", "green", "blue")] * 40, ["a b", 2, "c"] * 40
    assert Estimator(oaa=True, scheduler=address).fit(iter(X), iter(y)).predict(X[:3]) == y[:3]
    words, tags = [["Ada", "met", "New York"]] * 40, [["name", "verb", "a place"]] * 40
    assert Estimator(search_task="sequence", scheduler=address).fit(words, tags).predict(words[:1]) == tags[:1]
    lines = iter(["1 | a", "2 | b", "2 | c"] * 40)
    assert Estimator(oaa=2, scheduler=address).fit(lines).predict(["| a", "| b"]) == [1, 2]
