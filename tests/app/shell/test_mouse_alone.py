"""What the guides ask of someone who keeps a hand on the mouse."""

from functools import partial

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication

from app.plots.painting import font
from app.widgets.number_box import NumberBox
from roccore.analysis import edits
from roccore.present.plot.figure import Text
from roccore.present.plot.label_placement import LABEL_SIZE
from roccore.present.plot.legend import legend_width
from tests.app.driving import choose, click, click_arrow, drop, open_dialog, open_tab
from tests.support import REFERENCE

COHORT = REFERENCE / "cohort.csv"


@pytest.fixture
def cohort(window, load):
    load(window.session, COHORT, label="advanced", scores=("enzyme",))
    return window


def pick_from_menu(window, text):
    section = window.workspace.sources.sections[0]
    click(section.more)
    [action] = (each for each in section.menu.actions() if each.text() == text)
    click(section.menu, section.menu.actionGeometry(action).center())
    return open_dialog(window)


@pytest.mark.parametrize(
    ("percent", "start", "up", "stops"),
    [
        (True, 0.02, False, [0.01, 0.005, 0.002, 0.001]),
        (True, 0.98, True, [0.99, 0.995, 0.998, 0.999]),
        (True, 0.07, True, [0.08, 0.09]),
        (True, 0.341, False, [0.34, 0.33]),
        (False, 1, False, [0.5, 0.2, 0.1]),
        (False, 93, True, [95, 100, 150, 200]),
    ],
)
def test_arrows_go_through_round_numbers(window, percent, start, up, stops):
    box, entered = NumberBox("", 0, 1 if percent else 1e6, percent=percent), []
    box.setParent(window)
    box.show()
    box.show_number(start)
    box.entered.connect(entered.append)
    for _stop in stops:
        click_arrow(box, up=up)
    assert entered == stops


def test_costs_and_a_budget_are_set_with_arrows(cohort, settle):
    page = open_tab(cohort, "costs")
    for _click in range(4):
        click_arrow(page.false_negative, up=True)
    click(page.has_budget)
    settle(cohort.session)
    click_arrow(page.budget.share, up=True)
    settle(cohort.session)
    settings = cohort.session.settings
    assert (settings.costs.false_negative, settings.cutoff) == (5, "cost-within-budget=0.11")


def test_closing_a_file_keeps_the_size_of_the_window(cohort, settle):
    cohort.resize(1280, 690)
    open_tab(cohort, "summary")
    cohort.session.close()
    settle(cohort.session)
    QApplication.processEvents()
    assert cohort.welcome.isVisible() and cohort.height() == 690


def test_a_click_anywhere_in_a_row_ticks_its_value(cohort, settle):
    dialog = pick_from_menu(cohort, "Only some rows…")
    choose(dialog.column, "stage")
    settle(cohort.session)
    ticks = dialog.ticks
    for row, x in ((0, 100), (1, 10), (2, 380), (0, 10), (3, 100), (3, 100)):
        click(ticks.viewport(), QPoint(x, ticks.visualItemRect(ticks.topLevelItem(row)).center().y()))
    assert dialog.condition.values == ("2", "3")
    dialog.reject()


def test_a_combined_score_has_room_for_its_caption_and_its_rows_left_out(cohort, settle):
    dialog = pick_from_menu(cohort, "Combine scores …")
    [protein] = (item for item in map(dialog.columns.item, range(dialog.columns.count())) if item.text() == "protein")
    click(dialog.columns.viewport(), dialog.columns.visualItemRect(protein).center())
    click(dialog.confirm)
    settle(cohort.session)
    QApplication.processEvents()
    row = cohort.workspace.sources.sections[0].scores.rows["model"]
    assert row.missing.shown_text() == "22 left out"
    assert row.direction.width() >= row.direction.sizeHint().width()


@pytest.mark.parametrize(
    ("direction", "cuts", "lines"),
    [
        ("higher", ("12.345", "60.125"), ["12.345 to", "< 60.125"]),
        ("lower", ("60.125", "12.345"), ["> 12.345 to", "60.125"]),
    ],
)
def test_a_grey_zones_range_starts_at_its_smaller_end_and_stays_legible(window, load, direction, cuts, lines):
    load(window.session, COHORT, label="advanced", scores=("enzyme",), direction=direction, zones={"": cuts})
    QApplication.processEvents()
    texts = [layer for layer in window.workspace.readout.zones.matrix.layers if isinstance(layer, Text)]
    start = [each.text for each in texts].index("Grey zone") + 1
    assert [each.text for each in texts[start : start + 2]] == lines
    assert min(each.size for each in texts[start : start + 2]) >= 11


def test_one_file_of_genuine_scores_leads_straight_to_the_question(window, qtbot, tmp_path):
    (tmp_path / "genuine.txt").write_text("0.91\n0.82\n0.73\n")
    drop(window, tmp_path / "genuine.txt")
    qtbot.waitUntil(lambda: bool(open_dialog(window) and open_dialog(window).outcome.answers))
    assert open_dialog(window).outcome.answers[0].text() == "A file for each class…"
    open_dialog(window).reject()


def test_a_legend_that_would_cut_names_short_goes_beside_the_plot(window, load, settle):
    window.resize(1358, 728)
    load(window.session, COHORT, label="advanced", scores=("enzyme", "antigen"))
    open_tab(window, "summary")
    plot = window.workspace.plots.plot
    assert plot.figure.legend_place == "lower right"
    side = plot.plot_rect.rect.width()
    window.session.edit(partial(edits.with_source, index=0, score_names={"enzyme": "Alanine aminotransferase"}))
    settle(window.session)
    assert (plot.figure.legend_place, plot.plot_rect.rect.width()) == ("beside", side)
    metrics = QFontMetricsF(font(LABEL_SIZE))
    assert plot.legend.rect.width() >= legend_width(plot.figure.legend, metrics.horizontalAdvance)
