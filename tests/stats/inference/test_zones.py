"""Zones against recounts and textbook intervals, plans against pROC and simulation, and the binormal fit."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roccore
from roccore.stats.inference import planning
from roccore.stats.inference.intervals import fixed_interval
from roccore.stats.inference.zones import zone_interval, zones
from roccore.stats.models.binormal import fit_binormal
from tests.benchmarks.planning import PLANS, simulated
from tests.support import CASES

USUAL = roccore.Methods(), roccore.Costs()
COHORT = pd.read_csv(CASES.parent / "reference" / "cohort.csv")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 9)), max_size=40),
    st.lists(st.integers(-1, 11), min_size=2, max_size=4),
    st.sampled_from(["higher", "lower"]),
)
def test_zones_match_a_recount(rows, thresholds, direction):
    truth, scores = map(np.array, zip((True, 3), (False, 4), *rows, strict=True))
    sign = 1 if direction == "higher" else -1
    found = zones(roccore.roc(truth, scores, direction=direction), sorted(thresholds, key=lambda each: sign * each))
    reached = sum(sign * scores >= sign * each for each in thresholds)
    assert [(zone.positives, zone.negatives) for zone in found] == [
        (np.sum(truth & (reached == index)), np.sum(~truth & (reached == index))) for index in range(len(found))
    ]


def test_the_interval_is_simel_s():
    curve = roccore.roc(COHORT.advanced, COHORT.enzyme)
    found = zone_interval(curve, zones(curve, [15, 32])[1], "lr_positive", [None, None], *USUAL)
    ratio, reach = (72 / 159) / (109 / 261), math.exp(1.959964 * math.sqrt(1 / 72 - 1 / 159 + 1 / 109 - 1 / 261))
    assert (found.low, found.high) == pytest.approx((ratio / reach, ratio * reach))


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("key", ["lr_positive", "ppv"])
@pytest.mark.parametrize("roles", [("weights",), ("clusters",), ("weights", "clusters")])
def test_with_weights_and_clusters_a_zone_is_a_yes_or_no_test(roles, key, direction):
    columns = {"weights": COHORT.age / 50, "clusters": COHORT.age}
    design = {role: columns[role] for role in roles}
    curve = roccore.roc(COHORT.advanced, COHORT.enzyme, direction=direction, **design)
    zone = zones(curve, sorted([15.05, 32.05], reverse=direction == "lower"))[1]
    inside = roccore.roc(COHORT.advanced, COHORT.enzyme.between(15.05, 32.05) * 1, **design)
    found, wanted = (
        zone_interval(curve, zone, key, [None, None], *USUAL),
        fixed_interval(key, inside, inside.at(1), *USUAL),
    )
    assert (found.low, found.high) == pytest.approx((wanted.low, wanted.high))


@pytest.mark.parametrize("plan", PLANS, ids=str)
def test_a_planned_study_does_as_promised(plan):
    promised, found = plan.achieved(plan.count), simulated(plan, 1500, np.random.default_rng(0))
    assert found == pytest.approx(promised, abs=0.04 if isinstance(plan, planning.AucPlan) else 0.006)
    assert plan.is_met(plan.count) and not plan.is_met(plan.count - 1)


@pytest.mark.parametrize(("auc", "from_proc"), [(0.7, 30.59877), (0.8, 12.80825)])
def test_the_size_for_an_auc_is_proc_s_rounded_up(auc, from_proc):
    assert planning.AucPlan(auc, 0.9, negatives_per_positive=2).count == math.ceil(from_proc)


def test_the_binormal_fit_is_proc_s():
    ratings = np.repeat([1, 2, 3, 4, 5] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33])  # Hanley and McNeil 1982
    known = COHORT.dropna(subset="protein")
    for curve, wanted in (
        (roccore.roc(COHORT.advanced, COHORT.enzyme), (1.147751411774, 1.012849384671, 0.789989695108)),
        (roccore.roc(known.advanced, known.protein, direction="lower"), (0.615626974197, 0.924255893676, 0.674401195)),
        (roccore.roc(np.arange(109) >= 58, ratings), (1.646945521168, 0.706891954068, 0.910665028355)),
    ):
        fit = fit_binormal(curve)
        assert (fit.a, fit.b) == pytest.approx(wanted[:2], rel=1e-9)
        assert fit.auc == pytest.approx(wanted[2], abs=1e-5)  # pROC sums trapezoids


@pytest.mark.parametrize("scores", [[1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1], [1, 3, 6, 2, 7, 8]])
def test_too_few_points_give_no_fit(scores):
    assert not fit_binormal(roccore.roc([0, 0, 0, 1, 1, 1], scores)).is_defined
