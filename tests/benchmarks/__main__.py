"""Prints the speed and memory tables as Markdown: `python -m tests.benchmarks [SECTION ...]`.

Every figure is a ratio of two things measured in this one run, turn about. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import os
import platform
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil

from tests.benchmarks.inputs import Inputs

SECTIONS = {
    "arrays": ("arrays", "Python API"),
    "shapes": ("arrays", "AUC from arrays, against the fastest peer"),
    "command": ("commands", "Command line, whole process"),
    "files": ("commands", "File shapes, whole process, against a polars + rapidstats script"),
    "features": ("features", "Each feature from the command line, against a plain analysis of the same file"),
    "launch": ("launch", "Launch"),
    "drag": ("window", "Dragging, from pointer event to painted frame"),
    "stalls": ("window", "The window while it works"),
    "scale": ("commands", "100 million rows"),
}
LIBRARIES = ("numpy", "pyarrow", "PySide6-Essentials", "pandas", "scikit-learn", "polars", "rapidstats", "scors")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; all by default")
    parser.add_argument("--rows", type=int, default=10_000_000, help="the large size; the largest is ten times it")
    parser.add_argument("--seed", type=int, default=0, help="of the synthetic data")
    parser.add_argument("--folder", type=Path, help="keep the synthetic files (about 15 GB) here between runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}")

    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in LIBRARIES))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # every process is timed with its bytecode cached, as pip leaves it
    for package in ("app", "roccore"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CONFIG_HOME": scratch, "XDG_DATA_HOME": scratch}
        inputs = Inputs(arguments.folder or Path(scratch), arguments.rows, arguments.seed)
        for name in arguments.sections or SECTIONS:
            module, title = SECTIONS[name]
            print(f"\n## {title}\n")
            for place, cells in enumerate(getattr(import_module(f"tests.benchmarks.{module}"), name)(inputs)):
                print("| " + " | ".join(cells) + " |" + ("\n" + "|---" * len(cells) + "|") * (not place), flush=True)


if __name__ == "__main__":
    main()
