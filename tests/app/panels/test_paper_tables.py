"""The summary table, the choice of pairs, and screening, as they are used in the window."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from tests.app.driving import LEFT, choose, click, click_row, drag, open_tab, table_on_screen
from tests.support import CLINIC


@pytest.fixture
def clinic(window, load):
    load(window.session, CLINIC, scores=("risk", "marker"))
    return window


def pick(menu, text):
    menu.popup(QPoint(0, 0))
    click(menu, menu.actionGeometry(next(each for each in menu.actions() if each.text() == text)).center())


def test_the_summary_follows_a_drag(clinic, settle):
    view = open_tab(clinic, "summary").blocks["paper"].view
    settle(clinic.session)
    before = view.sheet.shown_rows()
    drag(clinic.workspace.plots.plot, (0.3, 0.3), (0.6, 0.1), release=False)
    assert clinic.session.dragging
    moved, other = view.sheet.shown_rows()
    assert other == before[1] and moved[:4] == before[0][:4] and moved[5] != before[0][5]
    assert moved[5].startswith(f"{100 * clinic.session.analysis.point.tpr:.1f} (")
    QTest.mouseRelease(clinic.workspace.plots.plot.viewport(), LEFT)
    settle(clinic.session)
    assert view.sheet.shown_rows()[1] == other


def test_columns_are_chosen_and_undone(clinic, settle):
    view = open_tab(clinic, "summary").blocks["paper"].view
    for name in ("TP", "LR+"):
        pick(clinic.workspace.drawer.columns.menu(), name)
        settle(clinic.session)
    keys = [field.key for field in view.table.fields]
    assert "tp" in keys and "lr_positive" not in keys
    clinic.session.undo()
    settle(clinic.session)
    assert "lr_positive" in [field.key for field in view.table.fields]


def test_a_reference_is_chosen(window, load, settle):
    load(window.session, CLINIC, scores=("risk", "marker", "albumin"))
    page = open_tab(window, "comparisons")
    choose(page.controls.pairs, "Each against risk")
    settle(window.session)
    assert [row[:2] for row in page.blocks["comparisons"].view.sheet.rows] == [["marker", "risk"], ["albumin", "risk"]]


def test_the_menu_screens_and_a_click_draws(clinic, settle):
    drawer, session = clinic.workspace.drawer, clinic.session
    drawer.fill_menu(menu := QMenu(clinic))
    pick(menu, "Screen many markers")
    settle(session)
    settle(session)
    assert drawer.current == "screening"
    page = drawer.pages["screening"]
    view = page.blocks["screening"].view
    row = next(place for place, cells in enumerate(view.sheet.rows) if cells[0] == "albumin")
    assert table_on_screen(view)
    click_row(view, row)
    settle(session)
    assert session.settings.sources[0].scores == ("marker", "albumin") and session.analysis.active.name == "albumin"
    assert any("Selected from" in notice.text for notice in session.analysis.notices)
    click(page.controls.stop)
    settle(session)
    assert drawer.current is None and not session.analysis.screenings
