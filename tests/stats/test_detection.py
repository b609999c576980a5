"""Detection costs and the EER's interval, against scikit-learn and recounts. The data is synthetic."""

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss, roc_curve

import roccore
from roccore.stats.inference.equal_errors import eer_interval
from roccore.stats.models.detection import detection

RANDOM = np.random.default_rng(1)
TRUTH = RANDOM.random(400) < 0.3
LLR = RANDOM.normal(4.0 * TRUTH - 1.5, 2).round(1)
WEIGHTS = RANDOM.uniform(0.5, 2, 400)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("prior", [0.01, 0.9])
def test_detection_costs(sign, prior):
    curve = roccore.Curve.build(TRUTH, sign * LLR, "higher" if sign > 0 else "lower", weights=WEIGHTS)
    found = detection(curve, roccore.Costs(1, 10, prior), llr=True)
    even = WEIGHTS / np.where(TRUTH, WEIGHTS[TRUTH].sum(), WEIGHTS[~TRUTH].sum())
    best = IsotonicRegression().fit_transform(LLR, TRUTH, sample_weight=even)
    assert found.cllr == pytest.approx(log_loss(TRUTH, 1 / (1 + np.exp(-LLR)), sample_weight=even) / np.log(2))
    assert found.min_cllr == pytest.approx(log_loss(TRUTH, best, sample_weight=even) / np.log(2))
    fpr, tpr, _thresholds = roc_curve(TRUTH, LLR, sample_weight=WEIGHTS)
    miss, alarm = 10 * prior, 1 - prior
    assert found.min_dcf == pytest.approx((miss * (1 - tpr) + alarm * fpr).min() / min(miss, alarm))
    wrong = (np.log(alarm / miss) <= LLR) != TRUTH
    assert found.actual_dcf == pytest.approx(wrong @ (even * np.where(TRUTH, miss, alarm)) / min(miss, alarm))


def test_copies_in_one_cluster_leave_the_interval_of_the_eer_as_it_was():
    def ends(curve):
        found = eer_interval(curve, 0.95)
        assert found.low < curve.eer < found.high
        return np.array([found.low, found.high])

    plain, rows = ends(roccore.roc(TRUTH, LLR)), (TRUTH.repeat(9), LLR.repeat(9))
    assert ends(roccore.roc(*rows, clusters=np.arange(400).repeat(9))) == pytest.approx(plain, abs=0.002)
    assert np.diff(ends(roccore.roc(*rows))) < np.diff(plain) / 2


def test_the_interval_of_the_eer_at_the_extremes():
    apart = eer_interval(roccore.roc([0] * 50 + [1] * 50, range(100)), 0.95)
    assert apart.low == 0 and 0.03 < apart.high < 0.12
    assert eer_interval(roccore.roc([0, 0, 1, 1], [1, 3, 2, 4], clusters=[1, 1, 2, 2]), 0.95).undefined
