"""The drawer itself, and the page that a section gets without any window code."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.panels.drawer.section_page import SectionPage
from app.panels.drawer.tabs import DRAWER_TABS
from app.widgets.sheet_model import SheetModel
from roccore.present.sections import Section, Tab, Table
from roccore.present.sheet import Field, Sheet
from tests.app.driving import CONTROL, LEFT, PLAIN, click, click_row, open_tab, press, table_on_screen
from tests.support import CLINIC

Key = Qt.Key


@pytest.fixture
def clinic(window, load):
    load(window.session, CLINIC, scores=("risk", "marker"))
    return window


@pytest.fixture
def page_of(session, load, settle, qtbot):
    def make(*tables):
        load(session, CLINIC)
        page = SectionPage(session, Tab((Section("new", "New", tables),)), None)
        qtbot.addWidget(page)
        page.resize(900, 240)
        page.show()
        settle(session)
        return page

    return make


def click_heading(view, column):
    header = view.horizontalHeader()
    click(header.viewport(), QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 8))


def test_it_starts_closed_and_a_tab_opens_and_closes_it(clinic):
    drawer, strip = clinic.workspace.drawer, clinic.workspace.plots.strip
    closed = drawer.height()
    assert drawer.pages == {} and closed < 45 and strip.isVisible()
    page = open_tab(clinic, "summary")
    assert page.width() == clinic.width() and page.height() > 150
    click(drawer.tabs, drawer.tabs.tabRect(0).center())
    QApplication.processEvents()
    assert (drawer.current, drawer.height()) == (None, closed) and strip.isVisible()


def test_keys_open_switch_resize_and_close_it(clinic):
    drawer = clinic.workspace.drawer
    press(clinic, Key.Key_J, CONTROL)
    assert drawer.current == "summary" and drawer.tabs.hasFocus()
    press(clinic, Key.Key_Right)
    press(clinic, Key.Key_PageDown, CONTROL)
    assert drawer.current == "comparisons"
    height = drawer.height()
    press(clinic, Key.Key_Up)
    assert drawer.height() > height
    press(clinic, Key.Key_J, CONTROL)
    assert drawer.current is None and clinic.workspace.plots.plot.hasFocus()


def test_its_edge_is_dragged_and_the_height_is_kept(clinic, settle):
    drawer, handle = clinic.workspace.drawer, clinic.workspace.handle(1)
    open_tab(clinic, "summary")
    settle(clinic.session)
    before, middle = drawer.height(), handle.rect().center()
    QTest.mousePress(handle, LEFT, PLAIN, middle)
    QTest.mouseMove(handle, middle - QPoint(0, 60))
    QTest.mouseRelease(handle, LEFT, PLAIN, middle)
    dragged = drawer.height()
    assert dragged == pytest.approx(before + 60, abs=handle.height())
    for _twice in range(2):
        click(drawer.toggle_button)
    QApplication.processEvents()
    assert drawer.height() == dragged


def test_the_analyse_menu_lists_every_tab_and_says_why_not(clinic):
    [menu] = [action.menu() for action in clinic.menuBar().actions() if action.text() == "&Analyse"]
    menu.aboutToShow.emit()
    *tabs, separator, plan = menu.actions()
    assert separator.isSeparator() and plan.text().startswith("Plan a study")
    entries = dict(zip(DRAWER_TABS, tabs, strict=True))
    assert not entries["groups"].isEnabled() and "Choose a column" in entries["groups"].text()
    assert menu.sizeHint().width() < 1.3 * max(menu.fontMetrics().horizontalAdvance(each.text()) for each in tabs)
    entries["comparisons"].trigger()
    assert clinic.workspace.drawer.current == "comparisons"


def test_a_tab_that_stops_applying_closes(clinic, settle):
    open_tab(clinic, "comparisons")
    click(clinic.workspace.sources.sections[0].scores.rows["marker"].swatch)
    settle(clinic.session)
    drawer = clinic.workspace.drawer
    assert drawer.current is None and not drawer.tabs.isTabVisible(list(DRAWER_TABS).index("comparisons"))


def test_tabs_that_overflow_get_a_menu(clinic):
    drawer = clinic.workspace.drawer
    assert not drawer.more.isVisible()
    drawer.setFixedWidth(450)
    QApplication.processEvents()
    drawer.more.menu().aboutToShow.emit()
    assert drawer.more.isVisible() and len(drawer.more.menu().actions()) == len(DRAWER_TABS)


def test_p_values_show_whole_beside_long_names_and_the_tab_copies(window, load, settle, tmp_path):
    names = ("a" * 150, "b" * 150)
    rows = "".join(f"{row % 2},{row % 2 + row % 7 / 5},{row % 11}\n" for row in range(300))
    (tmp_path / "long.csv").write_text(f"label,{','.join(names)}\n{rows}")
    load(window.session, tmp_path / "long.csv", label="label", scores=names)
    view = open_tab(window, "comparisons").blocks["comparisons"].view
    settle(window.session)
    column = [field.key for field in view.table.fields].index("p")
    cell = view.visualRect(view.model().index(0, column))
    assert view.viewport().rect().contains(cell) and cell.width() >= view.sizeHintForColumn(column)
    assert view.mapTo(window, cell.topRight()).x() < window.width() == 1280
    click(window.workspace.drawer.copy)
    assert QGuiApplication.clipboard().text().count(names[0]) == 4


def test_slow_tables_wait_for_the_drag_and_live_ones_follow_it(page_of, session, settle):
    threads = {"live": set(), "after-drag": set()}

    def table(updates):
        def make(analysis):
            threads[updates].add(threading.current_thread() is threading.main_thread())
            return Sheet(updates, updates, [Field("tp", "TP", "count")], [[analysis.point.tp]], "A note.")

        return Table(updates, updates, make, updates)

    live, slow = page_of(table("live"), table("after-drag")).blocks.values()
    session.begin_drag()
    session.move_to(0)
    assert (table_on_screen(live.view), table_on_screen(slow.view)) == ([["89"]], [["…"]])
    session.end_drag()
    settle(session)
    assert table_on_screen(slow.view) == [["89"]] and slow.note.text() == "A note."
    assert threads == {"live": {True}, "after-drag": {False}}
    assert live.y() == slow.y() and live.geometry().right() < slow.x()


def test_a_long_table_formats_few_rows_sorts_and_applies_the_clicked_row(page_of, session, settle, monkeypatch):
    rows = [[f"marker {row}", None if row == 0 else row] for row in range(100_000)]
    edits = [None] * (len(rows) - 1) + [lambda settings: replace(settings, cutoff="mcc")]
    sheet = Sheet("many", "Many", [Field("name", "Name"), Field("n", "n", "count")], rows, edits=edits)
    formatted, text = set(), SheetModel.text
    monkeypatch.setattr(SheetModel, "text", lambda self, row, column: formatted.add(row) or text(self, row, column))
    page = page_of(Table("many", "Many", lambda _analysis: sheet, "with-curves"))
    view = page.blocks["many"].view
    assert len(formatted) < 100 and view.height() < page.height()
    click_heading(view, 1)
    assert view.text_at(0, 0) == "marker 1"
    click_heading(view, 1)
    assert view.text_at(0, 1) == "99,999" and view.text_at(99_999, 0) == "marker 0"
    click_row(view, 0)
    settle(session)
    assert session.settings.cutoff == "mcc"
