"""The legend, the pins and long lists of scores."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.panels.question.scores import ScoreRow
from roccore.export.figure.render import render
from roccore.present.plot.figure import Dots, Text
from roccore.present.sections.calibration import calibration
from roccore.present.views.markers import NAMED_PINS
from roccore.settings import Pin
from tests.app.driving import CONTROL, PLAIN, click, press
from tests.support import CLINIC

Key = Qt.Key
CALIBRATION, NET_BENEFIT = Key.Key_6, Key.Key_7


@pytest.fixture
def clinic(window, load):
    load(window.session, CLINIC, label="disease", scores=("risk", "marker"))
    return window


def diamonds(figure):
    layers = [layer for layer in figure.layers if isinstance(layer, Dots) and layer.shape == "diamond"]
    return [place for layer in layers for place in zip(layer.x, layer.y, strict=True)]


@pytest.mark.parametrize("view", [Key.Key_1, Key.Key_4, NET_BENEFIT])
def test_a_click_on_the_legend_leaves_the_threshold(clinic, settle, view):
    press(clinic, view, CONTROL)
    settle(clinic.session)
    plot, before = clinic.workspace.plots.plot, clinic.session.settings
    click(plot.viewport(), plot.legend.rect.center().toPoint())
    assert clinic.session.settings == before
    click(plot.viewport(), plot.legend.rect.topLeft().toPoint() - QPoint(4, 4))
    assert clinic.session.settings != before


@pytest.mark.parametrize(("view", "threshold"), [(CALIBRATION, 0.6), (NET_BENEFIT, 1.0)])
def test_a_pin_without_a_value_sits_on_the_axis(clinic, settle, view, threshold):
    clinic.session.move_to(threshold)
    press(clinic, Key.Key_D, CONTROL)
    press(clinic, view, CONTROL)
    settle(clinic.session)
    for figure in (clinic.workspace.plots.plot.figure, render(clinic.session.analysis, "svg").figure):
        [(x, y)] = diamonds(figure)
        assert x == pytest.approx(threshold)
        assert y == figure.y.low < 0


@pytest.mark.parametrize("view", [CALIBRATION, NET_BENEFIT])
def test_a_score_that_is_no_probability_is_named(clinic, settle, view):
    press(clinic, view, CONTROL)
    settle(clinic.session)
    legend = clinic.workspace.plots.plot.figure.legend
    assert ("marker", "not drawn: not probabilities") in [(entry.name, entry.detail) for entry in legend]
    assert b"not drawn: not probabilities" in render(clinic.session.analysis, "svg").data
    assert "not probabilities: marker." in calibration(clinic.session.analysis).note


def test_every_pin_is_drawn_and_the_latest_are_named(clinic):
    key = clinic.session.analysis.active.key
    pins = tuple(Pin(f"p{number}", key, str(number / 100)) for number in range(100))
    clinic.session.edit(lambda settings: replace(settings, pins=pins))
    press(clinic, Key.Key_D, CONTROL)
    figure = clinic.workspace.plots.plot.figure
    names = [layer.text for layer in figure.layers if isinstance(layer, Text)]
    assert (len(diamonds(figure)), len(names), names[-1]) == (101, NAMED_PINS, "Pin 1")


@pytest.fixture
def wide(tmp_path):
    def write(name, columns):
        scores = np.random.default_rng(0).random((20, columns)).round(3)
        header = ",".join(["label", *(f"gene{number}" for number in range(columns))])
        np.savetxt(tmp_path / name, np.c_[np.arange(20) % 2, scores], "%g", ",", header=header, comments="")
        return tmp_path / name

    return write


def test_a_long_list_builds_only_the_rows_in_sight(window, load, settle, wide):
    load(window.session, wide("a.csv", 300), label="label", scores=("gene0",))
    scores = window.workspace.sources.sections[0].scores
    assert (len(scores.rows), scores.search.isVisible(), scores.bar.isVisible()) == (12, False, False)
    click(scores.more)
    assert len(scores.findChildren(ScoreRow)) <= 12
    middle, button = QPointF(50, 100), Qt.MouseButton.NoButton
    notch = QWheelEvent(middle, middle, QPoint(), QPoint(0, -120), button, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(scores, notch)
    assert next(iter(scores.rows)) == "gene3"
    QTest.keyClick(scores.bar, Key.Key_End)
    click(scores.rows["gene299"].name)
    settle(window.session)
    assert (window.session.analysis.active.name, list(scores.rows)[-1]) == ("gene299", "gene299")
    QTest.keyClicks(scores.search, "NE123")
    assert [row.name.text() for row in scores.rows.values()] == ["gene123"]

    load(window.session, wide("b.csv", 20), label="label", scores=("gene0",))
    assert (len(scores.rows), scores.more.text(), scores.search.isVisible()) == (12, "Show 8 more", False)
    click(scores.more)
    assert (len(scores.rows), scores.bar.isVisible()) == (20, False)
