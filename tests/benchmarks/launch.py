"""From starting the process to a curve on a virtual screen, seen from outside."""

import statistics
import subprocess
import sys
import time

from roccore.present.plot.palette import LIGHT
from tests.benchmarks.framebuffer import virtual_screen
from tests.benchmarks.measuring import HEADER, at_most, script

_COLOUR = LIGHT.cells["tp"]  # of the guide from the marker down to the axis
_ROW, _PLOT_COLUMNS = 520, range(300, 900)
_BARE = f"""
import PySide6.QtWidgets, pyqtgraph as pg
application = pg.mkQApp()
plot = pg.plot([0, 0.5, 1], [0, 0.5, 1], pen=pg.mkPen("{_COLOUR}", width=3))
plot.setGeometry(0, 0, 1360, 860)
application.exec()
"""


def seconds_to_curve(screen, command, *, says_when=False):
    """With `says_when`, the time counts from the line that the program prints."""

    def drawn():
        return any(column in _PLOT_COLUMNS for column in screen.columns_with(_COLOUR, _ROW))

    while drawn():
        time.sleep(0.01)
    start = time.perf_counter()
    with subprocess.Popen(command, env=screen.environment, stdout=subprocess.PIPE) as process:
        try:
            if says_when:
                process.stdout.readline()
                start = time.perf_counter()
            while not drawn():
                assert process.poll() is None and time.perf_counter() - start < 60
                time.sleep(0.003)
            return time.perf_counter() - start
        finally:
            process.kill()


def launch(inputs):
    yield HEADER
    commands = [[script("roc-explorer"), inputs.file("distinct scores", 1000)], [sys.executable, "-c", _BARE]]
    with virtual_screen() as screen:
        rounds = [[seconds_to_curve(screen, command) for command in commands] for _round in range(12)]
    ours, bare = map(statistics.median, zip(*rounds[1:], strict=True))
    yield at_most("launch to a drawn curve, 1,000 rows", ours, "a bare pyqtgraph window", bare, 1.5)
