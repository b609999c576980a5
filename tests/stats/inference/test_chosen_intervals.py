"""Intervals that allow for a threshold chosen by a rule."""

import gc
import math
import subprocess
import sys
import weakref
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roccore
from roccore.stats.inference import optimism
from roccore.stats.inference.intervals import METHOD_NAMES
from roccore.stats.operating.cutoffs import RULES
from tests.benchmarks import chosen, coverage


def sample(size=60, auc=0.8):
    return coverage.binormal(np.random.default_rng(3), size, size, auc)


def ends(choice, **options):
    return np.array([(one.low, one.high) for one in (choice.interval(key, **options) for key in roccore.MEASURES)])


@pytest.mark.parametrize(
    ("rule", "sizes", "auc", "spread"),
    [
        ("youden", (20, 20), 0.6, 1),
        ("mcc", (20, 100), 0.6, 1),
        ("cost", (20, 100), 0.8, 0.5),
        ("max-fpr=0.01", (20, 20), 0.6, 0.5),
        ("min-sensitivity=0.9", (100, 20), 0.6, 2),
        ("min-precision=0.8", (100, 20), 0.8, 2),
    ],
)
def test_they_cover_where_the_classic_ones_do_not(rule, sizes, auc, spread):
    make = partial(chosen.plain, sizes=sizes, auc=auc, spread=spread)
    held, classic, width, _given = chosen.simulate(np.random.default_rng(0), 750, make, rule)
    assert classic.min() < 0.9 and held.min() >= 0.93 and width.max() <= 1.4


def test_the_optimism_is_that_of_a_naive_bootstrap(monkeypatch):
    monkeypatch.setattr(optimism, "RESAMPLES", 4000)
    truth, scores = sample(30)
    positives, negatives, random, gains = scores[truth], scores[~truth], np.random.default_rng(0), []
    for _resample in range(4000):
        up, down = random.choice(positives, 30), random.choice(negatives, 30)
        candidates = np.sort(up)[::-1, None]
        best = candidates[np.argmax((up >= candidates).sum(axis=1) - (down >= candidates).sum(axis=1))]
        gains.append(
            [np.mean(up >= best) - np.mean(positives >= best), np.mean(down < best) - np.mean(negatives < best)]
        )
    found = optimism._optimism(roccore.choose(roccore.roc(truth, scores), "youden"), 0).mean(axis=0)
    assert found == pytest.approx(np.mean(gains, axis=0), abs=0.005) and found.min() > 0.02


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    rows=st.lists(st.tuples(st.booleans(), st.integers(0, 9), st.integers(1, 4)), max_size=30),
    rule=st.sampled_from([rule for rule in RULES if rule != "min-precision"] + ["min-precision=0.3"]),
    structure=st.sampled_from([None, "weights", "frequencies", "clusters"]),
    prevalence=st.sampled_from([None, 0.05]),
    direction=st.sampled_from(["higher", "lower"]),
)
def test_they_hold_the_classic_interval_and_stay_in_range(rows, rule, structure, prevalence, direction):
    truth, scores, amounts = zip((True, 7, 1), (False, 2, 2), *rows, strict=True)
    curve = roccore.roc(truth, scores, direction=direction, **({structure: amounts} if structure else {}))
    costs = roccore.Costs(1, 3, prevalence)
    try:
        choice = roccore.choose(curve, rule, costs=costs)
    except roccore.InputError:
        assert rule.startswith(("min-precision", "min-npv"))  # a limit that no threshold may reach
        return
    for key, measure in roccore.MEASURES.items():
        found, classic = choice.interval(key), roccore.interval(curve, key, choice.point.threshold, costs=costs)
        assert found.method in METHOD_NAMES and math.isnan(found.low) == math.isnan(found.high) == bool(found.undefined)
        if found.undefined:
            assert classic.undefined or rule.startswith(("min-precision", "min-npv"))
        else:
            assert found.low <= classic.low <= classic.high <= found.high
            assert not measure.bounded or -1 <= found.low <= found.high <= 1


def test_an_error_rate_mirrors_its_rate():
    choice = roccore.choose(roccore.roc(*sample()), "youden")
    for rate, error in (("sensitivity", "fnr"), ("specificity", "fpr")):
        good, bad = choice.interval(rate), choice.interval(error)
        assert (bad.low, bad.high) == pytest.approx((1 - good.high, 1 - good.low))


def test_the_same_data_in_another_form_give_the_same_intervals():
    truth, scores = sample()
    times = np.random.default_rng(0).integers(1, 4, len(truth))

    def found(*columns, **options):
        return ends(roccore.choose(roccore.roc(*columns, **options), "youden"))

    assert found(truth, scores, frequencies=times) == pytest.approx(found(truth.repeat(times), scores.repeat(times)))
    assert found(truth, scores) == pytest.approx(found(truth, -scores, direction="lower"))
    assert found(truth, scores, weights=times) == pytest.approx(found(truth, scores, weights=times * 64))


def test_the_level_and_the_kind_of_interval_apply():
    choice = roccore.choose(roccore.roc(*sample()), "youden")
    kinds = roccore.Methods(level=0.8), roccore.Methods(), roccore.Methods(proportions="clopper-pearson")
    narrow, usual, exact = (choice.interval("sensitivity", methods=methods) for methods in kinds)
    assert exact.low < usual.low < narrow.low < narrow.high < usual.high < exact.high
    assert usual.method == "optimism-corrected"


def test_a_precision_limit_that_is_barely_met_has_no_interval():
    truth = np.arange(100) % 2 == 1
    curve = roccore.roc(truth, np.arange(100))  # only the top row reaches the limit
    found = roccore.choose(curve, "min-precision=0.9").interval("ppv")
    assert math.isnan(found.low) and math.isnan(found.high) and "barely" in found.undefined
    assert roccore.choose(curve, "min-precision=0.4").interval("ppv").low > 0.3


def test_a_yes_or_no_test_keeps_the_classic_interval():
    curve = roccore.roc([1, 1, 0, 0], [1, 0, 1, 0], frequencies=[40, 10, 5, 45])
    assert roccore.choose(curve, "youden").interval("sensitivity") == roccore.interval(curve, "sensitivity", 1)


@pytest.mark.parametrize(("auc", "method"), [(0.8, "wilson"), (0.52, "optimism-corrected")])
def test_large_data_need_no_correction_unless_the_curve_is_flat(auc, method):
    truth, scores = sample(5000, auc)
    curve = roccore.roc(truth, scores, frequencies=np.full(len(truth), 1000))
    assert roccore.choose(curve, "top-left").interval("sensitivity").method == method


def test_an_undefined_measure_is_nan_with_the_reason():
    curve = roccore.roc([0, 0, 1, 1], [4, 3, 2, 1])
    for found in (roccore.interval(curve, "ppv", 9), roccore.choose(curve, "max-fpr=0").interval("ppv")):
        assert math.isnan(found.low) and math.isnan(found.high) and found.undefined == "Nothing is called positive."
    with pytest.raises(roccore.InputError, match="no measure"):
        roccore.choose(curve, "youden").interval("recall")


def test_the_resampling_is_done_once_and_holds_no_rows(monkeypatch):
    curve = roccore.roc(*sample())
    first = roccore.choose(curve, "youden").interval("ppv")
    monkeypatch.setattr(optimism, "resample", None)
    assert roccore.choose(curve, "youden").interval("ppv") == first
    gone = weakref.ref(curve)
    gc.disable()
    try:
        del curve
        assert gone() is None
    finally:
        gc.enable()


def test_scipy_is_not_imported():
    code = (
        "import sys, roccore; curve = roccore.roc([0, 1, 0, 1], [1, 2, 3, 4]);"
        "[roccore.choose(curve, 'youden').interval(key) for key in roccore.MEASURES];"
        "sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
