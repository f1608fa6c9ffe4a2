"""Print a pin for the lowest admitted version of each dependency, and of those of the extras that are named."""

import re
import sys
import tomllib

from scripts.files import CHECKOUT

if __name__ == "__main__":
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [requirement for name in sys.argv[1:] for requirement in project["optional-dependencies"][name]]
    for requirement in [*project["dependencies"], *extras]:
        if bound := re.match(r"(.+)>=([\d.]+)", requirement):
            print(f"{bound[1]}=={bound[2]}")
