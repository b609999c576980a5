import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from roccore import Curve
from roccore.errors import InputError
from roccore.settings import Costs
from roccore.stats.core.measures import MEASURES
from roccore.stats.operating.cutoffs import batch_rule, choose, parse_rule
from roccore.stats.operating.guarantee import allowed_errors, rows_needed
from roccore.stats.operating.hull import convex_hull, iso_cost_slope
from tests.stats.naive import CUTOFFS, EXPECTED, Rows, cells, clinic, large, listed, rows

COSTS = st.sampled_from([Costs(), Costs(0.1, 0.3), Costs(2, 1, 0.1)])
OPTIMA = ["youden", "top-left", "f1", "mcc", "eer", "cost"]
LIMITS = ["max-fpr=0", "max-fpr=0.3", "max-fpr=1", "min-sensitivity=0.7", "min-sensitivity=1", "min-precision=0.6"]


def merit(rule, counts, costs):
    """What a rule maximises, in fractions; `None` where the point is not allowed."""
    key, _equals, limit = rule.partition("=")
    tp, fp, tn, fn = map(Fraction, counts)
    tpr, fpr, limit = tp / (tp + fn), fp / (fp + tn), Fraction(limit or 0)
    if costs.prevalence:
        share = Fraction(str(costs.prevalence))
        tp, fp, tn, fn = tpr * share, fpr * (1 - share), (1 - fpr) * (1 - share), (1 - tpr) * share
    covariance, margins = tp * tn - fp * fn, (tp + fp) * (tn + fn)
    return {
        "youden": tpr - fpr,
        "top-left": -((1 - tpr) ** 2) - fpr**2,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": covariance * abs(covariance) / margins if margins else None,
        "eer": -abs(1 - tpr - fpr),
        "cost": -fp * Fraction(str(costs.false_positive)) - fn * Fraction(str(costs.false_negative)),
        "max-fpr": (tpr, -fpr) if fpr <= limit else None,
        "min-sensitivity": (-fpr, tpr) if tpr >= limit else None,
        "min-precision": (tpr, -fpr) if tp and tp / (tp + fp) >= limit else None,
    }[key]


def check_against_every_point(curve, rule, costs):
    every = curve.points()
    merits = [merit(rule, counts, costs) for counts in listed(every)]
    allowed = [value for value in merits if value is not None]
    if not allowed:
        with pytest.raises(InputError):
            choose(curve, rule, costs=costs)
        return
    top = max(allowed)
    places = [place for place, value in enumerate(merits) if value == top]
    choice = choose(curve, rule, costs=costs)
    found = [cells(choice.point), *(cells(curve.at(tie)) for tie in choice.ties)]
    assert found == listed(every[places[:21]]) and choice.tie_count == len(places) - 1
    assert batch_rule(curve, rule, costs, None)(every.tpr[None], every.fpr[None]).tolist() == places[:1]


@given(rows(), COSTS)
def test_every_rule_equals_an_exact_search(data, costs):
    for rule in OPTIMA + LIMITS:
        check_against_every_point(data.curve(), rule, costs)


@pytest.mark.parametrize("rule", [*OPTIMA, "min-precision=0.6"])
def test_pruning_loses_nothing(rule):
    check_against_every_point(large("some ties", size=2600).curve(), rule, Costs())
    check_against_every_point(large("plain", size=2600, frequencies=3).curve().flipped(), rule, Costs(1, 2, 0.6))


def test_thousands_of_ties_are_counted():
    size = 40_000
    choice = choose(Curve.build(np.arange(2 * size) % 2 == 1, np.arange(2 * size)), "youden")
    assert (choice.point.threshold, choice.tie_count, len(choice.ties)) == (2 * size - 1, size - 1, 20)


def test_a_lead_below_rounding_noise_is_no_tie():
    big = 10**9  # the second positive score gains big / (2 big + 1) and loses (big - 1) / (2 big - 1): 2.5e-19 less
    data = Rows(np.array([1, 0, 1, 0]) == 1, np.array([4, 3, 2, 1]), frequencies=np.array([big + 1, big - 1, big, big]))
    choice = choose(data.curve(), "youden")
    assert (choice.point.threshold, choice.tie_count) == (2, 0)


@pytest.mark.parametrize("column", CUTOFFS["best"])
def test_agrees_with_cutpointr_and_proc(column):
    curve = clinic(column)
    for rule, thresholds in CUTOFFS["best"][column].items():
        choice = choose(curve, rule, costs=Costs(1, 3))
        assert sorted((choice.point.threshold, *choice.ties)) == thresholds
    for rule, name in (("youden", "youden"), ("top-left", "closest_top_left")):
        assert cells(curve.cutoff(rule)) == tuple(EXPECTED["curves"][column][name][0].values())


@given(rows(()), st.sampled_from([0.1, 1e-9, 1e9 / 7]))
def test_equal_weights_of_any_size_change_no_choice(data, weight):
    plain, weighted = (
        data.curve(),
        Rows(data.truth, data.scores, data.direction, np.full(len(data.truth), weight)).curve(),
    )
    for rule in ["youden", "top-left", "f1", "eer", "cost", "max-fpr=0.5", "min-sensitivity=0.5", "min-sensitivity=1"]:
        ours, theirs = choose(weighted, rule), choose(plain, rule)
        assert (repr(ours.point.threshold), ours.ties) == (repr(theirs.point.threshold), theirs.ties)


def test_a_limit_is_read_as_typed():
    curve = Curve.build(np.arange(200) % 2 == 1, np.arange(200))
    assert curve.cutoff("max-fpr=0.29").fp == 29  # 0.29 * 100 is 28.999… in floats
    assert curve.cutoff("min-sensitivity=0.07").tp == 7  # and 0.07 * 100 is 7.000…1


@pytest.mark.parametrize("text", ["best", "youden=1", "max-fpr=5", "max-fpr=x", "max-fpr=nan", "max-fpr="])
def test_bad_rules_are_refused(text):
    with pytest.raises(InputError):
        parse_rule(text)


@pytest.mark.parametrize("costs", [Costs(0, 1), Costs(1, math.nan), Costs(prevalence=1)])
def test_bad_costs_are_refused(costs):
    with pytest.raises(InputError):
        clinic("risk").cutoff("cost", costs=costs)


@given(st.integers(1, 3000), st.sampled_from([0.001, 0.01, 0.05, 0.3]), st.sampled_from([0.8, 0.95, 0.99]))
def test_the_guarantee_allows_as_many_errors_as_the_binomial_does(size, limit, confidence):
    safe = int((binom.cdf(np.arange(size), size, limit) <= 1 - confidence).sum())
    assert allowed_errors(size, limit, confidence) == (safe - 1 if safe else None)
    assert (size >= rows_needed(limit, confidence)) == bool(safe)


def test_guaranteed_thresholds():
    curve = Curve.build(np.arange(400) % 2 == 1, np.arange(400))
    assert curve.cutoff("max-fpr=0.05", guarantee=0.95).fp == 4
    assert curve.cutoff("min-sensitivity=0.95", guarantee=0.95).fn == 4


@pytest.mark.parametrize(
    ("rule", "options", "words"),
    [
        ("max-fpr=0.01", {}, "299 negatives"),
        ("min-sensitivity=0.99", {}, "299 positives"),
        ("max-fpr=0", {}, "No number of rows"),
        ("youden", {}, "needs a limit"),
        ("max-fpr=0.2", {"weights": np.arange(1.0, 241)}, "sampling weights"),
        ("max-fpr=0.2", {"clusters": np.arange(240) // 2}, "clustered"),
    ],
)
def test_a_guarantee_that_cannot_hold_is_refused(rule, options, words):
    with pytest.raises(InputError, match=words):
        clinic("risk", **options).cutoff(rule, guarantee=0.95)


def check_hull(curve):
    hull, every = convex_hull(curve), curve.points()
    assert listed(curve.counts(hull.thresholds)) == listed(hull)
    assert listed(hull[[0, -1]]) == listed(every[[0, -1]])
    across, up = np.diff(hull.fp), np.diff(hull.tp)
    assert (up[:-1] * across[1:] > up[1:] * across[:-1]).all()
    for x, y, dx, dy in zip(hull.fp, hull.tp, across, up, strict=False):
        assert ((every.tp - y) * dx <= (every.fp - x) * dy).all()


@given(rows(), COSTS)
def test_the_cheapest_point_touches_the_hull(data, costs):
    curve = data.curve()
    check_hull(curve)
    hull, slope, point = convex_hull(curve), iso_cost_slope(curve, costs), curve.cutoff("cost", costs=costs)
    assert point.tpr - slope * point.fpr == pytest.approx((hull.tpr - slope * hull.fpr).max())
    cost = MEASURES["expected_cost"]
    assert cost.value(point, costs) == pytest.approx(cost.value(curve.points(), costs).min())


def test_hull_of_many_rows():
    check_hull(large("plain").curve())
