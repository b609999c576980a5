import numpy as np
import pytest
from hypothesis import given, settings

from roccore import Curve
from roccore.settings import Methods
from roccore.stats.core import arrays
from roccore.stats.inference import resampling
from roccore.stats.inference.auc_intervals import bootstrap_aucs
from roccore.stats.inference.band import analytic_band, bootstrap_band, height
from roccore.stats.inference.fixed_rates import reliable_rates, tpr_at_fpr
from roccore.stats.inference.intervals import measure_interval
from roccore.stats.inference.validation import validate
from tests.stats.naive import CUTOFFS, clinic, large, rows

FEW = Methods(resamples=200)


def test_bootstrap_agrees_with_proc():
    interval = clinic("risk").auc_interval("bootstrap", resamples=10_000)
    assert [interval.low, interval.high] == pytest.approx(CUTOFFS["risk_bootstrap_auc"], abs=0.002)


def test_the_seed_decides_and_the_threads_do_not(monkeypatch):
    curve = large("plain", size=5000).curve()
    first = bootstrap_aucs(curve, 500, 1)
    monkeypatch.setattr(arrays, "THREADS", 1)
    assert (bootstrap_aucs(curve, 500, 1) == first).all()
    assert (bootstrap_aucs(curve, 500, 2) != first).any()


@pytest.mark.parametrize("kinds", [{}, {"weights": 50}, {"frequencies": 9}, {"clusters": 300}, {"clusters": 9000}])
@pytest.mark.parametrize(("shape", "size"), [("plain", 1000), ("ties", 5000), ("plain", 30_000)])
def test_bootstrap_spread_equals_the_standard_error(shape, size, kinds):
    curve = large(shape, "lower", size, **kinds).curve()
    aucs = bootstrap_aucs(curve, 600, 0)
    assert aucs.std() == pytest.approx(curve.auc_se, rel=0.1)
    assert aucs.mean() == pytest.approx(curve.auc, abs=0.15 * curve.auc_se)


@settings(max_examples=25)
@given(rows(("weights", "frequencies", "clusters")))
def test_frequencies_equal_repeated_rows(data):
    def results(curve):
        checked = validate(curve, methods=FEW)
        return [
            *bootstrap_aucs(curve, 50, 0),
            *bootstrap_band(curve, FEW).high,
            *analytic_band(curve, [0.1, 0.6])[1],
            checked.out_of_bag_sensitivity,
            checked.threshold_median,
        ]

    assert results(data.curve()) == pytest.approx(results(data.repeated().curve()), nan_ok=True)


@given(rows())
def test_bands_hold_the_curve(data):
    curve, fpr = data.curve(), np.linspace(0, 1, 33)
    points = curve.points()
    tpr = np.interp(fpr, points.fpr, points.tpr)
    assert height(curve, fpr) == pytest.approx(tpr, abs=1e-9)
    for low, high in (analytic_band(curve, fpr), bootstrap_band(curve, Methods(resamples=20)).at(fpr)):
        assert ((low >= 0) & (low <= tpr + 1e-9) & (tpr <= high + 1e-9) & (high <= 1)).all()
        assert (low < high)[:-1].all()


@pytest.mark.parametrize("kinds", [{}, {"weights": 20}, {"clusters": 500}])
def test_the_two_bands_agree_on_many_rows(kinds):
    curve, fpr = large("plain", size=60_000, **kinds).curve(), np.array([0.01, 0.05, 0.25, 0.5])
    analytic, drawn = (
        np.array(analytic_band(curve, fpr)),
        np.array(bootstrap_band(curve, Methods(resamples=600)).at(fpr)),
    )
    assert (abs(analytic - drawn) < 0.2 * (analytic[1] - analytic[0])).all()


def test_out_of_bag_rates_agree_with_cutpointr():
    result, expected = validate(clinic("risk"), methods=Methods(resamples=4000)), CUTOFFS["risk_youden_out_of_bag"]
    assert (result.apparent_sensitivity, result.apparent_specificity) == (71 / 89, 133 / 151)
    assert result.out_of_bag_sensitivity == pytest.approx(expected["sensitivity"], abs=0.008)
    assert result.out_of_bag_specificity == pytest.approx(expected["specificity"], abs=0.008)
    assert result.threshold_low < result.threshold < result.threshold_high and result.resamples == 4000


@pytest.mark.parametrize("rule", ["youden", "max-fpr=0.01"])
def test_the_grid_changes_little(rule, monkeypatch):
    data, methods = large("plain", size=8000), Methods(resamples=600)
    exact = validate(data.curve(), rule, methods=methods)
    monkeypatch.setattr(resampling, "EXACT_SCORES", 100)
    coarse = validate(data.curve(), rule, methods=methods)
    spread = exact.threshold_high - exact.threshold_low
    assert coarse.threshold_high - coarse.threshold_low == pytest.approx(spread, rel=0.2)
    assert coarse.out_of_bag_sensitivity == pytest.approx(exact.out_of_bag_sensitivity, abs=0.005)


def test_nothing_can_be_left_out_of_a_class_of_one():
    result = validate(Curve.build(np.array([True, False, False]), np.array([3, 2, 1])))
    assert result.resamples == 0 and result.undefined and np.isnan(result.out_of_bag_sensitivity)


def test_one_cluster_gives_no_interval():
    curve = clinic("risk", clusters=np.zeros(240, int))
    assert np.isnan([*analytic_band(curve, [0.2]), *bootstrap_band(curve, FEW).at([0.2])]).all()
    assert tpr_at_fpr(curve)[0].interval is None and curve.auc_interval("bootstrap").undefined
    assert measure_interval("sensitivity", curve, curve.most_lenient, Methods(proportions="clopper-pearson")) is None


def test_tpr_at_fpr_equals_a_recount():
    data = large("plain", size=20_000)
    curve, negatives = data.curve(), np.sort(data.scores[~data.truth])[::-1]
    table = tpr_at_fpr(curve)
    for row in table:
        assert row.point.tp == (data.scores[data.truth] > negatives[int(row.fpr * len(negatives))]).sum()
        assert row.point.fpr <= row.fpr and row.interval.low <= row.tpr < row.interval.high
    assert [row.too_few_errors for row in table] == [False, False, True, True, True, True]
    assert table[-1].interval.low == 0 and reliable_rates(curve)[0] == 30 / len(negatives)
