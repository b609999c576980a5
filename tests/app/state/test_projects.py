import os
import shutil
import stat
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QWidget

from app.state import last_analysis, preferences
from app.state.projects import Projects
from app.state.session import Session
from roccore.export.project.file import load_project

CLINIC = Path(__file__).parents[2] / "reference" / "clinic.csv"
Button = QMessageBox.StandardButton


@pytest.fixture
def parent(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    return widget


@pytest.fixture
def projects(session, parent, load, tmp_path):
    projects = Projects(session, parent)
    load(session, shutil.copy(CLINIC, tmp_path), label="disease", scores=("risk",))
    return projects


def visible(parent, kind):
    [widget] = [each for each in parent.findChildren(kind) if each.isVisible()]
    return widget


@pytest.fixture
def enter_name(qtbot, parent):
    def enter(name=None):
        field = visible(parent, QFileDialog).findChild(QLineEdit, "fileNameEdit")
        if name:
            field.setText(name)
        qtbot.keyClick(field, Qt.Key.Key_Return)

    return enter


@pytest.fixture
def named(projects, enter_name):
    QTimer.singleShot(0, enter_name)
    assert projects.save()
    return projects


def test_save_change_and_reopen(named, session, settle, qtbot, tmp_path):
    assert (named.path, named.modified) == (tmp_path / "clinic.rocproj", False)
    with qtbot.waitSignal(named.changed):
        session.move_to(0.25)
    assert named.modified
    assert named.save()
    point = session.analysis.point
    session.close()
    assert named.path is None
    named.open(tmp_path / "clinic.rocproj")
    settle(session)
    assert (session.analysis.point, named.path, named.modified) == (point, tmp_path / "clinic.rocproj", False)


def test_only_a_named_project_with_changes_is_asked_about(projects, session):
    session.move_to(0.25)
    assert projects.confirm_discard()


@pytest.mark.parametrize(
    ("answer", "may_go", "kept"),
    [(Button.Save, True, {"risk": "0.25"}), (Button.Discard, True, {}), (Button.Cancel, False, {})],
)
def test_unsaved_changes(named, session, parent, qtbot, answer, may_go, kept):
    assert named.confirm_discard()
    session.move_to(0.25)
    QTimer.singleShot(
        0, lambda: qtbot.mouseClick(visible(parent, QMessageBox).button(answer), Qt.MouseButton.LeftButton)
    )
    assert named.confirm_discard() == may_go
    assert load_project(named.path).settings.sources[0].thresholds == kept


def test_a_failed_save_is_reported_and_changes_stay_unsaved(named, session, qtbot):
    session.move_to(0.25)
    named.path.unlink()
    named.path.mkdir()
    with qtbot.waitSignal(session.jobs.refused):
        assert not named.save()
    assert named.modified


def test_other_data_drops_the_name(named, session, load):
    load(session, CLINIC, label="disease", scores=("marker",))
    assert named.path is None


def test_a_moved_file_is_asked_for(named, session, parent, settle, enter_name, qtbot, tmp_path):
    moved = (tmp_path / "clinic.csv").rename(tmp_path / "renamed.csv")
    named.open(named.path)
    settle(session)
    box = visible(parent, QMessageBox)
    assert "clinic.csv" in box.text()
    qtbot.mouseClick(box.defaultButton(), Qt.MouseButton.LeftButton)
    enter_name(str(moved))
    settle(session)
    assert session.analysis.paths == (str(moved),)
    assert (named.path.name, named.modified) == ("clinic.rocproj", True)


def test_changed_data_is_noticed(named, qtbot, tmp_path):
    with (tmp_path / "clinic.csv").open("a") as stream:
        stream.write('241,"south",1,4.6,0.843,5,43,3\n')
    with qtbot.waitSignal(named.noticed) as noticed:
        named.open(named.path)
    assert "clinic.csv has changed" in noticed.args[0]


@pytest.mark.parametrize("crash", [False, True])
def test_the_last_analysis_is_offered_back(session, parent, load, settle, qtbot, monkeypatch, crash):
    monkeypatch.setattr(last_analysis, "KEEP_AFTER_MS", 0 if crash else 10**6)
    first = Projects(session, parent)
    assert first.last.on_offer() == []
    load(session, CLINIC, label="disease", scores=("risk",))
    session.move_to(0.25)
    if crash:
        qtbot.waitUntil(lambda: first.last._unkept is None)
        first.last._claimed[1].unlock()  # as the system does when a program dies
    else:
        first.close()
    if os.name == "posix":
        assert stat.S_IMODE(first.last.path.stat().st_mode) == 0o600

    again = Session(parent)
    second = Projects(again, parent)
    [kept] = second.last.on_offer()
    assert (kept.title, kept.path.name) == ("clinic.csv", "last.rocproj")
    second.restore(kept.path)
    settle(again)
    assert (again.settings, second.path) == (session.settings, None)
    second.close()
    again.jobs.shut_down()


def test_a_damaged_last_analysis_is_not_offered(session, parent):
    preferences.data_folder().mkdir()
    (preferences.data_folder() / "last.rocproj").write_text("[1")
    assert Projects(session, parent).last.on_offer() == []
