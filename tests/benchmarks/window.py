"""The real window on a virtual X screen: drag steps, stalls of the event loop, cancelling and closing."""

import atexit
import gc
import os
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from app.shell.application import Application
from app.shell.window import MainWindow
from roccore.analysis import edits
from roccore.export import ExportOptions, export
from roccore.present.views import VIEWS
from roccore.settings import File, ScoreKey, Settings, Source
from tests.benchmarks.framebuffer import virtual_screen
from tests.benchmarks.measuring import count, seconds, size, times, verdict

_STEPS = 600
_TURN = 20
_LEFT = Qt.MouseButton.LeftButton


@cache
def _application():
    stack = ExitStack()
    os.environ |= stack.enter_context(virtual_screen()).environment
    atexit.register(stack.close)
    gc.disable()  # as the launcher does
    return Application()


def _wait(window, also_ms=0):
    """Until the window has no work left. Gives the time taken, and the longest that the event loop was held up."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if window.session.jobs.idle and len(ticks) > 5 and ticks[-1] - ticks[0] > also_ms / 1000:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], np.diff(ticks).max()


def _run_for(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _window():
    _application()
    window = MainWindow()
    window.session.jobs.crashed.connect(lambda error: sys.exit(repr(error)))
    window.session.failed.connect(lambda error, _request: sys.exit(str(error)))
    window.show()
    QTest.qWaitForWindowExposed(window)
    return window


def _opened(path, **source):
    window = _window()
    window.session.open(Settings((Source(File(str(path)), **source),)))
    _wait(window)
    return window


def _close(window):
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
            _wait(window, 100)
        yield _compare(f"{name}, {count(inputs.large)} rows", *windows)
    for window in windows:
        _close(window)
    files = (inputs.file("everything", rows, ".parquet") for rows in (1000, inputs.large))
    windows = [_opened(path, label="label", scores=("score",), cost_fn="weight") for path in files]
    for window in windows:
        window.session.edit(partial(edits.with_display, view="cost"))
        window.workspace.drawer.open("costs")
        _wait(window, 200)
    yield _compare(f"total cost from a column, with its tab, {count(inputs.large)} rows", *windows)
    for window in windows:
        _close(window)
    windows = [_opened(inputs.file("4 groups", rows), group="site") for rows in (1000, 10 * inputs.large)]
    for tab in ("groups", "rows", "slices"):
        for window in windows:
            window.session.edit(partial(replace, slices=tab == "slices"))
            _wait(window)
            window.workspace.drawer.open(tab)
            _wait(window, 200)
        yield _compare(f"roc with band, groups and the {tab} tab, {count(10 * inputs.large)} rows", *windows)
    for window in windows:
        _close(window)


def stalls(inputs):
    yield f"work, {count(inputs.large)} rows", "until all is done", "longest stall, target ≤ 100 ms"
    window = _window()
    session, drawer, process = window.session, window.workspace.drawer, psutil.Process()
    settings = Settings((Source(File(str(inputs.file("everything", inputs.large)))),))
    gc.freeze()
    empty = process.memory_info().rss

    def edit(change, **arguments):
        return partial(session.edit, partial(change, **arguments))

    def write(name, **options):
        def start():
            work = partial(export, session.analysis, inputs.folder / name, ExportOptions(**options))
            session.jobs.submit("export", work, lambda _warnings: None, foreground=True)

        return start

    def scroll():
        bar = window.workspace.rows.table.verticalScrollBar()
        for step in range(100):
            QTimer.singleShot(5 * step, partial(bar.setValue, bar.maximum() * step // 99))

    steps = {
        "open a CSV, with its band": partial(session.open, settings),
        "turn the direction": edit(edits.flipped, key=ScoreKey(0, "score")),
        "change the positive class": edit(edits.with_source, index=0, positive="0"),
        "undo twice": lambda: (session.undo(), _wait(window), session.undo()),
        "make another score active": edit(edits.activated, key=ScoreKey(0, "rival")),
        "and the first again": edit(edits.activated, key=ScoreKey(0, "score")),
        **{f"view: {name}": edit(edits.with_display, view=name) for name, view in VIEWS.items() if view.scene},
        "back to the ROC view": edit(edits.with_display, view="roc"),
        "compare the two scores": partial(drawer.open, "comparisons"),
        "validate the threshold": partial(drawer.open, "validation"),
        "group": edit(edits.with_source, index=0, group="site"),
        "list the true negatives": partial(window.workspace.show_rows, "tn"),
        "scroll through them": scroll,
        "sort them": lambda: window.workspace.rows.table.horizontalHeader().setSortIndicator(
            4, Qt.SortOrder.AscendingOrder
        ),
        "export a figure": write("figure.pdf"),
        "export the report": write("report.html"),
        "export the threshold table": write("table.parquet"),
        "export a workbook": write("tables.xlsx", thresholds=("0.5",)),
    }
    for name, step in steps.items():
        QTimer.singleShot(0, step)
        taken, stall = _wait(window, 600 * (step is scroll))
        yield name, seconds(taken), verdict(seconds(stall), stall <= 0.1)

    peak = process.memory_info().rss
    drawer.collapse()  # or its work would be timed as part of the cancelling
    slow = {"cancel a load": partial(session.open, settings), "cancel an export": write("table.csv")}
    for name, start in slow.items():
        start()
        _run_for(300)
        QTimer.singleShot(0, session.cancel)
        taken, stall = _wait(window)
        yield name, f"{seconds(taken)} after the click", verdict(seconds(stall), stall <= 0.1)
    QTimer.singleShot(0, session.close)
    _taken, stall = _wait(window, 2500)
    memory = f"memory {size(empty)} empty, {size(peak)} open, {size(process.memory_info().rss)} closed"
    yield "close the file", memory, verdict(seconds(stall), stall <= 0.1)
    _close(window)


if __name__ == "__main__":  # for the peak memory of a window with this file
    only = _opened(sys.argv[1])
    only.workspace.show_rows("fp")
    _wait(only, 200)
    _close(only)
