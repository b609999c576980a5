"""The plots, worked with real pointer and key events."""

import weakref
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

from app.plots.area import TABS, PlotArea
from app.shell.theme import theme
from roccore.analysis import edits
from roccore.present.plot.figure import Area, Line
from roccore.present.plot.palette import DARK, LIGHT
from roccore.settings import Costs, Display, File, Settings, Source
from tests.present.scenes import binormal, of_kind, write_scores
from tests.support import CLINIC, WORKED_EXAMPLE, read_rows, recount

LEFT, RIGHT, Key = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.Key
ROWS = read_rows(CLINIC)


@pytest.fixture
def area(qtbot, session, load):
    area = PlotArea(session)
    qtbot.addWidget(area)
    area.resize(640, 620)
    with qtbot.waitActive(area):
        area.show()
    load(session, CLINIC, label="disease", scores=("risk", "marker"))
    return area


@pytest.fixture
def display(session, settle):
    def change(**changes):
        session.edit(partial(edits.with_display, **changes))
        settle(session)

    return change


def cells(session):
    return {cell: getattr(session.analysis.point, cell) for cell in ("tp", "fp", "tn", "fn")}


def turn_wheel(plot, position, notches):
    place, none = QPointF(position), Qt.KeyboardModifier.NoModifier
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(
        place, place, QPoint(), turn, Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.viewport(), event)


def colour_at(plot, position):
    return plot.viewport().grab().toImage().pixelColor(position)


@pytest.mark.parametrize(
    "view", [*(name for name in TABS if name not in ("groups", "time")), "log", "strip"]
)  # no marker
def test_a_drag_follows_the_pointer_and_is_one_undo_step(qtbot, session, area, display, view):
    if view == "cost":
        session.edit(lambda settings: replace(settings, costs=Costs(1, 5)))
    display(view=view if view in TABS else "roc", log_fpr=view == "log")
    plot, before = area.strip if view == "strip" else area.plot, session.analysis.point
    curve = session.analysis.active.curve
    qtbot.mousePress(plot.viewport(), LEFT, pos=plot.position_of(before))
    for target in (curve.step(threshold, 0) for threshold in (0.7, 0.55, 0.3, 0.2)):
        qtbot.mouseMove(plot.viewport(), plot.position_of(target))
        point = session.analysis.point
        assert (plot.position_of(point) - plot.position_of(target)).manhattanLength() <= 1
        assert point.threshold in {float(row["risk"]) for row in ROWS}
        assert cells(session) == recount(ROWS, "disease", "1", "risk", point.threshold)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=plot.position_of(target))
    session.undo()
    assert session.analysis.point == before


def test_a_press_far_from_the_curve_takes_the_nearest_point(qtbot, session, area, load):
    load(session, WORKED_EXAMPLE)
    stage = area.plot.plot_rect
    for fpr, tpr, threshold in ((0.6, 0.3, 0.4), (0.3, 0.9, 0.35), (1.05, 0.6, 0.1), (0.2, 0.1, np.inf)):
        qtbot.mouseClick(area.plot.viewport(), LEFT, pos=QPoint(round(stage.x(fpr)), round(stage.y(tpr))))
        assert session.analysis.point.threshold == threshold


def test_the_marker_is_painted_where_it_was_dragged(qtbot, session, area):
    first = area.plot.position_of(session.analysis.point)
    second = area.plot.position_of(session.analysis.active.curve.at(0.75))
    assert colour_at(area.plot, first) == QColor(LIGHT.paper) != colour_at(area.plot, second)
    qtbot.mouseClick(area.plot.viewport(), LEFT, pos=second)
    assert colour_at(area.plot, second) == QColor(LIGHT.paper) != colour_at(area.plot, first)


@pytest.mark.parametrize(("view", "way"), [("roc", -1), ("distribution", 1)])
def test_keys_move_the_marker_the_way_they_point(qtbot, session, area, display, view, way):
    display(view=view)
    scores = sorted({float(row["risk"]) for row in ROWS})
    start = scores.index(session.analysis.point.threshold)

    def press(key):
        qtbot.keyClick(area.plot, key)
        return session.analysis.point.threshold

    assert [press(key) for key in (Key.Key_Right, Key.Key_Up, Key.Key_Left, Key.Key_Down)] == [
        scores[start + way * steps] for steps in (1, 2, 1, 0)
    ]
    assert way * (scores.index(press(Key.Key_PageUp)) - start) in range(10, 14)
    assert press(Key.Key_PageDown) == scores[start]
    assert (press(Key.Key_Home), press(Key.Key_End)) == (scores[0], np.inf)[::way]


def test_tab_passes_through_the_plots(qtbot, area):
    area.setFocus()
    assert area.plot.hasFocus()
    qtbot.keyClick(area.plot, Key.Key_Tab)
    assert area.strip.hasFocus()


def test_zoom_pan_drag_and_reset(qtbot, session, area):
    plot, before = area.plot, session.analysis.point
    home, marker = plot.plot_rect.viewport, plot.position_of(before)
    assert not area.options.reset_button.isVisible()
    turn_wheel(plot, marker, 6)
    assert np.ptp(plot.plot_rect.viewport.x) < np.ptp(home.x) / 3
    assert (plot.position_of(before) - marker).manhattanLength() <= 4

    marker = plot.position_of(before)
    qtbot.mousePress(plot.viewport(), RIGHT, pos=QPoint(300, 200))
    qtbot.mouseMove(plot.viewport(), QPoint(330, 240))
    qtbot.mouseRelease(plot.viewport(), RIGHT, pos=QPoint(330, 240))
    assert plot.position_of(before) - marker == QPoint(30, 40)
    assert session.analysis.point == before

    zoomed, target = plot.plot_rect.viewport, session.analysis.active.curve.step(before.threshold, 3)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.position_of(target))
    assert (session.analysis.point, plot.plot_rect.viewport) == (target, zoomed)

    qtbot.keyClick(plot, Key.Key_Home)
    assert plot.plot_rect.rect.contains(QPointF(plot.position_of(session.analysis.point)))
    qtbot.mouseClick(area.options.reset_button, LEFT)
    assert plot.plot_rect.viewport == home and not area.options.reset_button.isVisible()
    qtbot.keyClick(plot, Key.Key_Plus)
    assert area.options.reset_button.isVisible()
    qtbot.keyClick(plot, Key.Key_Minus)
    assert plot.plot_rect.viewport == home


@pytest.mark.parametrize("view", ["roc", "det"])
def test_single_false_positives_among_a_million_can_be_picked(qtbot, session, area, settle, tmp_path, view):
    truth, scores = binormal(1_020_000, share=0.02, shift=4)
    source = Source(File(str(write_scores(tmp_path, truth, scores))), "label", scores=("score",))
    session.open(Settings((source,), display=Display(view, band=False, log_fpr=True)))
    settle(session)
    highest = np.sort(scores[~truth])[::-1]
    for errors in (1, 2, 3, 10):
        target = session.analysis.active.curve.at((highest[errors - 1] + highest[errors]) / 2)
        qtbot.mouseClick(area.plot.viewport(), LEFT, pos=area.plot.position_of(target))
        point = session.analysis.point
        assert point.fp == errors == np.sum(scores[~truth] >= point.threshold)
    assert area.rates.text_at(3, 1) == f"{np.mean(scores[truth] > highest[len(highest) // 10_000]):.3f}"


def test_tabs_and_options_edit_the_settings(qtbot, session, area, settle):
    assert area.rates is None
    qtbot.mouseClick(area.options.switches["log_fpr"], LEFT, pos=QPoint(8, 10))
    qtbot.mouseClick(area.options.switches["band"], LEFT, pos=QPoint(8, 10))
    settle(session)
    assert session.settings.display == Display(band=False, log_fpr=True)
    assert area.rates.isVisible() and len(of_kind(area.plot.figure.layers, Area)) == 1

    qtbot.mouseClick(area.view_tabs.bar, LEFT, pos=area.view_tabs.bar.tabRect(TABS.index("threshold")).center())
    menu = area.options.menu
    menu.popup(QPoint())
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(next(a for a in menu.actions() if a.text() == "F1")).center())
    assert [entry.name for entry in area.plot.figure.legend] == [
        "Sensitivity (recall)",
        "Specificity",
        "PPV (precision)",
        "F1",
    ]

    qtbot.mouseClick(area.view_tabs.bar, LEFT, pos=area.view_tabs.bar.tabRect(TABS.index("distribution")).center())
    assert not area.strip.isVisible() and not area.rates.isVisible()
    session.undo()
    assert TABS[area.view_tabs.bar.currentIndex()] == "threshold" and area.strip.isVisible()


def test_hovering_a_guide_lights_its_twins(qtbot, session, area):
    heard = []
    session.cell_hovered.connect(heard.append)
    marker = area.plot.position_of(session.analysis.point)
    bar = QPoint(round(area.strip.plot_rect.x(0.05)), round(area.strip.plot_rect.y(-0.3)))
    assert colour_at(area.strip, bar) == QColor(LIGHT.cells["tn"])
    for offset in ((0, 120), (120, 120), (120, 0), (-30, 0), (0, -40)):
        qtbot.mouseMove(area.plot.viewport(), marker + QPoint(*offset))
    assert heard == ["tp", "", "tn", "fp", "fn"]
    assert colour_at(area.strip, bar) != QColor(LIGHT.cells["tn"])
    qtbot.mouseMove(area.strip.viewport(), bar)
    assert heard[-1] == "tn" and colour_at(area.strip, bar) == QColor(LIGHT.cells["tn"])


def test_a_drag_works_out_nothing_that_is_still(qtbot, session, area):
    area.grab()
    still = area.plot.figure, area.strip.figure, area.plot.scene().items()
    qtbot.mousePress(area.plot.viewport(), LEFT, pos=QPoint(200, 300))
    qtbot.mouseMove(area.plot.viewport(), QPoint(300, 40))
    area.grab()
    assert (area.plot.figure, area.strip.figure, area.plot.scene().items()) == still
    assert session.jobs.idle
    qtbot.mouseRelease(area.plot.viewport(), LEFT)


def test_many_curves_arrive_from_the_background_with_a_legend_that_scrolls(session, area, load, settle):
    area.setFixedSize(640, 335)
    names = [each.name for each in load(session, CLINIC, label="disease", scores=("risk",), group="albumin").curves]
    settle(session)
    assert sorted(line.name for line in of_kind(area.plot.figure.layers, Line) if line.name) == sorted(names)
    first_row = area.plot.legend.rect.topLeft() + QPointF(40, 12)
    assert area.plot.name_at(first_row) == names[0]
    turn_wheel(area.plot, first_row.toPoint(), -1)
    assert area.plot.name_at(first_row) == names[3] and not area.plot.is_zoomed


def test_a_view_that_cannot_draw_ignores_the_pointer(qtbot, session, area, load, display):
    before = load(session, CLINIC, label="disease", scores=("marker",)).point
    display(view="calibration")
    qtbot.mouseClick(area.plot.viewport(), LEFT)
    turn_wheel(area.plot, QPoint(200, 200), 1)
    assert "probabilities" in area.plot.figure.message and session.analysis.point == before


def test_the_theme_is_followed(area):
    theme.choose("dark")
    assert colour_at(area.plot, QPoint(2, 2)) == QColor(DARK.paper)
    assert area.plot.figure.legend[0].stroke.colour == DARK.curves[0]


@pytest.mark.parametrize("view", TABS)
def test_closed_data_is_let_go(qtbot, session, area, display, settle, view):
    display(view=view)
    qtbot.mouseClick(area.plot.viewport(), LEFT)
    area.grab()
    curve = weakref.ref(session.analysis.active.curve)
    session.close()
    settle(session)
    assert curve() is None
