"""The real window on a virtual X screen: opening and closing it, and the steps of a drag."""

import atexit
import gc
import os
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from app.shell.application import Application
from app.shell.window import MainWindow
from roccore.analysis import edits
from roccore.present.views import VIEWS
from roccore.settings import File, Settings, Source
from tests.benchmarks.framebuffer import virtual_screen
from tests.benchmarks.measuring import count, seconds, times, verdict

_STEPS = 600
_TURN = 20
_LEFT = Qt.MouseButton.LeftButton


@cache
def _application():
    stack = ExitStack()
    os.environ |= stack.enter_context(virtual_screen()).environment
    atexit.register(stack.close)
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), stack.close(), os._exit(1))  # Qt would carry on
    gc.disable()  # as the launcher does
    return Application()


def wait(window, also_ms=0, step=lambda: None):
    """Do `step`, and wait until no work is left. Gives the time taken, and the longest stall of the event loop."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2), [time.perf_counter()]
    returned = []  # the step may run an event loop of its own

    def tick():
        ticks.append(time.perf_counter())
        if (
            returned
            and window.session.jobs.idle
            and len(ticks) > returned[0] + 4
            and ticks[-1] - ticks[0] > also_ms / 1000
        ):
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, lambda: (step(), returned.append(len(ticks))))
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], np.diff(ticks).max()


def empty_window():
    _application()
    window = MainWindow()
    window.session.jobs.crashed.connect(lambda error: sys.exit(repr(error)))
    window.session.failed.connect(lambda error, _request: sys.exit(str(error)))
    window.show()
    QTest.qWaitForWindowExposed(window)
    return window


def _opened(path, **source):
    window = empty_window()
    window.session.open(Settings((Source(File(str(path)), **source),)))
    wait(window)
    return window


def close(window):
    window.close()
    window.deleteLater()
    QTest.qWait(50)
    gc.collect()


def _steps(window):
    """Yields the time of each step of a drag to and fro along the curve. Every step moves the threshold."""
    application, plot, session = _application(), window.workspace.plots.plot, window.session
    curve = session.analysis.active.curve
    points = [curve.jump(curve.strictest.threshold, share) for share in np.linspace(0.05, 0.9, 60)]
    places = [plot.viewport().mapTo(window, plot.position_of(point)) for point in points]
    handle = window.windowHandle()
    while True:
        for turn in range(0, 2 * len(places), _TURN):
            window.raise_()
            QTest.qWait(30)
            path = [*places, *places[::-1]][turn : turn + _TURN]
            QTest.mousePress(handle, _LEFT, pos=path[0])
            application.processEvents()
            spent = []
            for place in path[1:]:
                before, start = session.analysis.point, time.perf_counter()
                QTest.mouseMove(handle, place)
                application.processEvents()  # the paint
                application.sync()  # the X server has the frame
                if session.analysis.point != before:
                    spent.append(time.perf_counter() - start)
            QTest.mouseRelease(handle, _LEFT, pos=path[-1])
            yield spent


def _compare(work, small, large):
    spent = ([], [])
    for turns in zip(_steps(small), _steps(large), strict=True):
        for kept, turn in zip(spent, turns, strict=True):
            kept += turn
        assert any(turns), "the drag moved nothing"
        if min(map(len, spent)) >= _STEPS:
            break
    base, median, slow = np.median(spent[0]), np.median(spent[1]), np.percentile(spent[1], 99)
    ratio = verdict(times(median / base), median / base <= 1.25)
    return work, seconds(base), seconds(median), ratio, verdict(seconds(slow), slow < 0.016)


def drag(inputs):
    yield "view", "step at 1,000 rows", "step, large", "ratio, target ≤ 1.25×", "99th percentile, aim < 16 ms"
    windows = [_opened(inputs.file("distinct scores", rows)) for rows in (1000, inputs.large)]
    analysis = windows[0].session.analysis
    applying = [name for name, view in VIEWS.items() if view.scene and not view.scene.why_not(analysis)]
    displays = {name: {"view": name, "log_fpr": False} for name in applying}
    for name, display in (displays | {"roc, logarithmic": {"view": "roc", "log_fpr": True}}).items():
        for window in windows:
            window.session.edit(partial(edits.with_display, **display))
            wait(window, 100)
        yield _compare(f"{name}, {count(inputs.large)} rows", *windows)
    for window in windows:
        close(window)
    files = (inputs.file("everything", rows, ".parquet") for rows in (1000, inputs.large))
    windows = [_opened(path, label="label", scores=("score",), cost_fn="weight") for path in files]
    for window in windows:
        window.session.edit(partial(edits.with_display, view="cost"))
        window.workspace.drawer.open("costs")
        wait(window, 200)
    yield _compare(f"total cost from a column, with its tab, {count(inputs.large)} rows", *windows)
    for window in windows:
        close(window)
    windows = [_opened(inputs.file("4 groups", rows), group="site") for rows in (1000, 10 * inputs.large)]
    for tab in ("groups", "rows", "slices"):
        for window in windows:
            window.session.edit(partial(replace, slices=tab == "slices"))
            wait(window)
            window.workspace.drawer.open(tab)
            wait(window, 200)
        yield _compare(f"roc with band, groups and the {tab} tab, {count(10 * inputs.large)} rows", *windows)
    for window in windows:
        close(window)


if __name__ == "__main__":  # for the peak memory of a window with this file
    only = _opened(sys.argv[1])
    only.workspace.show_rows("fp")
    wait(only, 200)
    close(only)
