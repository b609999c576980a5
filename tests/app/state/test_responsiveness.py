"""Jobs give way to the window, saving does not hold it up, and closed data is freed."""

import gc
import threading
import weakref

import pyarrow as pa
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog

from app.state import projects
from app.state.jobs import Jobs
from roccore import tasks
from roccore.export.project import frames
from roccore.export.project.file import load_project
from roccore.frame import Frame
from roccore.settings import File, Settings, Source
from tests.app.driving import open_dialog, press

CELLS = pa.table({"label": [0, 1] * 50, "score": [row / 7 % 1 for row in range(100)]})


@pytest.fixture
def opened(window, settle, tmp_path):
    window.session.open(Settings((Source(File("frame", frame=Frame(CELLS)), "label", scores=("score",)),)))
    settle(window.session)
    window.session.move_to(0.25)
    window.opener.projects.path = tmp_path / "frame.rocproj"
    yield window
    window.opener.projects.path = None


def test_a_background_job_waits_for_the_event_loop(qtbot, monkeypatch):
    monkeypatch.setattr(tasks, "_LONGEST_PAUSE", 60)
    jobs, ran = Jobs(), threading.Event()
    jobs.submit("job", ran.set, lambda _nothing: None)
    assert not ran.wait(0.05)
    qtbot.waitUntil(lambda: jobs.idle)
    assert ran.is_set()


def test_a_job_does_not_wait_for_ever(qtbot):
    jobs, ran = Jobs(), threading.Event()
    jobs.submit("job", ran.set, lambda _nothing: None)
    assert ran.wait(30)
    qtbot.waitUntil(lambda: jobs.idle)


def test_a_frame_is_saved_off_the_gui_thread_and_in_pieces(opened, monkeypatch):
    threads, packed = [], frames.packed
    monkeypatch.setattr(frames, "packed", lambda held: threads.append(threading.current_thread()) or packed(held))
    monkeypatch.setattr(frames, "_PIECE", 30)
    monkeypatch.setattr("roccore.frame._BATCH_ROWS", 16)
    assert opened.opener.projects.save() and not opened.isWindowModified()
    assert threads and threading.main_thread() not in threads
    assert load_project(opened.opener.projects.path).settings.sources[0].file.frame.cells.equals(CELLS)


@pytest.mark.parametrize("too_late", [False, True])
def test_a_cancelled_save_says_what_is_on_the_disk(opened, monkeypatch, too_late):
    cancelled, is_held, export = threading.Event(), threading.Event(), projects.export

    def slow_export(analysis, path):
        if too_late:
            export(analysis, path)
        is_held.set()
        assert cancelled.wait(30)
        if not too_late:
            export(analysis, path)

    def cancel():
        if is_held.is_set() and isinstance(dialog := open_dialog(opened), QProgressDialog):
            press(dialog, Qt.Key.Key_Escape)
            cancelled.set()

    monkeypatch.setattr(projects, "export", slow_export)
    timer = QTimer(interval=5)
    timer.timeout.connect(cancel)
    timer.start()
    saved = opened.opener.projects.save()
    timer.stop()
    assert saved == opened.opener.projects.path.exists() == too_late
    assert opened.opener.projects.modified != too_late and open_dialog(opened) is None


def test_closed_data_in_a_cycle_is_freed(opened, qtbot):
    cycle = [opened.session.analysis.active.curve]
    cycle.append(cycle)
    curve = weakref.ref(cycle[0])
    gc.collect()  # it is now in the oldest generation
    del cycle
    opened.session.close()
    qtbot.waitUntil(lambda: curve() is None)
