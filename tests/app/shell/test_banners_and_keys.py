"""Banners move nothing, and shortcuts work in fields."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from app.shell.theme import theme
from tests.app.driving import CONTROL, choose, click, open_dialog, press
from tests.support import CLINIC


@pytest.fixture
def clinic(window, load):
    load(window.session, CLINIC, label="disease", scores=("risk",))
    return window


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


@pytest.mark.parametrize("page", ["welcome", "workspace"])
def test_banners_move_no_control(window, load, settle, page):
    if page == "workspace":
        load(window.session, CLINIC, label="disease", scores=("risk",))
    settle(window.session)
    widgets = [each for each in getattr(window, page).findChildren(QWidget) if each.isVisible()]
    before = list(map(place, widgets))
    window.messages.show_notice("A notice that takes several lines. " * 8)
    window.messages.show_problem("A problem.")
    window.outdated.show()
    settle(window.session)
    assert list(map(place, widgets)) == before
    for message in window.messages.messages:
        assert window.childAt(place(message.dismiss).center()) is message.dismiss
        assert message.label.height() >= message.label.heightForWidth(message.label.width())
    covered = place(window.messages).center()
    window.outdated.hide()
    while window.messages.messages:
        click(window.messages.messages[0].dismiss)
    settle(window.session)
    assert list(map(place, widgets)) == before and getattr(window, page).isAncestorOf(window.childAt(covered))


@pytest.mark.parametrize("field", ["box", "limit"])
def test_shortcuts_work_in_a_field(clinic, settle, field):
    panel = clinic.workspace.readout.threshold
    choose(panel.rule, "Sensitivity at least")
    settle(clinic.session)
    getattr(panel, field).setFocus()
    press(clinic, Qt.Key.Key_D, CONTROL)
    assert len(clinic.session.settings.pins) == 1
    getattr(panel, field).setFocus()
    press(clinic, Qt.Key.Key_E, CONTROL)
    assert open_dialog(clinic).windowTitle() == "Export"


def test_editing_keys_stay_with_the_field(clinic):
    box = clinic.workspace.readout.threshold.box
    box.setFocus()
    press(clinic, Qt.Key.Key_A, CONTROL)
    QTest.keyClicks(box, "0.25")
    for key in (Qt.Key.Key_A, Qt.Key.Key_X, Qt.Key.Key_V):
        press(clinic, key, CONTROL)
    assert box.text() == "0.25" == QApplication.clipboard().text()


def test_menus_have_a_border_in_the_dark(window):
    theme.choose("dark")
    menu = QMenu(window)
    menu.addAction("One")
    assert menu.grab().toImage().pixelColor(0, 10) == QColor(theme.palette.faint)
