"""A temporary folder in which to run the command as a user would."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class Workshop:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()

    def path(self, name: str) -> str:
        return str(Path(self._folder.name, name))

    def file(self, name: str, lines: Iterable[str]) -> str:
        Path(self.path(name)).write_text("".join(lines), encoding="utf-8")
        return self.path(name)

    def run(self, *arguments: str) -> str:
        command = [sys.executable, "-m", "l2s_cli", *arguments, "--quiet"]
        return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    def train(self, name: str, data: str, options: str) -> str:
        self.run("train", data, *options.split(), "--holdout_off", "-f", self.path(name))
        return self.path(name)

    def scores(self, model: str, data: str) -> dict[str, Any]:
        return dict(json.loads(self.run("eval", "-i", model, data, "--json")))
