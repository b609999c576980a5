"""Several analyses in one window, by mouse and keys."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from roccore.analysis import named
from roccore.export.project.file import load_project
from tests.app.driving import answer_file_dialog, click, open_dialog, type_into

CLINIC = Path(__file__).parents[2] / "reference" / "clinic.csv"


@pytest.fixture
def pick(window, settle):
    def pick_entry(text):
        menu = window.commands.submenus["analyses"]
        menu.popup(window.pos())
        [action] = [each for each in menu.actions() if each.text() == text]
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        settle(window.session)

    return pick_entry


@pytest.fixture
def two(window, load, pick, settle, tmp_path):
    load(window.session, shutil.copy(CLINIC, tmp_path), label="disease", scores=("risk",))
    window.session.move_to(0.25)
    pick("Duplicate…")
    type_into(open_dialog(window).name, "Strict")
    settle(window.session)
    window.session.move_to(0.75)
    return window.session


def test_switching_deleting_and_undo(two, pick, settle):
    strict = two.analysis.point
    pick("Analysis 1")
    assert two.analysis.point.tp > strict.tp
    pick("Delete")
    assert (named.names(two.settings), two.analysis.point) == (["Strict"], strict)
    two.undo()
    settle(two)
    assert named.names(two.settings) == ["Analysis 1", "Strict"]


def test_a_name_that_is_taken_is_explained(two, pick, window):
    pick("Rename…")
    type_into(open_dialog(window).name, "analysis 1")
    assert "already has" in open_dialog(window).problem.text()
    assert two.settings.name == "Strict"


def test_all_are_saved_and_switching_is_no_change(two, pick, window, settle, tmp_path):
    projects = window.opener.projects
    projects.path = tmp_path / "a.rocproj"
    assert projects.save()
    pick("Analysis 1")
    assert not projects.modified
    projects.last.keep_now()
    assert named.names(load_project(projects.last.path).settings) == ["Analysis 1", "Strict"]
    projects.open(projects.path)
    settle(two)
    assert (named.names(two.settings), two.settings.name) == (["Analysis 1", "Strict"], "Strict")


def test_exports_outlast_undo_and_are_listed_before_they_are_written(two, pick, window, settle, tmp_path):
    inside, outside = tmp_path / "points.csv", tmp_path.parent / f"{tmp_path.name}.csv"
    for path in (inside, outside):
        window.show_export("table")
        dialog = open_dialog(window)
        click(dialog.save_button)
        answer_file_dialog(dialog, path)
        settle(two)
    written = inside.read_text()
    for path in (inside, outside):
        path.write_text("mine")
    two.undo()
    pick("Analysis 1")
    window.commands.by_key["export-again"].trigger()
    dialog = open_dialog(window)
    assert [dialog.files.topLevelItem(0).text(at) for at in range(3)] == ["points.csv", "Strict", "replaces the file"]
    assert inside.read_text() == "mine"
    click(dialog.write_button)
    settle(two)
    assert (inside.read_text(), outside.read_text(), two.settings.name) == (written, "mine", "Analysis 1")
