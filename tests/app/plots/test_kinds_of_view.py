"""Views with no marker or with two, the More menu, and scenes on worker threads."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from app.plots.area import TABS, PlotArea
from roccore.present.plot.figure import Line
from roccore.present.views.markers import Marker
from roccore.present.views.roc import Roc
from roccore.present.views.scene import Scene
from roccore.settings import Pin
from tests.app.driving import LEFT, click
from tests.support import CLINIC


@pytest.fixture
def area(qtbot, session, load, settle):
    area = PlotArea(session)
    qtbot.addWidget(area)
    area.resize(900, 620)
    with qtbot.waitActive(area):
        area.show()
    load(session, CLINIC, label="disease", scores=("risk",))
    return area


class Unmarked(Scene):
    def set_up(self):
        self.x_label = "Time"

    def layers(self, viewport):
        yield Line(np.array([0.0, 1.0]), np.array([0.5, 0.9]), self.strokes[self.active], name="AUC")


class TwoMarkers(Roc):
    def markers(self, analysis):
        def edit(settings, threshold):
            return replace(settings, pins=(Pin("second", self.active.key, str(threshold)),))

        return [Marker(analysis.point), Marker(analysis.pins[0][1].point, edit)]


def test_a_view_without_a_marker_zooms_and_leaves_the_threshold(qtbot, session, area):
    plot, before = area.plot, session.settings
    plot.show_scene(Unmarked)
    qtbot.mouseMove(plot.viewport(), QPoint(300, 200))
    click(plot.viewport(), QPoint(300, 200))
    for key in (Qt.Key.Key_Right, Qt.Key.Key_End, Qt.Key.Key_Plus):
        qtbot.keyClick(plot, key)
    plot.grab()
    assert session.settings == before and plot.is_zoomed and plot.figure.layers[0].name == "AUC"


def test_the_nearest_of_two_markers_is_dragged_in_one_undo_step(qtbot, session, area, settle):
    session.edit(lambda settings: replace(settings, pins=(Pin("second", session.analysis.active.key, "0.8"),)))
    settle(session)
    plot, before, first = area.plot, session.settings, session.analysis.point
    plot.show_scene(TwoMarkers)
    curve = session.analysis.active.curve
    qtbot.mousePress(plot.viewport(), LEFT, pos=plot.position_of(plot.markers[1].point))
    for target in (curve.step(0.6, 0), curve.step(0.2, 0)):  # past the other marker
        qtbot.mouseMove(plot.viewport(), plot.position_of(target))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=plot.position_of(target))
    assert [marker.point for marker in plot.markers] == [first, target]
    qtbot.keyClick(plot, Qt.Key.Key_Right)
    assert [marker.point for marker in plot.markers] == [first, curve.step(target.threshold, 1)]
    session.undo()
    session.undo()
    assert session.settings == before


def test_views_that_do_not_fit_or_apply_are_under_more(qtbot, session, area, load, settle):
    tabs = area.view_tabs

    def listed():
        return [name for name, action in zip(TABS, tabs.menu.actions(), strict=True) if action.isVisible()]

    area.resize(1400, 620)
    settle(session)
    assert listed() == ["time"]
    load(session, CLINIC, label="disease", scores=("marker",))
    assert tabs.more.isVisible() and listed() == ["calibration", "net-benefit", "time"]
    area.resize(400, 620)
    settle(session)
    assert "distribution" in listed()
    tabs.menu.popup(QPoint())
    click(tabs.menu, tabs.menu.actionGeometry(tabs.menu.actions()[TABS.index("distribution")]).center())
    settle(session)
    assert session.settings.display.view == "distribution" == TABS[tabs.bar.currentIndex()]
    assert tabs.bar.rect().contains(tabs.bar.tabRect(tabs.bar.currentIndex()))
    assert tabs.rect().contains(tabs.more.geometry())


def test_a_worker_draws_only_scenes_that_it_made(session, area, load, settle):
    own = []

    class Watched(Roc):
        def set_up(self):
            super().set_up()
            self.thread = threading.current_thread()

        def layers(self, viewport):
            own.append(self.thread is threading.current_thread() is not threading.main_thread())
            return super().layers(viewport)

    load(session, CLINIC, label="disease", scores=("risk",), group="albumin")
    area.plot.show_scene(Watched)
    for _ in range(2):
        area.grab()
        settle(session)
        area.zoom(2)
    assert own and all(own)
