"""Real mouse and key events for the window's tests."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

LEFT = Qt.MouseButton.LeftButton
CONTROL = Qt.KeyboardModifier.ControlModifier
PLAIN = Qt.KeyboardModifier.NoModifier


def click(widget, position=None):
    QTest.mouseClick(widget, LEFT, PLAIN, position or QPoint(min(8, widget.width() // 2), widget.height() // 2))


def press(window, key, modifiers=PLAIN):
    QTest.keyClick(window.focusWidget() or window, key, modifiers)


def type_into(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def choose(combo, text):
    index = combo.findText(text)
    assert index >= 0, text
    combo.showPopup()
    view = combo.view()
    view.setCurrentIndex(view.model().index(index, 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    combo.window().activateWindow()


def drag(plot, *shares, release=True):
    """Through points given as shares of the plot's width and height."""
    surface = plot.viewport()
    points = [QPoint(round(x * surface.width()), round(y * surface.height())) for x, y in shares]
    QTest.mousePress(surface, LEFT, PLAIN, points[0])
    for point in points[1:]:
        QTest.mouseMove(surface, point)
    if release:
        QTest.mouseRelease(surface, LEFT, PLAIN, points[-1])


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    copy = Qt.DropAction.CopyAction
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(300, 300), copy, data, LEFT, PLAIN))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), copy, data, LEFT, PLAIN))


def open_dialog(window):
    return next((dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()), None)


def answer_file_dialog(window, path):
    dialog = open_dialog(window)
    assert isinstance(dialog, QFileDialog)
    dialog.setDirectory(str(path.parent))  # Qt would start in the folder that an earlier test left it in
    dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
    QTest.keyClick(dialog.findChild(QLineEdit, "fileNameEdit"), Qt.Key.Key_Return)
    window.activateWindow()


def unfold(window, name):
    fold = window.workspace.readout.folds[name]
    if not fold.heading.isChecked():
        click(fold.heading)
    QApplication.processEvents()
    return fold.content


def matrix_on_screen(window):
    cells = window.workspace.readout.matrix.matrix.cells
    return {key: int(cell.text().replace(",", "")) for key, cell in cells.items()}


def table_on_screen(view):
    return [[view.text_at(row, column) for column in range(view.columnCount())] for row in range(view.rowCount())]
