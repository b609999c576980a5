"""Follow-up with the mouse alone."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.panels.question.follow_up import FollowUpFields
from roccore.settings import File, Settings, Source
from tests.app.driving import LEFT, PLAIN, click, click_arrow, open_dialog

TESTS = Path(__file__).parents[2]
AUC_AT_36 = pytest.approx(0.640638966381191)


@pytest.fixture
def followed(window, load, settle):
    load(window.session, TESTS / "reference" / "cohort.csv", label="relapse", scores=("enzyme",))
    [offer] = window.messages.messages[0].fixes
    click(offer)
    settle(window.session)
    return window.findChild(FollowUpFields)


def test_the_offer_and_the_arrows_lead_to_the_curve_at_36_months(window, followed, settle):
    session = window.session
    assert session.settings.sources[0].horizons == (24,) and not window.messages.texts
    for _click in range(6):
        click_arrow(followed.horizons[0], up=True)
        settle(session)
    assert session.analysis.active.curve.auc == AUC_AT_36
    assert "estimates" in window.workspace.readout.matrix.note.text()
    click(followed.remove)
    settle(session)
    assert not (followed.isVisible() or session.analysis.active.curve.weighted or window.messages.texts)


def test_a_horizon_is_dragged_in_one_step_and_the_others_stay(window, followed, settle):
    session, plots = window.session, window.workspace.plots
    click(followed.more)
    plots.view_tabs.chosen.emit("time")
    settle(session)
    before, plot = session.settings, plots.plot
    first, second = before.sources[0].horizons
    start, end = (QPoint(round(plot.plot_rect.x(time)), 150) for time in (first, 60))
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, start)
    QTest.mouseMove(plot.viewport(), end)
    assert plot.moving[-2].text.startswith("60 months: AUC")
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, end)
    settle(session)
    assert session.settings.sources[0].horizons == (60, second) and session.settings.active.score == "enzyme @ 60"
    session.undo()
    settle(session)
    assert session.settings == before
    QTest.keyClick(plot, Qt.Key.Key_Right)
    settle(session)
    assert session.settings.sources[0].horizons == (26, second)


def test_a_bad_horizon_keeps_the_last_result(window, followed, settle):
    followed.horizons[0].setValue(900)
    settle(window.session)
    assert "beyond the follow-up" in window.messages.texts[0] and followed.horizons[0].number == 24


def test_a_time_beside_a_status_is_asked_about(window, qtbot, settle):
    window.session.open(Settings((Source(File(str(TESTS / "cases" / "censored.csv"))),)))
    qtbot.waitUntil(lambda: bool(open_dialog(window) and open_dialog(window).outcome.answers))
    dialog = open_dialog(window)
    click(dialog.outcome.answers[0])
    qtbot.waitUntil(lambda: not dialog.outcome.answers)
    dialog.accept()
    settle(window.session)
    assert window.session.analysis.active.curve.censored
