"""A server's life: open the port, go into the background, take clients, and save the model when told to stop."""

import contextlib
import os
import socket
import stat
import sys
import threading
import time
from pathlib import Path

from l2s_cli.cli.options import COMMAND_SECTIONS, InputOptions, ReportOptions, ServingOptions
from l2s_cli.cli.serving.clients import Clients
from l2s_cli.cli.terminal import warn
from l2s_cli.errors import OptionError
from l2s_cli.formats.format import LineFormat
from l2s_cli.options import Need
from l2s_cli.runtime.atomic import write_atomically
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.files import STDOUT
from l2s_cli.runtime.interrupts import Interrupted, raise_on_signals
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.outputs import outputs_of
from l2s_cli.system import fork_session

_TITLE = "a daemon, which reads and answers its clients"


def _leave_the_terminal() -> None:
    """Errors still reach a terminal or a log file. A pipe is let go, or its reader would wait for our end."""
    with Path(os.devnull).open("r+b") as nothing:
        for stream in (0, 1, 2):
            if stream < 2 or not (os.isatty(stream) or stat.S_ISREG(os.fstat(stream).st_mode)):
                os.dup2(nothing.fileno(), stream)


class Daemon:
    def __init__(self, model: Model) -> None:
        format, options = model.format, ServingOptions(model.settings)
        training = not InputOptions(model.settings).testonly
        job = Job(model, [], training, warn=warn, other_options=COMMAND_SECTIONS, lacks={Need.INPUT: _TITLE})
        if job.files.predictions not in (None, *STDOUT):
            raise OptionError(f"--predictions has no effect on {_TITLE}; leave it out")
        if not isinstance(format, LineFormat) or len(model.stages) > 1:
            raise OptionError("a daemon needs one task, whose input is made of lines")
        if not options.bind:
            raise OptionError("--bind needs an address; 0.0.0.0 stands for all of this machine's")
        self.job, self.clients = job, Clients(model.last, format, job.training, job.files.encoding)
        self.host, self.port, self.foreground = options.bind, options.port, options.foreground
        self.port_file, self.pid_file = options.port_file, options.pid_file
        self.seats = threading.Semaphore(options.num_children)

    def run(self) -> None:
        self.job.start(outputs_of(self.job))
        with self._listen() as listener:
            if not self.foreground:
                if child := fork_session():
                    self._announce(listener, child)
                    return
                _leave_the_terminal()
            with contextlib.suppress(Interrupted):
                raise_on_signals()
                if self.foreground:
                    self._announce(listener, os.getpid())
                self._take_clients(listener)
        self.clients.turn.acquire()  # For good: the model must stay as it is while it is saved.
        self.job.finish()
        self._remove_pid_file()

    def _remove_pid_file(self) -> None:
        """Only while it is a plain file that names this process: another daemon may have taken it over."""
        with contextlib.suppress(OSError):
            if self.pid_file and stat.S_ISREG(os.lstat(self.pid_file).st_mode):
                path = Path(self.pid_file)
                if path.read_bytes() == b"%d\n" % os.getpid():
                    path.unlink()

    def _listen(self) -> socket.socket:
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            return socket.create_server((self.host, self.port), family=family, backlog=socket.SOMAXCONN)
        except OSError as error:
            cause = f"cannot listen on {self.host} port {self.port} ({os.strerror(error.errno or 0)})"
            raise OptionError(f"{cause}; change --port or --bind") from error

    def _announce(self, listener: socket.socket, process: int) -> None:
        port = listener.getsockname()[1]
        for path, number in ((self.pid_file, process), (self.port_file, port)):
            if path in STDOUT:
                print(number, flush=True)
            elif path:
                write_atomically(path, b"%d\n" % number)
        if not ReportOptions(self.job.settings).quiet:
            work = "learning and predicting" if self.job.training else "predicting"
            print(f"l2s: {work} on {self.host} port {port}, as process {process}", file=sys.stderr, flush=True)

    def _take_clients(self, listener: socket.socket) -> None:
        while self.seats.acquire():
            try:
                threading.Thread(target=self._serve, args=[listener.accept()[0]], daemon=True).start()
            except (OSError, RuntimeError):  # The client has left already, or files or threads have run out for now.
                self.seats.release()
                time.sleep(0.05)

    def _serve(self, connection: socket.socket) -> None:
        try:
            self.clients.serve(connection)
        finally:
            self.seats.release()
