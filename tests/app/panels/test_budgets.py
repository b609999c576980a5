"""Budgets, cost columns, recalibration and detection costs, with the mouse. The data is synthetic."""

from pathlib import Path

import pandas as pd
import pytest

from roccore.analysis import edits
from roccore.present.text import numbers
from tests.app.driving import choose, click, columns_on_screen, drag, matrix_on_screen, open_tab, type_into

REFERENCE = Path(__file__).parents[2] / "reference"
ROWS = pd.read_csv(REFERENCE / "payments.csv")


@pytest.fixture
def payments(window, load):
    load(window.session, REFERENCE / "payments.csv")
    return window


def spent(threshold):
    return ((ROWS.score >= threshold) != ROWS.is_fraud) @ ROWS.amount.where(ROWS.is_fraud == 1, 1)


def test_from_payments_to_the_cheapest_threshold_within_a_budget(payments, settle):
    panel, session = open_tab(payments, "costs"), payments.session
    choose(panel.columns["cost_fn"], "amount")
    settle(session)
    click(panel.has_budget)
    settle(session)
    choose(panel.budget.unit, "rows")
    settle(session)
    assert session.settings.cutoff == "cost-within-budget=60"
    least = min(spent(threshold) for threshold in ROWS.score.nlargest(60))
    assert spent(session.analysis.point.threshold) == pytest.approx(least)
    assert columns_on_screen(panel.totals.view, "total_cost") == [[numbers.number(least)]]

    click(panel.draw)
    settle(session)
    drag(payments.workspace.plots.plot, (0.5, 0.5), (0.3, 0.5))
    settle(session)
    point = session.analysis.point
    assert point.flagged > 60
    assert columns_on_screen(panel.totals.view, "total_cost") == [[numbers.number(spent(point.threshold))]]


@pytest.mark.parametrize("view", ["gain", "lift"])
def test_a_budget_beside_the_threshold_and_a_drag_along_the_share_flagged(payments, settle, view):
    editor, session = payments.workspace.readout.threshold, payments.session
    session.edit(lambda settings: edits.with_display(settings, view=view))
    choose(editor.rule, "Flag at most")
    settle(session)
    choose(editor.budget.unit, "rows")
    settle(session)
    type_into(editor.budget.count, "50")
    settle(session)
    assert [matrix_on_screen(payments)[cell] for cell in ("tp", "fp")] == [39, 11]
    drag(payments.workspace.plots.plot, (0.5, 0.5), (0.6, 0.5))
    settle(session)
    assert session.analysis.point.flagged > 50


def test_a_score_is_recalibrated_and_removed(payments, settle):
    page, session = open_tab(payments, "calibration"), payments.session
    click(page.controls.methods["platt"])
    settle(session)
    before, after = columns_on_screen(page.blocks["calibration"].view, "curve", "log_loss")
    assert before == ["score", "0.258"] and after[0] == "score_platt" and float(after[1]) < 0.23
    click(page.controls.remove)
    settle(session)
    assert session.settings.sources[0].scores == ("score",)


def test_detection_costs_go_with_the_det_view(window, load, settle):
    load(window.session, REFERENCE / "log_likelihood_ratios.csv")
    window.session.edit(lambda settings: edits.with_display(settings, view="det"))
    settle(window.session)
    page = open_tab(window, "detection")
    click(page.controls.llr)
    type_into(page.controls.prior, "5")
    settle(window.session)
    shown = columns_on_screen(page.blocks["detection"].view, "min_dcf", "actual_dcf", "min_cllr", "cllr")
    assert shown == [["0.409", "0.465", "0.313", "0.356"]]
