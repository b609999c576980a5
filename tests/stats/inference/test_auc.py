import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.metrics import roc_auc_score

from roccore import Curve, compare, multiclass
from roccore.errors import InputError
from roccore.settings import PartialRange
from roccore.stats.inference.compare import holm, mcnemar, paired_tests, unpaired_delong
from roccore.stats.inference.intervals import METHOD_NAMES
from roccore.stats.inference.partial import partial_auc
from tests.benchmarks import coverage
from tests.stats.naive import CLINIC, CUTOFFS, EXPECTED, REFERENCE, Rows, clinic, large, rows

EVERY_KIND = ("weights", "frequencies", "clusters")


def close(expected):
    return pytest.approx(expected, abs=1e-11, nan_ok=True)


@pytest.mark.parametrize("column", EXPECTED["curves"])
def test_agrees_with_proc(column):
    curve, expected = clinic(column), EXPECTED["curves"][column]
    assert (curve.positives, curve.negatives) == (expected["positives"], expected["negatives"])
    interval = curve.auc_interval("delong")
    assert (curve.auc, curve.auc_se) == close((expected["auc"], expected["auc_se"]))
    assert [interval.low, interval.high] == close(expected["auc_ci_delong"])
    for focus in ("specificity", "sensitivity"):
        area, wanted = partial_auc(curve, PartialRange(focus, 0.8, 1)), expected[f"partial_auc_{focus}_above_0.8"]
        assert (area.raw, area.standardised) == close((wanted["raw"], wanted["mcclish"]))


def test_the_two_kinds_of_weight():
    amounts, expected = CLINIC.weight.to_numpy(), EXPECTED["marker_with_rows_repeated_by_weight"]
    repeated, sampled = clinic("marker", frequencies=amounts), clinic("marker", weights=amounts)
    assert (repeated.auc, repeated.auc_se, sampled.auc) == close((expected["auc"], expected["auc_se"], expected["auc"]))
    assert clinic("marker", weights=amounts * 1e6).auc_se == close(sampled.auc_se)
    assert sampled.auc_se > 1.5 * repeated.auc_se


@given(rows(EVERY_KIND))
def test_variance_equals_the_pairwise_formula(data):
    curve, plain = data.curve(), data.repeated()
    auc, deviations = plain.deviations()
    assert (curve.auc, curve.auc_se**2) == close((auc, plain.variance(deviations)))
    interval, twin = curve.auc_interval(), plain.curve().auc_interval()
    assert 0 <= interval.low <= curve.auc <= interval.high <= 1 and interval.low < interval.high
    assert (interval.low, interval.high) == close((twin.low, twin.high)) and interval.method in METHOD_NAMES


def test_the_default_interval_has_width_at_perfect_separation():
    curve = Curve.build(np.arange(20) >= 10, np.arange(20))
    assert curve.auc_interval("delong").low == 1
    interval = curve.auc_interval()
    low = interval.low
    variance = low * (1 - low) * (1 + 9 * ((1 - low) / (2 - low) + low / (1 + low))) / 100
    assert (interval.high, interval.method) == (1, "newcombe")
    assert (1 - low) / math.sqrt(variance) == pytest.approx(1.959964)


def test_the_default_interval_is_hardly_wider_than_delongs_on_large_samples():
    curve = large("plain", size=2000).curve()
    default, classic = curve.auc_interval(), curve.auc_interval("delong")
    assert default.high - default.low == pytest.approx(classic.high - classic.low, rel=0.015)


def test_the_default_interval_follows_its_formula_and_mirrors_with_the_direction():
    random = np.random.default_rng(0)
    truth = np.arange(900) < 200
    curve = Curve.build(truth, random.normal(size=900) + 2 * truth)
    auc, interval, mirrored = curve.auc, curve.auc_interval(), curve.flipped().auc_interval()
    reach = stats.t.ppf(0.975, 199) * curve.auc_se / (auc * (1 - auc))
    low, high = special.expit(special.logit(auc) + np.array([-reach, reach]))
    assert (interval.low, interval.high) == pytest.approx((low - (auc - 0.5) / 201, high), abs=1e-5)
    assert (1 - mirrored.high, 1 - mirrored.low) == close((interval.low, interval.high))


def test_the_default_interval_covers_where_the_smaller_class_has_a_long_tail():
    random = np.random.default_rng(0)
    covered, _classic, _width = coverage.auc_cell(random, 1000, (200, 2000), 0.98, 2)
    assert covered >= 0.93


@pytest.mark.parametrize("options", [{"method": "exact"}, {"level": 95}, {"method": "bootstrap", "resamples": 0}])
def test_bad_interval_options_are_refused(options):
    with pytest.raises(InputError):
        clinic("risk").auc_interval(**options)


@given(rows(), st.sampled_from([0.05, 0.3, 0.5]))
def test_partial_areas_agree_with_scikit_learn_and_add_up(data, fpr):
    curve = data.curve()
    expected = roc_auc_score(data.truth, data.ranks, sample_weight=data.masses, max_fpr=fpr)
    assert partial_auc(curve, PartialRange("specificity", 1 - fpr, 1)).standardised == close(expected)
    mirrored = roc_auc_score(~data.truth, -data.ranks, sample_weight=data.masses, max_fpr=fpr)
    assert partial_auc(curve, PartialRange("sensitivity", 1 - fpr, 1)).standardised == close(mirrored)
    parts = [partial_auc(curve, PartialRange("sensitivity", *limits)).raw for limits in ((0, fpr), (fpr, 1))]
    assert sum(parts) == close(curve.auc)


def test_partial_area_of_many_rows():
    data = large("some ties")
    expected = roc_auc_score(data.truth, data.scores, max_fpr=0.5)
    assert partial_auc(data.curve(), PartialRange("specificity", 0.5, 1)).standardised == close(expected)


@pytest.mark.parametrize("name", EXPECTED["paired_delong"])
def test_paired_test_agrees_with_proc(name):
    column, expected = name.split("_")[2], EXPECTED["paired_delong"][name]
    both = CLINIC.dropna(subset=column)
    direction = "lower" if column == "albumin" else "higher"
    result = compare(both.disease, both.marker, both[column], direction=("higher", direction))
    assert (result.z, result.p) == close((expected["statistic"], expected["p"]))
    if column == "risk":
        assert [result.low, result.high] == close(CUTOFFS["marker_minus_risk"])


@given(rows(EVERY_KIND), st.randoms())
def test_paired_test_equals_the_pairwise_formula(a, random):
    b = Rows(a.truth, np.array([random.randrange(6) for _row in a.truth]), "lower", **a.structure)
    (auc_a, ours), (auc_b, theirs) = a.repeated().deviations(), b.repeated().deviations()
    variance = a.repeated().variance(ours - theirs)
    unrelated = a.scores[::-1]
    columns, directions = (unrelated, a.scores, b.scores), ("higher", a.direction, b.direction)
    result = paired_tests(a.truth, columns, directions, **a.structure)[2]
    assert result.difference == close(auc_a - auc_b)
    if variance > 1e-20:
        assert result.z == pytest.approx((auc_a - auc_b) / math.sqrt(variance), abs=1e-7)
    else:
        assert result.p == 1 or (math.isnan(result.p) and result.undefined)


def test_paired_test_against_a_constant_has_the_curves_own_error():
    data = large("close", frequencies=3)
    curve, result = data.curve(), compare(data.truth, data.scores, 0 * data.scores, **data.structure)
    assert result.z == pytest.approx((curve.auc - 0.5) / curve.auc_se, rel=1e-9)


def test_unpaired_test_agrees_with_proc():
    result = unpaired_delong(*(clinic("marker", site) for _name, site in CLINIC.groupby("site")))
    expected = EXPECTED["unpaired_delong_marker_north_vs_south"]
    assert (result.z, result.p) == close((expected["statistic"], expected["p"]))


def test_groups_that_share_all_their_clusters_are_a_paired_test():
    clusters, truth = np.arange(240) // 8, CLINIC.disease.to_numpy() == 1
    a, b = clinic("marker", clusters=clusters), clinic("risk", clusters=clusters)
    paired = compare(truth, CLINIC.marker.to_numpy(), CLINIC.risk.to_numpy(), clusters=clusters)
    assert unpaired_delong(a, b, shared_clusters=True).p == pytest.approx(paired.p, rel=0.01)
    assert unpaired_delong(a, b).z == close(paired.difference / math.hypot(a.auc_se, b.auc_se))


def test_holm_agrees_with_r():
    assert holm([*CUTOFFS["holm"]["p"], math.nan]) == close([*CUTOFFS["holm"]["adjusted"], math.nan])


def test_mcnemar():
    columns = [column.to_numpy() for column in (CLINIC.disease == 1, CLINIC.marker >= 4, CLINIC.risk >= 0.4)]
    for name, expected in CUTOFFS["mcnemar_marker_4_risk_0.4"].items():
        test = getattr(mcnemar(*columns), name)
        assert (test.only_a, test.only_b, test.p) == close(tuple(expected.values()))

    times = CLINIC.weight.to_numpy()
    assert mcnemar(*columns, frequencies=times) == mcnemar(*(column.repeat(times) for column in columns))
    plain = mcnemar(*columns).overall
    chi_squared = (plain.only_a - plain.only_b) ** 2 / (plain.only_a + plain.only_b)
    copies = mcnemar(*(column.repeat(3) for column in columns), clusters=np.arange(240).repeat(3))
    scaled = mcnemar(*columns, weights=np.full(240, 1e4))
    assert [copies.overall.p, scaled.overall.p] == close([math.erfc(math.sqrt(chi_squared / 2))] * 2)


def test_three_classes_agree_with_proc_and_scikit_learn():
    table = pd.read_csv(REFERENCE / "three_classes.csv")
    codes, scores = pd.factorize(table.truth, sort=True)[0], table.iloc[:, 1:].to_numpy()
    assert multiclass(codes, scores).hand_till == close(EXPECTED["three_classes_hand_till"])
    times = np.arange(150) % 4
    result = multiclass(codes, -scores, direction="lower", frequencies=times)
    arguments = codes.repeat(times), scores.repeat(times, axis=0)
    assert result.hand_till == close(roc_auc_score(*arguments, multi_class="ovo"))
    assert result.macro_auc == close(roc_auc_score(*arguments, multi_class="ovr"))
    assert result.weighted_auc == close(roc_auc_score(*arguments, multi_class="ovr", average="weighted"))
