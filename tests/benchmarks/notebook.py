"""From a data frame in a running Python to a curve on a virtual screen, seen from outside."""

import statistics
import sys

from tests.benchmarks.framebuffer import virtual_screen
from tests.benchmarks.launch import seconds_to_curve
from tests.benchmarks.measuring import HEADER, at_most, count, script

_NOTEBOOK = """
import sys, pandas, roccore
frame = pandas.read_parquet(sys.argv[1])
print(flush=True)
roccore.explore(frame)
"""


def notebook(inputs):
    yield HEADER
    path = inputs.file("distinct scores", inputs.large, ".parquet")
    with virtual_screen() as screen:
        rounds = [
            (
                seconds_to_curve(screen, [sys.executable, "-c", _NOTEBOOK, path], says_when=True),
                seconds_to_curve(screen, [script("roc-explorer"), path]),
            )
            for _round in range(6)
        ]
    ours, from_file = map(statistics.median, zip(*rounds[1:], strict=True))
    yield at_most(
        f"`explore` to a drawn curve, {count(inputs.large)} rows", ours, "the window on Parquet", from_file, 1
    )
