"""Every server here is one that the test starts, on loopback, on a port that the system picks."""

import contextlib
import gzip
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import DATA

TAGGING, TOPICS = DATA / "tagging.train.vw", DATA / "topics.train.vw"
PATIENCE = 300  # The first run on a machine compiles.
PICKY = """
from l2s_cli import task

@task(hamming=True)
def picky(search, sentence):
    for token in sentence:
        if token.text == "bad":
            token.reject("a bad word")
        if token.text == "bug":
            sentence[99]
        search.output(search.predict(token, reference=token.label))
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Server:
    def __init__(self, folder, line):
        command = [sys.executable, "-m", "l2s_cli", *line.split(), "--foreground", "--port", "0", "--port_file", "port"]
        root = {"PYTHONPATH": str(DATA.parent)}
        self.process = subprocess.Popen(command, cwd=folder, env=os.environ | root, stdin=subprocess.DEVNULL)
        wait_until(lambda: (folder / "port").exists() or self.process.poll() is not None)
        self.port = int((folder / "port").read_text())

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def ask(self, text):
        with self.connect() as client:
            client.sendall(text if isinstance(text, bytes) else text.encode())
            client.shutdown(socket.SHUT_WR)
            return client.makefile().read()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)


@pytest.fixture
def serve(tmp_path):
    with contextlib.ExitStack() as stack:

        def start(line):
            server = Server(tmp_path, line)
            stack.callback(server.stop)
            return server

        yield start


def test_several_clients_get_what_the_command_prints(l2s, serve):
    l2s(f"train {TAGGING} --search_task sequence -f model")
    expected, server = l2s(f"predict -i model {TAGGING}").stdout, serve("predict -i model")
    examples = [f"{text}\n\n".encode() for text in TAGGING.read_text().strip().split("\n\n")]

    def one_at_a_time(ending):
        with server.connect() as client, client.makefile() as answers:
            for example in examples:
                client.sendall(example.replace(b"\n", ending))
                yield answers.readline()

    with ThreadPoolExecutor(4) as threads:
        at_once = threads.submit(server.ask, TAGGING.read_text())
        assert list(threads.map("".join, map(one_at_a_time, [b"\n", b"\r\n", b"\n"]))) == [expected] * 3
        assert at_once.result() == expected


def test_it_learns_as_the_command_does_and_saves_when_stopped(l2s, serve, tmp_path):
    learned = l2s(f"train {TOPICS} --oaa 4 -p - -r raw -f model").stdout
    server = serve("--daemon --oaa 4 -f served")
    assert server.ask(TOPICS.read_text()) == learned
    assert server.stop() == 0
    assert l2s(f"predict -i served {TOPICS} -r -").stdout == l2s(f"predict -i model {TOPICS} -r -").stdout


def test_a_bad_example_gets_an_error_in_its_place(serve, tmp_path):
    (tmp_path / "picky.py").write_text(PICKY)
    server = serve("--search 3 --search_task picky.py")
    answers = server.ask("| a\n\n| a\n| f:1,5\n\n| a\n| a\n\n| bad\n\n| a\n\n").splitlines()
    assert [len(answer.split()) for answer in answers[::2]] == [1, 2, 1]
    assert answers[1].startswith("error: <client>:4: '1,5' has a decimal comma")
    assert answers[3] == "error: <client>:9: a bad word"
    assert server.ask("| bug\n\n") == "error: the server could not answer; its log says why\n"
    assert server.ask("| a\n\n") == answers[0] + "\n"


def test_no_client_harms_another_or_writes_a_file(l2s, serve, tmp_path):
    l2s(f"train {TOPICS} --oaa 4 -f model")
    server = serve("-t -i model")
    files, question = set(tmp_path.iterdir()), b"|w flour sugar\n"
    with server.connect() as good, good.makefile() as answers, server.connect() as stalled, server.connect() as deaf:
        good.sendall(question)
        expected = answers.readline()
        stalled.sendall(b"|w half a li")
        deaf.settimeout(0.3)
        with contextlib.suppress(TimeoutError):
            while True:
                deaf.sendall(b"'" + b"tag" * 10_000 + b" | a\n")
        with server.connect() as endless, pytest.raises(ConnectionError):
            endless.sendall(b"| " + b"a" * (64 << 20))
        with server.connect() as rude:
            rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            rude.sendall(question * 1000)
        assert "error: " in server.ask(gzip.compress(question, mtime=0))
        server.ask("save\nsave_stolen|\n'save_stolen |\n")
        good.sendall(question)
        assert answers.readline() == expected
    assert set(tmp_path.iterdir()) == files


def test_clients_past_the_limit_wait_their_turn(serve):
    server = serve("--num_children 1")
    with server.connect() as first, server.connect() as second:
        second.sendall(b"| a\n")
        first.sendall(b"1 | a\n")
        assert first.recv(100) == b"0\n"
        first.close()
        assert float(second.recv(100)) > 0


def test_by_default_it_goes_into_the_background_on_loopback(l2s, tmp_path):
    started = l2s("--daemon --port 0 --port_file port --pid_file pid -f model")
    process, port = (int((tmp_path / name).read_text()) for name in ("pid", "port"))
    try:
        assert f"on 127.0.0.1 port {port}, as process {process}" in started.stderr
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as client:
            client.sendall(b"1 'tag | a\n")
            assert client.recv(100) == b"0 tag\n"
        assert "cannot listen" in l2s(f"--port {port}", fails=True).stderr
    finally:
        os.kill(process, signal.SIGTERM)
    wait_until(lambda: not (tmp_path / "pid").exists())
    assert float(l2s("predict -i model", stdin="| a\n").stdout) > 0


@pytest.mark.parametrize("line", [f"--daemon -d {TOPICS}", "--daemon -p out", "--daemon --passes 2", "--foreground"])
def test_options_without_effect_are_refused(l2s, line):
    assert "no effect" in l2s(line, fails=True).stderr


@pytest.mark.parametrize(
    ("task", "sample"), [("sequence", "parsing.{}.conllu"), ("graph", "pages.{}.vw"), ("coref", "coref.{}.conll")]
)
def test_other_formats_are_served_as_the_command_prints_them(l2s, serve, task, sample):
    l2s(f"train --search_task {task} -f model", DATA / sample.format("train"))
    text = (DATA / sample.format("test")).read_bytes()
    error, answers = serve("predict -i model").ask(b"no \xff good\n\n" + text).split("\n", 1)
    assert error.startswith("error: <client>:1:")
    assert answers == l2s("predict -i model", stdin=text).stdout
