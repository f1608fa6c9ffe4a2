"""Adds one step to setuptools' build: compiling the kernels into the package. pyproject.toml has all else."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

# Elsewhere l2s compiles on demand.
CARRIES_CODE = sys.platform == "linux" and platform.machine() == "x86_64"


class BuildWithKernels(build_py):
    def run(self) -> None:
        if self.editable_mode:
            return super().run()
        shutil.rmtree(Path(self.build_lib, "l2s_cli"), ignore_errors=True)  # An earlier build may have left files.
        super().run()
        environment = {name: value for name, value in os.environ.items() if name != "L2S_BOUNDS_CHECK"}
        environment["PYTHONPATH"] = os.pathsep.join([self.build_lib, os.environ.get("PYTHONPATH", "")])
        subprocess.run([sys.executable, "-B", "-P", "-m", "l2s_cli.precompile"], env=environment, check=True)
        return None


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    """The library calls nothing of Python's, so the wheel is tied only to the platform."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


if CARRIES_CODE:
    setup(distclass=PlatformDistribution, cmdclass={"build_py": BuildWithKernels, "bdist_wheel": WheelForAnyPython})
else:
    setup()
