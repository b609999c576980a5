"""Copy as Python and Copy as command give what is on screen."""

import json
import shlex

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import roccore
from roccore.cli import main
from roccore.present.json_document import document
from tests.app.driving import click, drag
from tests.support import CLINIC

KEYS = ("copy-python", "copy-command")


def copied(window, key):
    menu = window.commands.copies.menu()
    place = menu.actionGeometry(window.commands.by_key[key]).center()
    QTimer.singleShot(0, lambda: QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=place))
    click(window.commands.copies)
    QGuiApplication.processEvents()
    return QGuiApplication.clipboard().text()


def test_the_copies_reproduce_a_dragged_threshold_from_another_folder(window, load, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(CLINIC.parent)
    chosen = load(window.session, CLINIC.name, label="disease", scores=("marker",)).point
    drag(window.workspace.plots.plot, (0.2, 0.6), (0.6, 0.95))
    assert window.session.analysis.point != chosen
    on_screen, python, command = document(window.session.analysis), *(copied(window, key) for key in KEYS)

    monkeypatch.chdir(tmp_path)
    assert eval(python, {"roccore": roccore}).to_dict() == on_screen
    assert main([*(word.strip("\"'") for word in shlex.split(command, posix=False)[1:]), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == on_screen
