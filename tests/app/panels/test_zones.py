"""Zones, the binormal fit and the planning of a study, as they are used in the window."""

import pytest
from PySide6.QtTest import QTest

from roccore.analysis import edits, zones
from roccore.present.plot.figure import Text
from tests.app.driving import LEFT, PLAIN, choose, click, open_dialog, table_on_screen, type_into
from tests.support import CLINIC


@pytest.fixture
def zoned(window, load, settle):
    load(window.session, CLINIC, scores=("risk",))
    click(window.workspace.readout.second)
    settle(window.session)
    return window


def edges(window):
    return window.session.analysis.zone_edges(window.session.analysis.active)


def drag_edge(window, index, steps):
    plot, point = window.workspace.plots.plot, edges(window)[index].at.point
    target = window.session.analysis.active.curve.step(point.threshold, steps)
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, plot.position_of(point))
    QTest.mouseMove(plot.viewport(), plot.position_of(target))
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, plot.position_of(target))


def test_a_second_threshold_gives_the_matrix_three_columns(zoned, settle):
    panel, analysis = zoned.workspace.readout.zones, zoned.session.analysis
    texts = [layer.text for layer in panel.matrix.layers if isinstance(layer, Text)]
    counts = [str(zone.positives) for zone in zones.counted(analysis, analysis.active)]
    assert panel.isVisible() and {"Rule out", "Grey zone", "Rule in", *counts} <= set(texts)
    click(panel.intervals)
    settle(zoned.session)
    assert [row[3] for row in table_on_screen(zoned.workspace.drawer.pages["zones"].blocks["zones"].view)] == counts
    zoned.session.undo()
    settle(zoned.session)
    assert zoned.workspace.readout.matrix.isVisible() and not panel.isVisible()


def test_one_threshold_is_dragged_and_the_other_keeps_its_rule(zoned):
    low, high = edges(zoned)
    drag_edge(zoned, 1, -15)
    assert edges(zoned)[0] == low and edges(zoned)[1].choice is None
    assert edges(zoned)[1].at.point.threshold > high.at.point.threshold


def test_a_move_outlives_a_slow_job(zoned, settle):
    zoned.session.edit(lambda settings: edits.with_rule(settings, "eer"))
    drag_edge(zoned, 1, -15)
    moved = edges(zoned)[1].text
    assert zoned.session.settings.cutoff == "youden" and edges(zoned)[1].choice is None
    settle(zoned.session)
    assert (zoned.session.settings.cutoff, edges(zoned)[1].text) == ("eer", moved)


def test_thresholds_are_typed_chosen_added_and_removed(zoned, settle):
    panel = zoned.workspace.readout.zones
    type_into(panel.editors[0].box, "0.1")
    type_into(panel.editors[1].box, "many")
    assert "not a number" in panel.note.text()
    choose(panel.editors[1].rule, "Best Youden J")
    settle(zoned.session)
    assert [edge.text for edge in edges(zoned)] == ["0.1", "youden"]
    click(panel.add)
    assert len({edge.at.point.threshold for edge in edges(zoned)}) == 3
    for _time in range(2):
        click(panel.editors[1].remove)
        settle(zoned.session)
    assert not edges(zoned) and zoned.session.analysis.point.threshold == 0.1


def test_the_fitted_curve_is_named_in_the_legend(window, load, settle):
    load(window.session, CLINIC, scores=("risk",))
    window.session.edit(lambda settings: edits.with_display(settings, binormal=True))
    settle(window.session)
    assert [entry.name for entry in window.workspace.plots.plot.figure.legend] == ["risk", "risk, binormal"]


def test_a_study_is_planned_from_the_welcome_screen(window):
    click(window.welcome.plan)
    dialog = open_dialog(window)
    type_into(dialog.boxes["power"], "90")
    type_into(dialog.boxes["negatives_per_positive"], "2")
    assert dialog.answer.text() == "93 rows: 31 positive and 62 negative"
    type_into(dialog.boxes["auc"], "0.4")
    assert "above 0.5" in dialog.problem.text() and dialog.answer.text().startswith("93")
    choose(dialog.aim, "Estimate a sensitivity")
    assert dialog.boxes["margin"].isVisible() and "141 positive" in dialog.answer.text()
    dialog.close()
