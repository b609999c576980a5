"""The time-dependent curve against riskRegression, a naive recount, and numerical derivatives."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import roccore

COHORT = pd.read_csv(Path(__file__).parents[1] / "reference" / "cohort.csv")


def naive_auc(times, endings, scores, horizon, masses):
    def staying(through):
        share = 1.0
        for time in np.unique(times[(endings == 0) & through(times)]):
            lost = masses[(times == time) & (endings == 0)].sum()
            share *= 1 - lost / (lost + masses[times > time].sum())
        return share

    weights = np.zeros(len(times))
    for row, time in enumerate(times):
        if time > horizon:
            weights[row] = masses[row] / staying(lambda all_times: all_times <= horizon)
        elif endings[row]:
            weights[row] = masses[row] / staying(lambda all_times, time=time: all_times < time)
    case = (endings == 1) & (times <= horizon)
    wins = (np.sign(scores[case, None] - scores[~case]) + 1) / 2
    return weights[case] @ wins @ weights[~case] / (weights[case].sum() * weights[~case].sum())


@pytest.mark.parametrize(
    ("status", "auc", "error"), [("relapse", 0.640638966381191, 0.0345358), ("status", 0.651559553570327, 0.0303696)]
)
def test_it_agrees_with_riskregression(status, auc, error):
    curve = roccore.roc_at_time(COHORT.months, COHORT[status], COHORT.enzyme, horizon=36)
    assert curve.auc == pytest.approx(auc, abs=1e-12)
    assert curve.auc_se == pytest.approx(error, rel=0.005)
    assert curve.positives + curve.negatives == pytest.approx(len(COHORT))
    assert curve.flipped().auc_se == curve.auc_se


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2), st.integers(0, 4), st.integers(1, 3)), min_size=6))
def test_ties_and_frequencies_match_a_recount(rows):
    times, endings, scores, repeats = np.array(rows).T
    assume(((times <= 3) & (endings == 1)).sum() > 1 and (times > 3).any() and (endings == 0).any())
    curve = roccore.roc_at_time(times, endings, scores, 3, frequencies=repeats)
    assert curve.auc == pytest.approx(naive_auc(times, endings, scores, 3, repeats))
    spelled_out = roccore.roc_at_time(*(each.repeat(repeats) for each in (times, endings, scores)), 3)
    assert curve.auc_se == pytest.approx(spelled_out.auc_se, nan_ok=True, abs=1e-9)


def test_the_variance_is_that_of_the_whole_estimator_with_weights_and_clusters():
    random = np.random.default_rng(1)
    times, endings, scores = random.integers(0, 9, 40), random.integers(0, 3, 40), random.integers(0, 9, 40)
    weights, clusters = random.uniform(0.5, 2, 40), np.arange(40) // 2
    nudged = [[weights * (1 + step * (clusters == one)) for step in (1e-5, -1e-5)] for one in range(20)]
    slopes = [np.subtract(*(naive_auc(times, endings, scores, 5, each) for each in pair)) / 2e-5 for pair in nudged]
    curve = roccore.roc_at_time(times, endings, scores, 5, weights=weights, clusters=clusters)
    assert curve.auc_se**2 == pytest.approx(np.square(slopes).sum() * 20 / 19, rel=1e-6)


def test_a_study_that_ends_at_the_horizon_gives_the_plain_curve():
    times, died, scores = [3, 9, 28, 28, 28, 28], [1, 1, 1, 0, 0, 0], [5, 2, 6, 1, 3, 2]
    curve, plain = roccore.roc_at_time(times, died, scores, 28), roccore.roc(died, scores)
    assert (curve.auc, curve.auc_se) == pytest.approx((plain.auc, plain.auc_se))


@pytest.mark.parametrize(
    ("times", "events", "horizon", "words"),
    [
        ([1, -2, 3, 9], [1, 1, 0, 0], 5, "not negative"),
        ([1, 2, 3, 9], [1, 1, 0, 0], 10, "beyond the follow-up"),
        ([1, 2, 3, 9], [1, 1, 0, 0], 1.5, "Too few events"),
        ([1, 2, 3, 9], [1, 1, 0, 0], 0, "above 0"),
        ([1, 2, 3, 9], [2, 1, 1, 2], 5, "censored="),
    ],
)
def test_bad_input_is_named(times, events, horizon, words):
    with pytest.raises(roccore.InputError, match=words):
        roccore.roc_at_time(times, events, [1, 2, 3, 4], horizon)
