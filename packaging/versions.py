"""Runs the tests with the newest or the oldest libraries that pyproject.toml allows, under the Python that runs this.

usage: python3 packaging/versions.py newest|oldest [pytest arguments]
"""

import os
import platform
import re
import subprocess
import sys
import tomllib
import venv

import system_packages
from environment import CHECKOUT

WARNINGS = (
    "-Werror::FutureWarning",  # users would see it
    # The tests' oracle, scikit-learn, has the new name only from 1.10, which Python 3.11 cannot install.
    "-Wignore:'C' was deprecated:FutureWarning",
)


def requirements(which: str) -> list[str]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    own: list[str] = project["dependencies"]
    if which == "oldest":
        own = [re.sub(r">=([^,]+).*", r"==\1", each) for each in own]
    # Type stubs are for mypy alone, and bring bounds of their own on NumPy.
    return [*own, *(each for each in project["optional-dependencies"]["test"] if not each.endswith("-stubs"))]


def main(which: str = "", *words: str) -> int:
    if which not in ("newest", "oldest"):
        print(__doc__)
        return 2
    if platform.system() == "Linux":
        system_packages.provide(system_packages.missing())
    folder = CHECKOUT / "build" / f"{which}-{platform.python_version()}"
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    install = [str(programs / "python"), "-m", "pip", "install", "--quiet"]
    subprocess.run([*install, "--upgrade", "--upgrade-strategy=eager", *requirements(which)], check=True)
    subprocess.run([*install, "--no-deps", "-e", CHECKOUT], check=True)
    subprocess.run([programs / "python", "-m", "pip", "list"], check=True)
    variables = {**os.environ, "PATH": os.pathsep.join([str(programs), os.environ["PATH"]])}
    tests = [str(programs / "python"), "-m", "pytest", *WARNINGS, *words]
    return subprocess.call(tests, cwd=CHECKOUT, env=variables)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
