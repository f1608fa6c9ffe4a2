"""Ask a saved model for predictions as a program would, and print them: `python -m scripts.bench.clients --help`."""

import contextlib
import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

import click

from scripts.bench.job import L2S, VW

MODEL = "model"
_ALONE = "L2S_BENCH_IN_OWN_NETWORK"
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1  # Linux's SIOCSIFFLAGS and IFF_UP.


def _command(program: str, *arguments: str) -> list[str]:
    return [sys.executable, "-m", program, "-t", "-i", MODEL, "--quiet", *arguments]


def _in_turn(lines: list[bytes], requests: IO[bytes], answers: IO[bytes]) -> Iterator[bytes]:
    for line in lines:
        requests.write(line)
        requests.flush()
        yield answers.readline()


def pipe(program: str, lines: list[bytes]) -> list[bytes]:
    command = _command(program, "-d", "/dev/stdin", "-p", "/dev/stdout")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        return list(_in_turn(lines, child.stdin, child.stdout))


def _leave_the_network() -> None:
    """VW's daemon listens on every interface and lets clients write files. So both run where there is only loopback."""
    if not os.environ.get(_ALONE):
        again = [sys.executable, "-m", "scripts.bench.clients", *sys.argv[1:]]
        os.execvpe("unshare", ["unshare", "--map-root-user", "--net", *again], os.environ | {_ALONE: "1"})
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


@contextlib.contextmanager
def _daemon(program: str) -> Iterator[socket.socket]:
    port = Path("port")
    port.unlink(missing_ok=True)
    options = ["--daemon", "--foreground", "--num_children", "1", "--port", "0", "--port_file", str(port)]
    options += ["--passes", "1"] * (program == VW)  # Without it, the wheel never starts its reader.
    with subprocess.Popen(_command(program, *options), start_new_session=True) as server:
        try:
            while server.poll() is None and not (port.exists() and port.read_text()):
                time.sleep(0.002)
            with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                yield connection
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # VW serves from a child process.


def daemon(program: str, lines: list[bytes]) -> list[bytes]:
    with _daemon(program) as connection, connection.makefile("wb") as requests, connection.makefile("rb") as answers:
        return list(_in_turn(lines, requests, answers))


def daemon_stream(program: str, lines: list[bytes]) -> list[bytes]:
    with _daemon(program) as connection, connection.makefile("rb") as answers, ThreadPoolExecutor(1) as sender:
        sender.submit(connection.sendall, b"".join(lines))
        return [answers.readline() for _ in lines]


def _in_python(program: str, lines: list[bytes], singly: bool) -> list[bytes]:
    texts = [line.decode().rstrip("\n") for line in lines]
    predicted: Any
    if program == VW:
        from vowpalwabbit import Workspace  # type: ignore[import-untyped]

        predicted = map(Workspace(f"-t -i {MODEL} --quiet").predict, texts)  # It has no call for many.
    else:
        from l2s_cli import Estimator

        estimator = Estimator.load(MODEL)
        predicted = map(estimator.predict_single, texts) if singly else estimator.predict(texts)
    return [b"%d\n" % one for one in predicted]


WAYS: dict[str, Callable[[str, list[bytes]], list[bytes]]] = {
    "pipe": pipe,
    "daemon": daemon,
    "daemon-stream": daemon_stream,
    "python": lambda program, lines: _in_python(program, lines, singly=True),
    "python-list": lambda program, lines: _in_python(program, lines, singly=False),
}


@click.command()
@click.argument("program", type=click.Choice([L2S, VW]))
@click.argument("way", type=click.Choice(["train", *WAYS]))
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(program: str, way: str, data: Path) -> None:
    """Train a classifier of 50 classes on DATA, or classify DATA's lines with it in one of several ways."""
    if way.startswith("daemon"):
        _leave_the_network()
    if way == "train":
        subprocess.run([sys.executable, "-m", program, "-d", data, "--oaa", "50", "-b", "24", "-f", MODEL], check=True)
    else:
        sys.stdout.buffer.writelines(WAYS[way](program, data.read_bytes().splitlines(keepends=True)))


if __name__ == "__main__":
    main()
