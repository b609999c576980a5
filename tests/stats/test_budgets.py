"""Budgets and the rows' own costs, against a recount at every threshold. The data is synthetic."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import roccore
from roccore import MEASURES, Costs, InputError
from roccore.stats.operating.cutoffs import batch_rule, parse_rule

COST = MEASURES["expected_cost"]


@given(
    st.integers(0, 10**6),
    st.sampled_from(["higher", "lower"]),
    st.sampled_from([None, "weights", "frequencies"]),
    st.sampled_from([None, 0.05]),
    st.sampled_from([None, 7, 0.3]),
)
def test_the_cheapest_threshold_equals_a_recount(seed, direction, design, prevalence, limit):
    random = np.random.default_rng(seed)
    truth = np.arange(30) % 3 == 0
    scores, amounts = random.integers(0, 9, 30) + truth, random.integers(0, 40, 30).astype(float)
    mass = random.integers(1, 4, 30) if design else np.ones(30)
    curve = roccore.Curve.build(truth, scores, direction, costs=amounts, **({design: mass} if design else {}))
    costs, every = Costs(0.5, 2, prevalence), curve.points()
    if prevalence:
        mass = (
            mass.sum() * np.where(truth, prevalence / mass[truth].sum(), (1 - prevalence) / mass[~truth].sum()) * mass
        )
    called = scores >= every.thresholds[:, None] if direction == "higher" else scores <= every.thresholds[:, None]
    spent = (called != truth) @ (mass * amounts * np.where(truth, 2, 0.5)) / mass.sum()
    assert COST.value(every, costs) == pytest.approx(spent)

    most = np.inf if limit is None else limit if limit >= 1 else limit * mass.sum()
    spent[called @ mass > most + 1e-9] = np.inf
    best, rule = np.isclose(spent, spent.min()).argmax(), "cost" if limit is None else f"cost-within-budget={limit}"
    point = curve.cutoff(rule, costs=costs)
    assert point.threshold == every.thresholds[best] and COST.value(point, costs) == pytest.approx(spent[best])
    assert batch_rule(curve, rule, costs, None, every)(every.tpr[None], every.fpr[None]) == [best]


def test_a_share_is_spent_at_the_target_prevalence():
    curve, costs = roccore.roc([0] * 500 + [1] * 500, [*range(500), *range(250, 750)]), Costs(prevalence=0.01)
    point = curve.cutoff("max-flagged=2%", costs=costs)
    shares = [MEASURES["flagged_share"].value(each, costs) for each in (point, curve.step(point.threshold, 1))]
    assert shares[0] <= 0.02 < shares[1]


@pytest.mark.parametrize("limit", ["100%", "2.5", "-1", "many", "inf"])
def test_a_budget_that_is_no_count_or_share_is_refused(limit):
    with pytest.raises(InputError, match="whole number of rows or a share"):
        parse_rule(f"max-flagged={limit}")


def test_copies_of_a_row_in_one_cluster_do_not_narrow_the_interval_of_the_cost():
    random = np.random.default_rng(0)
    truth, amounts = np.arange(300) % 3 == 0, random.lognormal(3, 0.5, 300)
    scores = random.normal(truth)
    plain = roccore.interval(roccore.Curve.build(truth, scores, costs=amounts), "expected_cost", 0.5)
    copies = roccore.Curve.build(
        truth.repeat(5), scores.repeat(5), costs=amounts.repeat(5), clusters=np.arange(300).repeat(5)
    )
    found = roccore.interval(copies, "expected_cost", 0.5)
    assert found.method == "gamma" and (found.low, found.high) == pytest.approx((plain.low, plain.high), rel=0.02)


def test_one_rate_gives_one_row():
    curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    assert roccore.tpr_at_fpr(curve, np.float64(0.1)) == roccore.tpr_at_fpr(curve, [0.1])[0]
