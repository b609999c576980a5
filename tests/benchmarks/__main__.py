"""Prints the speed and memory tables as Markdown: `python -m tests.benchmarks [SECTION ...]`.

Every figure is a ratio of two things measured in this one run, turn about. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import os
import platform
import subprocess
import sys
import tempfile
from dataclasses import astuple
from importlib.metadata import version
from pathlib import Path

import psutil

from tests.benchmarks.inputs import Inputs
from tests.benchmarks.section import SECTIONS

LIBRARIES = ("numpy", "pyarrow", "PySide6-Essentials", "pandas", "scikit-learn", "polars", "rapidstats", "scors")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; all by default")
    parser.add_argument("--rows", type=int, default=10_000_000, help="the large size; the largest is ten times it")
    parser.add_argument("--seed", type=int, default=0, help="of the synthetic data")
    parser.add_argument("--folder", type=Path, help="keep the synthetic files (about 20 GB) here between runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}")

    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in LIBRARIES), flush=True)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # every process is timed with its bytecode cached, as pip leaves it
    for package in ("app", "roccore"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ROC_EXPLORER_HOME"] = scratch
        inputs = Inputs(arguments.folder or Path(scratch), arguments.rows, arguments.seed)
        for name in arguments.sections or SECTIONS:
            # A process each, so that one section's memory and imports are not the next one's.
            command = [sys.executable, "-m", "tests.benchmarks.section", name, *map(str, astuple(inputs))]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
