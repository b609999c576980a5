import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from roccore.settings import Costs, Methods
from roccore.stats.core.curve import Curve, Point
from roccore.stats.core.measures import MEASURES, table_columns
from roccore.stats.inference.cell_variance import Design
from roccore.stats.inference.intervals import METHOD_NAMES, interval_columns, measure_interval
from tests.stats.naive import CLINIC, EXPECTED, cells, clinic, rows

EPIR = {"se": "sensitivity", "sp": "specificity", "diag.ac": "accuracy", "diag.or": "odds_ratio"} | {
    "pv.pos": "ppv",
    "pv.neg": "npv",
    "lr.pos": "lr_positive",
    "lr.neg": "lr_negative",
}


def matrix(tp, fp, tn, fn):
    curve = Curve.build(np.array([1, 0, 0, 1]) == 1, np.array([1, 1, 0, 0]), frequencies=np.array([tp, fp, tn, fn]))
    return curve, curve.at(1)


def ends(key, curve, point, **options):
    interval = measure_interval(key, curve, point, **options)
    return interval and (interval.low, interval.high)


def test_agrees_with_scikit_learn():
    point, called = clinic("marker").at(4), CLINIC.marker >= 4
    for key, score in {
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "kappa": metrics.cohen_kappa_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "expected_cost": metrics.zero_one_loss,
    }.items():
        assert getattr(point, key) == pytest.approx(score(CLINIC.disease, called))


@given(st.tuples(*[st.integers(0, 3)] * 4))
def test_the_shown_formula_is_the_computed_one(counts):
    point = Point(0, *counts)
    for measure in MEASURES.values():
        text = measure.formula.format(tp=point.tp, fp=point.fp, tn=point.tn, fn=point.fn)
        for sign, code in {"×": "*", "−": "-", "√": "math.sqrt", "c₁": "2", "c₂": "5"}.items():
            text = text.replace(sign, code)
        try:
            expected = eval(text, {"math": math})
        except ZeroDivisionError:
            expected = math.nan
        assert measure.value(point, Costs(2, 5)) == pytest.approx(expected, nan_ok=True)


def test_the_table_equals_its_points():
    curve, costs = clinic("rating"), Costs(1, 4, 0.02)
    table = table_columns(curve.points(), costs)
    assert list(table) == [
        "threshold",
        "tp",
        "fp",
        "tn",
        "fn",
        "tpr",
        "fpr",
        *(key for key in MEASURES if key != "fpr"),
        "target_prevalence",
    ]
    for row, threshold in enumerate(table["threshold"]):
        for name, column in table_columns(curve.at(threshold), costs).items():
            assert column[0] == pytest.approx(table[name][row], nan_ok=True)


def test_a_target_prevalence_follows_bayes_and_mercaldo():
    (curve, point), costs = matrix(90, 20, 80, 10), Costs(prevalence=0.01)
    assert MEASURES["ppv"].value(point, costs) == pytest.approx(0.009 / (0.009 + 0.198))
    assert MEASURES["sensitivity"].value(point, costs) == 0.9
    reach = 1.959963984540054 * math.sqrt(0.1 / 90 + 0.8 / 20)
    odds = 0.009 / 0.198 * np.exp([-reach, reach])
    assert ends("ppv", curve, point, costs=costs) == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize(("method", "name"), [("wilson", "wilson"), ("clopper-pearson", "exact")])
def test_agrees_with_epir(method, name):
    curve, expected = clinic("marker"), EXPECTED["marker_at_least_4"]
    point = curve.at(4)
    assert cells(point) == tuple(expected[cell] for cell in ("tp", "fp", "tn", "fn"))
    for row in expected[name]:
        key = EPIR[row["statistic"]]
        found = getattr(point, key), *ends(key, curve, point, methods=Methods(proportions=method))
        assert found == pytest.approx((row["est"], row["lower"], row["upper"]), abs=1e-10)


@pytest.mark.parametrize("hits", [0, 1, 11, 12])
@pytest.mark.parametrize(("method", "name"), [("wilson", "wilson"), ("clopper-pearson", "exact")])
def test_proportions_agree_with_scipy_at_the_ends(hits, method, name):
    found = ends("sensitivity", *matrix(hits, 3, 3, 12 - hits), methods=Methods(0.9, method))
    assert found == pytest.approx(binomtest(hits, 12).proportion_ci(0.9, name), abs=1e-10)


def test_youden_is_newcombes_difference_of_proportions():
    (tpr_low, tpr_high), (fpr_low, fpr_high) = (
        binomtest(*rate).proportion_ci(method="wilson") for rate in ((56, 70), (48, 80))
    )
    expected = 0.2 - math.hypot(0.8 - tpr_low, fpr_high - 0.6), 0.2 + math.hypot(tpr_high - 0.8, 0.6 - fpr_low)
    assert ends("youden", *matrix(56, 48, 32, 14)) == pytest.approx(expected)


@pytest.mark.parametrize("key", MEASURES)
def test_large_sample_intervals_match_simulation(key):
    counts, costs = np.array([3000, 1500, 5000, 500]), Costs(1, 3)
    drawn = np.random.default_rng(1).multinomial(counts.sum(), counts / counts.sum(), 40_000)
    low, high = np.quantile(MEASURES[key].value(Point(0, *drawn.T), costs), [0.025, 0.975])
    assert ends(key, *matrix(*counts), costs=costs) == pytest.approx((low, high), abs=0.02 * (high - low))


@given(rows(("weights", "frequencies", "clusters")), st.sampled_from([Costs(), Costs(1, 2, 0.1)]), st.integers(0, 5))
def test_intervals_hold_their_value_and_ignore_how_rows_are_written(data, costs, steps):
    curve, plain = data.curve(), data.repeated()
    if plain.weights is not None:
        plain.weights = plain.weights * 1024
    twin, point = plain.curve(), curve.step(math.nan, steps)
    for key, measure in MEASURES.items():
        interval, value = measure_interval(key, curve, point, costs=costs), measure.value(point, costs)
        same = ends(key, twin, twin.at(point.threshold), costs=costs)
        if interval is None:
            assert same is None and (math.isnan(value) or data.clusters is not None)
        else:
            assert same == pytest.approx((interval.low, interval.high), rel=1e-6, abs=1e-7)
            assert interval.low <= value <= interval.high and interval.low < interval.high
            assert interval.method in METHOD_NAMES and (not measure.bounded or -1 <= interval.low < interval.high <= 1)


def test_equal_weights_change_no_interval():
    plain, weighted = clinic("marker"), clinic("marker", weights=np.full(240, 0.37))
    for key in MEASURES:
        assert ends(key, weighted, weighted.at(4)) == pytest.approx(ends(key, plain, plain.at(4)))


def test_copies_within_a_cluster_add_no_information():
    tripled = CLINIC.loc[CLINIC.index.repeat(3)]
    plain, clustered = clinic("marker"), clinic("marker", tripled, clusters=tripled.id.to_numpy())
    for key in MEASURES:
        low, high = ends(key, plain, plain.at(4))
        assert ends(key, clustered, clustered.at(4)) == pytest.approx((low, high), abs=0.03 * (high - low))


@given(rows(("weights", "frequencies", "clusters")).filter(lambda data: data.clusters is not None))
def test_cluster_products_equal_a_recount(data):
    curve = data.curve()
    for threshold in data.thresholds():
        sums = np.array([np.bincount(data.clusters, data.masses * cell) for cell in data.in_cells(threshold)])
        np.testing.assert_allclose(Design(curve, curve.at(threshold), threshold).products, sums @ sums.T, atol=1e-6)


@pytest.mark.parametrize("options", [{}, {"weights": CLINIC.weight.to_numpy(), "clusters": np.arange(240) // 3}])
def test_interval_columns_equal_single_intervals(options):
    curve = clinic("rating", **options)
    points = curve.points()
    columns = interval_columns(curve, points)
    for row, threshold in enumerate(points.thresholds):
        for key in ("sensitivity", "ppv", "npv"):
            expected = ends(key, curve, curve.at(threshold)) or (math.nan, math.nan)
            assert (columns[f"{key}_low"][row], columns[f"{key}_high"][row]) == pytest.approx(expected, nan_ok=True)
