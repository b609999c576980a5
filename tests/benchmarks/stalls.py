"""Each feature through the real window: how long it takes, and the longest that the event loop is held up."""

import gc
from dataclasses import replace
from functools import partial

import psutil
import pyarrow.parquet as pq
from PySide6.QtCore import QEventLoop, Qt, QTimer

from roccore.analysis import combining, edits, recalibrating
from roccore.export import ExportOptions, export
from roccore.frame import Frame
from roccore.present.views import VIEWS
from roccore.settings import File, ScoreKey, Settings, Source
from tests.benchmarks.measuring import count, seconds, size, verdict
from tests.benchmarks.window import close, empty_window, wait

_TARGET = 0.05
_SCORE, _RIVAL = ScoreKey(0, "score"), ScoreKey(0, "rival")


def _source(**changes):
    return partial(edits.with_source, index=0, **changes)


# Each is made to the plain analysis, with the tab that shows it.
_FEATURES = {
    "a filter": (_source(where=("site!=north",)), "summary"),
    "three bands": (_source(group="weight", bins={"weight": ("2", "3")}), "groups"),
    "a combination": (
        partial(combining.combined, key=ScoreKey(0, "both"), columns=("score", "rival"), categorical=()),
        "model",
    ),
    "follow-up": (_source(time="weight", horizons=(2.5,)), "follow-up"),
    "validation rows": (_source(develop_on="site=north,south"), "validation"),
    "a grey zone": (_source(zones={"score": ("0.3", "0.6")}), "zones"),
    "weak spots": (partial(replace, slices=True), "slices"),
    "recalibration": (partial(recalibrating.recalibrated, key=_SCORE, method="isotonic"), "calibration"),
}


def _export(window, path, **options):
    work = partial(export, window.session.analysis, path, ExportOptions(**options))
    window.session.jobs.submit("export", work, lambda _warnings: None, foreground=True)


def _save(window, path):
    path.unlink(missing_ok=True)
    window.opener.projects.path = path
    assert window.opener.projects.save()
    window.opener.projects.path = None  # or closing would ask about later changes


def _scroll(window):
    bar = window.workspace.rows.table.verticalScrollBar()
    for step in range(100):
        QTimer.singleShot(5 * step, partial(bar.setValue, bar.maximum() * step // 99))


def _steps(window, settings, folder):
    """Names and what to do, in order. A step without a name only sets the scene for the next."""
    session, drawer = window.session, window.workspace.drawer

    def edit(change, **arguments):
        return partial(session.edit, partial(change, **arguments))

    def feature(change, tab):
        session.edit(change)
        wait(window)
        drawer.open(tab)
        assert drawer.current == tab

    yield "open a CSV, with its band", partial(session.open, settings)
    plain = session.settings
    yield "turn the direction", edit(edits.flipped, key=_SCORE)
    yield "change the positive class", edit(_source(positive="0"))
    yield "undo twice", lambda: (session.undo(), wait(window), session.undo())
    for name, (change, tab) in _FEATURES.items():
        yield name, partial(feature, change, tab)
        yield "", lambda: (drawer.collapse(), session.edit(lambda _settings: plain))
    yield "export to Word", partial(_export, window, folder / "paper.docx")
    yield "save a project", partial(_save, window, folder / "window.rocproj")
    yield "make another score active", edit(edits.activated, key=_RIVAL)
    yield "and the first again", edit(edits.activated, key=_SCORE)
    for name in (name for name, view in VIEWS.items() if view.scene and name != "roc"):
        yield f"view: {name}", edit(edits.with_display, view=name)
    yield "back to the ROC view", edit(edits.with_display, view="roc")
    yield "compare the two scores", partial(drawer.open, "comparisons")
    yield "validate the threshold", partial(drawer.open, "validation")
    yield "group", edit(_source(group="site"))
    yield "list the true negatives", partial(window.workspace.show_rows, "tn")
    yield "scroll through them", lambda: (_scroll(window), wait(window, 600))
    header = window.workspace.rows.table.horizontalHeader()
    yield "sort them", partial(header.setSortIndicator, 4, Qt.SortOrder.AscendingOrder)
    yield "export a figure", partial(_export, window, folder / "figure.pdf")
    yield "export the report", partial(_export, window, folder / "report.html")
    yield "export the threshold table", partial(_export, window, folder / "table.parquet")
    yield "export a workbook", partial(_export, window, folder / "tables.xlsx", thresholds=("0.5",))


def _timed(window, step, also_ms=0):
    taken, stall = wait(window, also_ms, step)
    return seconds(taken), verdict(seconds(stall), stall <= _TARGET)


def _run_for(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def stalls(inputs):
    yield f"work, {count(inputs.large)} rows", "until all is done", f"longest stall, target ≤ {seconds(_TARGET)}"
    window = empty_window()
    session, process = window.session, psutil.Process()
    settings = Settings((Source(File(str(inputs.file("everything", inputs.large)))),))
    gc.freeze()
    empty = process.memory_info().rss
    for name, step in _steps(window, settings, inputs.folder):
        figures = _timed(window, step)
        if name:
            yield name, *figures

    peak = process.memory_info().rss
    window.workspace.drawer.collapse()  # or its work would be timed as part of the cancelling
    slow = {
        "cancel a load": partial(session.open, settings),
        "cancel an export": partial(_export, window, inputs.folder / "table.csv"),
    }
    for name, start in slow.items():
        start()
        _run_for(300)
        taken, stall = _timed(window, session.cancel)
        yield name, f"{taken} after the click", stall
    _taken, stall = _timed(window, session.close, 2500)
    yield (
        "close the file",
        f"memory {size(empty)} empty, {size(peak)} open, {size(process.memory_info().rss)} closed",
        stall,
    )

    frame = Frame(pq.read_table(inputs.file("distinct scores", inputs.large, ".parquet")))
    yield "open a data frame", *_timed(window, partial(session.open, Settings((Source(File("frame", frame=frame)),))))
    yield "save it in a project", *_timed(window, partial(_save, window, inputs.folder / "window.rocproj"))
    close(window)
