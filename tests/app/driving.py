"""Real mouse and key events for the window's tests."""

import PySide6
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from app.panels.drawer.tabs import DRAWER_TABS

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
    point = QPointF if PySide6.__version_info__ >= (6, 12) else QPoint  # 6.12 adds the one and deprecates the other
    QApplication.sendEvent(window, QDragEnterEvent(point(300, 300), copy, data, LEFT, PLAIN))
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


def click_tab(window, key):
    drawer = window.workspace.drawer
    if drawer.current != key and key == "costs":
        click(window.workspace.readout.costs)
    elif drawer.current != key:
        index = list(DRAWER_TABS).index(key)
        assert drawer.tabs.isTabVisible(index), key
        click(drawer.tabs, drawer.tabs.tabRect(index).center())
    QApplication.processEvents()


def open_tab(window, key):
    """Click a tab of the drawer, and return its page."""
    click_tab(window, key)
    assert window.workspace.drawer.current == key
    return window.workspace.drawer.pages[key]


def tabs_that_apply(window):
    return [key for key, tab in DRAWER_TABS.items() if not tab.why_not(window.session.analysis)]


def click_row(view, row):
    click(view.viewport(), view.visualRect(view.model().index(row, 0)).center())


def columns_on_screen(view, *keys):
    places = [[field.key for field in view.table.fields].index(key) for key in keys]
    return [[row[place] for place in places] for row in table_on_screen(view)]


def matrix_on_screen(window):
    cells = window.workspace.readout.matrix.matrix.cells
    return {key: int(cell.text().replace(",", "")) for key, cell in cells.items()}


def table_on_screen(view):
    model = view.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())] for row in range(model.rowCount())
    ]


def click_arrow(box, *, up):
    click(box, QPoint(box.width() - 9, box.height() * (1 if up else 3) // 4))
