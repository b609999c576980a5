"""Sets up a checkout and works in it. Needs only Python 3.11 or later.

usage: python3 packaging/dev.py COMMAND

  run [FILE ...]      open the app
  test [ARG ...]      run the tests; the arguments go to pytest
  check               check style, types and layers
  benchmark [ARG ...] time the product against its peers
"""

import sys
from pathlib import Path

from environment import call, prepare


def run(*words: str) -> int:
    prepare()
    return call("roc-explorer", *words, folder=Path.cwd())


def test(*words: str) -> int:
    prepare("test")
    return call("python", "-m", "pytest", *words)


def check() -> int:
    prepare("test")
    codes = [call("ruff", "check"), call("ruff", "format", "--check"), call("mypy"), call("lint-imports")]
    return int(any(codes))


def benchmark(*words: str) -> int:
    prepare("benchmark")
    return call("python", "-m", "tests.benchmarks", *words)


def main(name: str = "", *words: str) -> int:
    with_arguments = {"run": run, "test": test, "benchmark": benchmark}
    if name in with_arguments:
        return with_arguments[name](*words)
    if name == "check" and not words:
        return check()
    print(__doc__)
    return 0 if name in ("-h", "--help") else 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
