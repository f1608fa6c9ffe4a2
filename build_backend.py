"""setuptools' backend, with what compiling the kernels needs. An editable install compiles nothing, and needs none."""

import shutil
import tomllib
from pathlib import Path
from typing import Any

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    needed = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    if not shutil.which("ld"):  # Zig's package carries a linker.
        needed.append("ziglang>=0.14; sys_platform == 'linux' and platform_machine == 'x86_64'")
    return [*build_meta.get_requires_for_build_wheel(config_settings), *needed]
