import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.special import expit, logit
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from roccore.stats.core.curve import Curve
from roccore.stats.models.calibration import calibration, net_benefit
from tests.stats.naive import CLINIC, EXPECTED, clinic, large, rows


def test_agrees_with_rms():
    result, expected = calibration(clinic("risk")), EXPECTED["risk_calibration"]
    assert (result.brier, result.intercept, result.slope) == pytest.approx(tuple(expected.values()), abs=1e-6)


def test_bins_are_tenths_with_wilson_intervals():
    result = calibration(clinic("risk"))
    bins = CLINIC.groupby(pd.qcut(CLINIC.risk, 10), observed=True)
    assert result.sizes.tolist() == [24] * 10
    assert result.predicted == pytest.approx(bins.risk.mean().to_numpy())
    assert result.observed == pytest.approx(bins.disease.mean().to_numpy())
    expected = [binomtest(hits, 24).proportion_ci(method="wilson") for hits in bins.disease.sum()]
    np.testing.assert_allclose(np.column_stack((result.low, result.high)), expected, atol=1e-12)


@pytest.mark.parametrize("stretch", [0.05, 1, 12])
def test_many_weighted_rows_agree_with_scikit_learn(stretch):
    data = large("plain", size=80_000, weights=5)
    data.scores = expit(stretch * data.scores - 2)
    result, inside = calibration(data.curve()), data.scores < 1
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    model.fit(logit(data.scores[inside])[:, None], data.truth[inside], data.weights[inside])
    assert (result.intercept, result.slope) == pytest.approx((model.intercept_[0], model.coef_[0, 0]), rel=1e-6)
    assert result.brier == pytest.approx(brier_score_loss(data.truth, data.scores, sample_weight=data.weights))


@given(rows(("weights", "frequencies", "clusters"), [np.arange(41) / 40, np.array([0, 1])]))
def test_frequencies_equal_repeated_rows(data):
    data.direction = "higher"
    results = [dataclasses.astuple(calibration(rows.curve()))[:-1] for rows in (data, data.repeated())]
    for ours, theirs in zip(*results, strict=True):
        assert ours == pytest.approx(theirs, nan_ok=True, abs=1e-8)


def test_separated_classes_have_no_slope():
    result = calibration(Curve.build(np.arange(4) > 1, np.array([0.1, 0.2, 0.7, 0.9])))
    assert np.isnan(result.slope) and result.undefined and result.brier == pytest.approx(0.0375)


def test_other_scores_say_that_they_are_not_probabilities():
    for curve in (clinic("marker"), clinic("risk").flipped()):
        assert calibration(curve).undefined and net_benefit(curve, [0.1]).undefined


# From dcurves 1.1.7: dca(CLINIC, "disease", ["risk"], thresholds, prevalence=prevalence). It needs Python below 3.14.
@pytest.mark.parametrize(
    ("prevalence", "model", "treat_all"),
    [
        (
            None,
            [0.3646043771, 0.3180555556, 0.2445512821, 0.1428403756, 0.04583333333],
            [0.3644781145, 0.3009259259, 0.03205128205, -0.7723004695, -5.291666667],
        ),
        (
            0.1,
            [0.091089705, 0.03417665005, -0.02260184194, -0.02299550709, 0.01235955056],
            [0.09090909091, 0.0, -0.3846153846, -1.535211268, -8.0],
        ),
    ],
)
def test_net_benefit_agrees_with_dcurves(prevalence, model, treat_all):
    thresholds = [0.01, 0.1, 0.35, 0.645, 0.9]  # 0.645 is a score
    result = net_benefit(clinic("risk"), thresholds, prevalence)
    assert result.model == pytest.approx(model)
    assert result.treat_all == pytest.approx(treat_all)
