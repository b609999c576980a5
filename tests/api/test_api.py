import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import roccore
from tests.stats.naive import CLINIC, CUTOFFS, EXPECTED, REFERENCE, cells

SCORES = [0.1, 0.4, 0.35, 0.8]


@pytest.mark.parametrize(
    "labels",
    [
        [1, 1, 2, 2],
        [-1, -1, 1, 1],
        (0.0, 0.0, 1.0, 1.0),
        [False, False, True, True],
        ["no", "no", "yes", "yes"],
        ["control", "control", "case", "case"],
        ["9", "9", "10", "10"],
        np.array([[0], [0], [1], [1]], np.uint8),
        pd.Series(["control", "control", "case", "case"], index=[9, 3, 1, 0]),
        pd.Series(["control", "control", "case", "case"], dtype="category"),
        pd.Series([0, 0, 1, 1], dtype="Int64"),
        pd.Series([False, False, True, True], dtype="boolean"),
    ],
)
def test_usual_labels_need_no_option(labels):
    curve = roccore.roc(labels, SCORES)
    assert curve.auc == 0.75 and cells(curve.at(0.35)) == (2, 1, 1, 0)


def test_options():
    assert roccore.roc([1, 1, 2, 2], SCORES, positive=1).auc == 0.25
    assert roccore.roc([1, 1, 2, 2], SCORES, direction="lower").auc == 0.25
    assert roccore.roc(["a", "b", "c", "c"], SCORES, positive="c").auc == 0.75
    assert roccore.roc([0, 0, 1, 1], SCORES, weights=[3, 1, 1, 1]).auc == 0.875
    assert roccore.roc([0, 0, 1, 1], [False, True, True, True]).auc == 0.75


def test_the_callers_arrays_are_left_alone():
    labels, scores = np.array([1, 0, 1, 0]), np.array([4.0, 3, 2, 1])
    curve = roccore.roc(labels, scores)
    assert scores.tolist() == [4, 3, 2, 1]
    scores[:] = 0
    assert curve.auc == 0.75


@pytest.mark.parametrize(
    ("labels", "scores", "options", "words"),
    [
        ([], [], {}, "fewer than two classes"),
        ([1, 1, 1, 1], SCORES, {}, "fewer than two classes"),
        (["a", "a", "b", "b"], SCORES, {}, "positive= one of 'a', 'b'"),
        ([0, 1, 2, 2], SCORES, {}, "which class is positive"),
        ([0, 0, 1, 1], SCORES, {"positive": 2}, "one of 0, 1"),
        ([0, np.nan, 1, 1], SCORES, {}, "labels has no value at position 1"),
        ([np.nan, 1, 1, 1], SCORES, {}, "labels has no value at position 0"),
        (["yes", None, "no", "no"], SCORES, {}, "labels has no value at position 1"),
        (["yes", np.nan, "no", "no"], SCORES, {"positive": "yes"}, "labels has no value at position 1"),
        (pd.Series([True, None, False, False], dtype="boolean"), SCORES, {}, "labels has no value at position 1"),
        ([0, 0, 1, 1], [1, 2, np.nan, 4], {}, "scores has no value at position 2"),
        ([0, 0, 1, 1], [1, 2, None, 4], {"weights": [1, 2, 3, 4]}, "scores has no value at position 2"),
        ([0, 0, 1, 1], np.ma.masked_equal([1, 2, 3, 4], 2), {}, "scores has no value at position 1"),
        ([0, 0, 1, 1], SCORES[:3], {}, "3 values, but there are 4"),
        ([0, 0, 1, 1], np.ones((4, 2)), {}, "single column"),
        ([0, 0, 1, 1], list("1234"), {}, "numbers"),
        ([0, 0, 1, 1], SCORES, {"direction": "up"}, "direction"),
        ([0, 0, 1, 1], SCORES, {"weights": [1, -1, 1, 1]}, "position 1 holds -1"),
        ([0, 0, 1, 1], SCORES, {"weights": [0, 0, 1, 1]}, "weight or frequency of 0"),
        ([0, 0, 1, 1], SCORES, {"frequencies": [1, 1.5, 1, 1]}, "whole numbers"),
    ],
)
def test_bad_input_is_refused(labels, scores, options, words):
    with pytest.raises(roccore.InputError, match=words):
        roccore.roc(labels, scores, **options)


@pytest.mark.parametrize("weights", [None, np.ones(20_000)])
@pytest.mark.parametrize("nan", [np.nan, -np.nan])
def test_a_missing_score_is_found_among_many_sorted_rows(weights, nan):
    scores = np.arange(20_000.0)
    scores[777] = nan
    with pytest.raises(roccore.InputError, match="position 777"):
        roccore.roc(np.arange(20_000) % 2, scores, weights=weights)


def test_a_third_label_is_found_among_many_rows():
    labels = np.arange(200_000) % 2
    labels[-1] = 2
    with pytest.raises(roccore.InputError, match="0, 1, 2"):
        roccore.roc(labels, np.arange(200_000))


def test_the_other_statistics_by_their_plain_names():
    truth, curve = CLINIC.disease, roccore.roc(CLINIC.disease, CLINIC.marker)
    sites = roccore.roc_by_group(truth, CLINIC.marker, CLINIC.site)
    animals = pd.read_csv(REFERENCE / "three_classes.csv").rename(columns=lambda name: name.removeprefix("p."))
    assert list(sites) == ["north", "south"]
    for found, expected in (
        (roccore.compare(truth, CLINIC.marker, CLINIC.risk).p, EXPECTED["paired_delong"]["marker_vs_risk"]["p"]),
        (roccore.compare_unpaired(*sites.values()).p, EXPECTED["unpaired_delong_marker_north_vs_south"]["p"]),
        (roccore.multiclass(animals.truth, animals).hand_till, EXPECTED["three_classes_hand_till"]),
        (roccore.interval(curve, "sensitivity", 4).low, EXPECTED["marker_at_least_4"]["wilson"][0]["lower"]),
        (
            roccore.partial_auc(curve, specificity=(0.8, 1)).raw,
            EXPECTED["curves"]["marker"]["partial_auc_specificity_above_0.8"]["raw"],
        ),
        (
            roccore.mcnemar(truth, CLINIC.marker, CLINIC.risk, 4, 0.4).overall.p,
            CUTOFFS["mcnemar_marker_4_risk_0.4"]["overall"]["p"],
        ),
    ):
        assert found == pytest.approx(expected)


def test_imports_stay_light():
    script = """
import sys, roccore
from roccore import tasks
assert "numpy" not in sys.modules
curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
curve.auc_interval(), curve.eer, curve.outline([0.5], [0.5]), roccore.analytic_band(curve, [0.5])
[roccore.interval(curve, key, curve.cutoff().threshold) for key in roccore.MEASURES]
assert not {"scipy", "pandas", "pyarrow", "numpy.ma"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
