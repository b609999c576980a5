import csv
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.dialogs.export import dialog as dialogs
from app.dialogs.export.dialog import ExportDialog
from app.dialogs.export.preview import copy_figure
from app.dialogs.rename_score import RenameScoreDialog
from roccore.export.atomic import replacing

CLINIC = Path(__file__).parents[2] / "reference" / "clinic.csv"


@pytest.fixture
def show(session, load, settle, qtbot, tmp_path):
    load(session, shutil.copy(CLINIC, tmp_path), label="disease", scores=("risk", "marker"))
    shown = []

    def open_dialog(page="figure"):
        dialog = ExportDialog(session, None, page)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        shown.append(dialog)
        with qtbot.waitActive(dialog):
            dialog.open()
        settle(session)
        return dialog

    yield open_dialog
    for dialog in shown:
        dialog.done(0)
        dialog.deleteLater()


@pytest.fixture
def save(qtbot):
    """Enter in the dialog, and Enter in the save dialog."""

    def press(dialog, name=None):
        qtbot.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)
        [chooser] = [each for each in dialog.findChildren(QFileDialog) if each.isVisible()]
        field = chooser.findChild(QLineEdit, "fileNameEdit")
        if name:
            chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
            field.setText(name)
        qtbot.keyClick(field, Qt.Key.Key_Return)

    return press


def choose(qtbot, choice, value):
    qtbot.keyClick(choice, Qt.Key.Key_Home)
    for _step in range(choice.count()):
        if choice.value != value:
            qtbot.keyClick(choice, Qt.Key.Key_Down)
    assert choice.value == value


def tick(qtbot, box):
    qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(8, box.height() // 2))


@pytest.mark.parametrize(
    ("page", "name"),
    [("figure", "clinic-roc.png"), ("table", "clinic-thresholds.csv"), ("report", "clinic-report.html")],
)
def test_enter_twice_saves_beside_the_data(show, save, qtbot, tmp_path, page, name):
    dialog = show(page)
    assert dialog.width() <= 1280
    assert dialog.height() <= 680
    with qtbot.waitSignal(dialog.exported, timeout=60_000) as exported:
        save(dialog)
    assert exported.args == [f"Saved {name}."]
    assert (tmp_path / name).stat().st_size > 10_000
    assert not dialog.isVisible()


def test_style_reaches_the_preview_the_settings_and_the_file(show, save, session, settle, qtbot, tmp_path):
    dialog = show()
    page = dialog.page
    choose(qtbot, page.preset, page.preset._options[-1][1])
    tick(qtbot, page.switches["greyscale"])
    settle(session)
    before = page.paper.image
    assert before.allGray()
    assert before.width() / before.height() == pytest.approx(16 / 9, abs=0.01)

    page.words["title"].setFocus()
    qtbot.keyClicks(page.words["title"], "Our model")
    settle(session)
    assert page.paper.image != before
    with qtbot.waitSignal(dialog.exported, timeout=60_000):
        save(dialog, "cut-off 0.5")
    assert QImage(str(tmp_path / "cut-off 0.5.png")).size().toTuple() == (1920, 1080)
    assert (session.settings.figure.title, session.settings.figure.greyscale) == ("Our model", True)
    session.undo()
    assert (session.settings.figure.title, session.settings.figure.greyscale) == ("", True)


def test_the_matrix_alone_leaves_the_windows_view(show, save, session, qtbot, tmp_path):
    dialog = show()
    choose(qtbot, dialog.page.view, "matrix")
    choose(qtbot, dialog.page.format, ".svg")
    with qtbot.waitSignal(dialog.exported, timeout=60_000):
        save(dialog)
    assert ">133<" in (tmp_path / "clinic-matrix.svg").read_text(encoding="utf-8")
    assert session.settings.display.view == "roc"


def test_a_curve_is_renamed_when_the_dialog_is_closed(show, session, qtbot):
    dialog = show()
    choose(qtbot, dialog.page.curves.curve, "marker")
    qtbot.keyClicks(dialog.page.curves.name, "CA-125")
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert session.settings.figure.curve_names == {"marker": "CA-125"}


def test_chosen_thresholds_and_a_bad_one(show, save, session, settle, qtbot, tmp_path):
    dialog = show("table")
    qtbot.keyClicks(dialog.page.thresholds, "0,4722; 50 % x")
    settle(session)
    assert "“x” is not a number" in dialog.message.text()
    qtbot.keyClick(dialog.page.thresholds, Qt.Key.Key_Backspace)
    settle(session)
    assert not dialog.message.isVisible()
    assert [dialog.page.view.text_at(0, column) for column in range(3)] == ["0.4722", "71", "18"]
    with qtbot.waitSignal(dialog.exported):
        save(dialog)
    with (tmp_path / "clinic-thresholds.csv").open() as stream:
        assert [row["threshold"] for row in csv.DictReader(stream)] == ["0.4722", "0.5"] * 2


def test_a_small_table_is_copied(show, session, settle, qtbot):
    page = show("table").page
    choose(qtbot, page.table, "account")
    settle(session)
    qtbot.mouseClick(page.copies[0], Qt.MouseButton.LeftButton)
    assert QGuiApplication.clipboard().text().splitlines()[1] == "risk\tRead\t240\t89\t151"


def test_the_input_is_refused_in_place(show, save, session, settle, tmp_path):
    dialog = show("table")
    save(dialog, "clinic.csv")
    settle(session)
    assert "is an input" in dialog.message.text()
    assert dialog.isVisible()
    assert dialog.save_button.isEnabled()
    assert (tmp_path / "clinic.csv").read_bytes() == CLINIC.read_bytes()


def test_escape_cancels_a_write_and_keeps_the_dialog(show, save, session, settle, qtbot, tmp_path, monkeypatch):
    begun, go_on = threading.Event(), threading.Event()

    def slow_export(analysis, path, options):
        with replacing(path):
            begun.set()
            go_on.wait(30)
        return ()

    monkeypatch.setattr(dialogs, "export", slow_export)
    dialog = show()
    save(dialog)
    assert begun.wait(30)
    assert dialog.close_button.text() == "Cancel"
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    go_on.set()
    settle(session)
    assert dialog.isVisible()
    assert not list(tmp_path.glob("*clinic-roc*"))


def test_copy_figure(session, load, settle):
    load(session, CLINIC, label="disease", scores=("risk",))
    said = []
    copy_figure(session, said.append)
    settle(session)
    assert QGuiApplication.clipboard().image().size().toTuple() == (1654, 1654)
    assert said == ["Copied the figure."]
    QGuiApplication.clipboard().clear()


def click(qtbot, widget):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


def open_part(qtbot, page, index):
    qtbot.mouseClick(page.tabs, Qt.MouseButton.LeftButton, pos=page.tabs.tabRect(index).center())


def test_two_panels_in_another_language(show, save, session, settle, qtbot, tmp_path):
    dialog = show()
    page = dialog.page
    open_part(qtbot, page, 2)
    choose(qtbot, page.curves.dash, "dotted")
    open_part(qtbot, page, 3)
    click(qtbot, page.panels.add)
    choose(qtbot, page.panels.score, "marker")
    click(qtbot, page.panels.earlier)
    choose(qtbot, page.language, "zh_CN")
    open_part(qtbot, page, 0)
    choose(qtbot, page.format, ".svg")
    settle(session)
    style = session.settings.figure
    assert [(panel.view, panel.score) for panel in style.panels] == [("dots", "marker"), ("roc", "")]
    assert (style.curve_dashes, style.width_mm) == ({"risk": "dotted"}, 175)
    with qtbot.waitSignal(dialog.exported, timeout=60_000) as exported:
        save(dialog)
    assert exported.args[0].startswith("Saved clinic-panels.svg.")
    drawing = (tmp_path / "clinic-panels.svg").read_text(encoding="utf-8")
    assert all(words in drawing for words in (">A<", ">B<", "灵敏度"))


def test_a_score_is_renamed_and_that_is_undone(show, session, settle, qtbot):
    page = show().page
    open_part(qtbot, page, 2)
    click(qtbot, page.curves.rename)
    asked = page.window().findChild(RenameScoreDialog)
    qtbot.keyClicks(asked.name, "Risk index")
    qtbot.keyClicks(asked.unit, "points")
    click(qtbot, asked.rename_button)
    settle(session)
    assert session.analysis.operating.condition == "Risk index ≥ 0.4722 points"
    assert page.curves.curve.currentText() == "Risk index"
    session.undo()
    settle(session)
    assert session.analysis.operating.condition == "risk ≥ 0.4722"
