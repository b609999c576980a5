"""The threshold as the window shows it and hands it on."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from roccore.present.json_document import document
from tests.app.driving import CONTROL, drag, matrix_on_screen, press, type_into
from tests.support import read_rows, recount

SCORES = np.random.default_rng(0).random(200).tolist()


@pytest.fixture
def path(window, load, tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("label,score\n" + "".join(f"{row % 2},{score}\n" for row, score in enumerate(SCORES)))
    load(window.session, path)
    return path


def test_a_dragged_threshold_is_shown_rounded_and_kept_exact(window, path):
    drag(window.workspace.plots.plot, (0.3, 0.7), (0.6, 0.4))
    shown = window.workspace.readout.threshold.box.text()
    exact = document(window.session.analysis)["curves"][0]["point"]["threshold"]
    assert len(shown) <= 8 and exact in SCORES
    assert matrix_on_screen(window) == recount(read_rows(path), "label", "1", "score", float(shown))
    press(window, Qt.Key.Key_D, CONTROL)
    [(_pin, pinned)] = window.session.analysis.pins
    assert (pinned.threshold_text, pinned.point.threshold) == (shown, exact)


def test_a_typed_threshold_is_not_rounded(window, path):
    box = window.workspace.readout.threshold.box
    type_into(box, repr(SCORES[0]))
    assert box.text() == window.session.analysis.operating.threshold_text == repr(SCORES[0])


@pytest.mark.parametrize(("name", "code"), [("Standard SQL", '"score" >= 0.5'), ("BigQuery", "`score` >= 0.5")])
def test_the_copy_menu_names_the_dialects(window, path, name, code):
    type_into(window.workspace.readout.threshold.box, "0.5")
    rules = window.commands.submenus["rule"]
    rules.aboutToShow.emit()  # opening it twice must not list them twice
    rules.popup(window.pos())
    assert [action.text() for action in rules.actions()] == ["As a sentence", "As Python", "As SQL"]
    dialects = rules.actions()[-1].menu()
    dialects.popup(window.pos())
    [action] = [action for action in dialects.actions() if action.text() == name]
    QTest.mouseClick(dialects, Qt.MouseButton.LeftButton, pos=dialects.actionGeometry(action).center())
    rules.close()
    assert QGuiApplication.clipboard().text().splitlines()[-1] == code
