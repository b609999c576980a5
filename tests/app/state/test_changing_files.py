"""Files that change under a window, and two windows that share files."""

import os
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QProgressDialog

from app.shell.window import MainWindow
from roccore.analysis import edits
from roccore.export import export
from roccore.export.project import fingerprint
from roccore.export.project.file import load_project
from roccore.settings import File, Source
from roccore.tasks import checkpoint
from tests.app.driving import CONTROL, answer_file_dialog, click, drop, matrix_on_screen, open_dialog, press

Key = Qt.Key
OLD = "label,score,other\n" + "1,0.9,0.1\n0,0.2,0.3\n1,0.7,0.8\n0,0.4,0.2\n" * 20
NEW = "label,score,other\n" + "0,0.9,0.5\n0,0.2,0.3\n1,0.7,0.8\n" * 20


@pytest.fixture(autouse=True)
def eager_checks(monkeypatch):
    monkeypatch.setattr("app.shell.outdated_bar.CHECK_EVERY_MS", 20)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(OLD)
    return path


@pytest.fixture
def project(window, load, data):
    path = data.with_suffix(".rocproj")
    export(load(window.session, data, scores=("score",)), path)
    window.session.close()
    return path


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(fingerprint, "WHOLE_UP_TO", 32)
    monkeypatch.setattr(fingerprint, "_PIECE", 16)


@pytest.fixture
def slow_digest(monkeypatch):
    """Reading every byte lasts until the event is set."""
    finish, real = threading.Event(), fingerprint.fingerprint

    def held(path, *, whole=False):
        assert not (whole and threading.current_thread() is threading.main_thread())
        while whole and not finish.wait(0.005):
            checkpoint()
        return real(path, whole=whole)

    monkeypatch.setattr(fingerprint, "fingerprint", held)
    return finish


@pytest.fixture
def new_window(qtbot):
    made = []

    def make():
        made.append(MainWindow())
        with qtbot.waitActive(made[-1]):
            made[-1].show()
        return made[-1]

    yield make
    for each in made:
        each.opener.projects.confirm_discard = lambda: True
        each.close()
        each.deleteLater()


def save(qtbot, window):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    press(window, Key.Key_S, CONTROL)


def rows_on_screen(window):
    return sum(matrix_on_screen(window).values())


def test_a_project_whose_data_has_changed_says_so(window, project, data, settle):
    data.write_text(NEW)
    drop(window, project)
    settle(window.session)
    assert "data.csv has changed since the project was saved" in window.messages.texts[0]
    assert window.messages.isVisible() and window.isWindowModified()


@pytest.mark.parametrize("edited", [False, True])
def test_every_byte_is_compared_after_the_curve_shows(large, window, project, data, slow_digest, settle, qtbot, edited):
    before, date = fingerprint.fingerprint(data), data.stat().st_mtime_ns
    if edited:
        data.write_text(OLD.replace("0.7", "0.1", 1))
        os.utime(data, ns=(date, date))
        assert fingerprint.fingerprint(data) == before  # the samples miss it
    else:
        os.utime(data, (1, 1))
    drop(window, project)
    qtbot.waitUntil(window.workspace.isVisible)
    assert (rows_on_screen(window), window.messages.texts) == (80, [])
    slow_digest.set()
    settle(window.session)
    assert ["has changed" in text for text in window.messages.texts] == [True] * edited


@pytest.mark.parametrize("cancel", [False, True])
def test_a_save_waits_for_every_byte_and_can_be_cancelled(large, window, project, slow_digest, qtbot, cancel):
    drop(window, project)
    qtbot.waitUntil(window.workspace.isVisible)
    press(window, Key.Key_End)

    def answer():
        dialog = open_dialog(window)
        assert isinstance(dialog, QProgressDialog)
        press(dialog, Key.Key_Escape) if cancel else slow_digest.set()

    QTimer.singleShot(0, answer)
    window.opener.projects.save()
    assert window.isWindowModified() == cancel
    assert b'"whole_sha256": null' not in project.read_bytes()


def test_an_overwritten_file_is_marked_until_one_click_reads_it(window, load, data, settle, qtbot):
    load(window.session, data, scores=("score",))
    assert not window.outdated.isVisible()
    data.write_text(NEW)
    qtbot.waitUntil(window.outdated.isVisible)
    press(window, Key.Key_End)
    click(window.workspace.sources.sections[0].scores.rows["other"].name)
    settle(window.session)
    assert window.outdated.isVisible() and "data.csv has changed" in window.outdated.label.text()
    assert "(old results)" in window.windowTitle() and rows_on_screen(window) == 80
    click(window.outdated.read_again)
    settle(window.session)
    assert not window.outdated.isVisible() and "old" not in window.windowTitle()
    assert rows_on_screen(window) == 60


@pytest.mark.parametrize("change", ["added", "removed"])
def test_a_folders_parts_are_watched(window, load, tmp_path, qtbot, change):
    folder = tmp_path / "parts"
    folder.mkdir()
    table = pa.table({"label": [0, 1], "score": [0.2, 0.7]})
    for name in "ab":
        pq.write_table(table, folder / f"{name}.parquet")
    load(window.session, folder)
    pq.write_table(table, folder / "c.parquet") if change == "added" else (folder / "b.parquet").unlink()
    qtbot.waitUntil(window.outdated.isVisible)


def test_a_column_of_the_new_file_never_meets_the_old_labels(window, load, data, settle, monkeypatch):
    monkeypatch.setattr("roccore.data.question.resolve.EAGER_COLUMNS", 0)
    load(window.session, data, scores=("score",))
    data.write_text(OLD.replace("0.1\n", "0.99\n"))
    click(window.workspace.sources.sections[0].scores.rows["other"].name)
    settle(window.session)
    assert window.session.analysis.active.name == "score"
    assert "has changed" in window.messages.texts[0]


def test_an_edit_that_opens_the_new_file_reads_all_of_it_again(window, load, data, settle):
    load(window.session, data, scores=("score",), left_out=(0,))
    data.write_text(NEW)
    again = Source(File(str(data), decimal="."), scores=("other",))
    window.session.edit(lambda settings: edits.with_source_replaced(settings, 1, again))
    settle(window.session)
    assert [dataset.table.rows for dataset in window.session.analysis.datasets] == [60, 60]
    assert window.session.settings.sources[0].left_out == ()
    assert "read again" in window.messages.texts[0]


def test_two_windows_each_keep_their_last_analysis(new_window, load, data, tmp_path, settle):
    other = tmp_path / "other.csv"
    other.write_text(NEW)
    first, second = new_window(), new_window()
    load(first.session, data, scores=("score",))
    load(second.session, other, scores=("score",))
    first.close()
    second.close()

    def offers(window):
        return {link.text(): link for link in window.welcome.earlier if link.text().startswith("Continue")}

    third = new_window()
    assert set(offers(third)) == {"Continue with data.csv", "Continue with other.csv"}
    click(offers(third)["Continue with other.csv"])
    settle(third.session)
    assert rows_on_screen(third) == 60
    assert set(offers(new_window())) == {"Continue with data.csv"}
    assert {path.name for path in (tmp_path / "home").glob("*.rocproj")} == {"last.rocproj", "last-2.rocproj"}


@pytest.mark.parametrize("answer", ["Cancel", "Replace", "Save under another name…"])
def test_a_save_asks_before_it_replaces_another_windows(window, new_window, project, settle, qtbot, answer):
    second = new_window()
    for each, threshold in ((window, 0.4), (second, 0.9)):
        drop(each, project)
        settle(each.session)
        each.session.move_to(threshold)
    save(qtbot, window)
    copy = project.with_name("data (2).rocproj")

    def reply():
        box = open_dialog(second)
        if not isinstance(box, QMessageBox):  # the file is still being compared
            QTimer.singleShot(0, reply)
            return
        assert "another window" in box.text()
        if answer.startswith("Save"):
            QTimer.singleShot(0, name_the_copy)
        click(next(button for button in box.buttons() if button.text().replace("&", "") == answer))

    def name_the_copy():
        if open_dialog(second):
            answer_file_dialog(second, copy)
        else:
            QTimer.singleShot(0, name_the_copy)

    second.activateWindow()
    qtbot.waitUntil(second.isActiveWindow)
    QTimer.singleShot(0, reply)
    press(second, Key.Key_S, CONTROL)
    assert load_project(project).settings == (second if answer == "Replace" else window).session.settings
    assert second.isWindowModified() == (answer == "Cancel")
    assert copy.exists() == answer.startswith("Save")


def test_preferences_stay_in_the_tests_own_folder(window, data, settle, tmp_path):
    drop(window, data)
    settle(window.session)
    window.close()
    assert {"roc-explorer.ini", "last.rocproj"} <= {path.name for path in (tmp_path / "home").iterdir()}
