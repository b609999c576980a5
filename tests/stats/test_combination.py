"""Combined scores against R's glm, scikit-learn, a published property of Firth's fit, and recounts."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import roccore
from roccore.stats.models.folds import stratified_folds

COHORT = Path(__file__).parents[1] / "reference" / "cohort.csv"


def markers(rows, shifts, seed=0):
    labels = np.arange(rows) % 2
    values = np.random.default_rng(seed).normal(size=(len(shifts), rows)) + np.outer(shifts, labels)
    return labels, {f"m{place}": column for place, column in enumerate(values)}


def test_numbers_and_categories_match_glm_and_drop1():
    frame = pd.read_csv(COHORT).dropna(subset=["enzyme", "advanced"])
    frame["status"] = frame["status"].astype("category")
    model = roccore.combine(frame["advanced"], frame[["enzyme", "sex", "status"]])
    assert [(term.category, term.reference) for term in model.terms] == [
        (None, None),
        ("male", "female"),
        ("1", "0"),
        ("2", "0"),
    ]
    assert [model.intercept, *(term.coefficient for term in model.terms)] == pytest.approx(
        [-2.85722798, 0.0628952198, 0.308440374, 1.07284149, 0.107068447], rel=1e-6
    )
    assert [term.se for term in model.terms] == pytest.approx(
        [0.00878959916, 0.235258629, 0.279599812, 0.408445716], rel=1e-5
    )
    assert [term.p for term in model.terms[:3]] == pytest.approx(
        [2.57998526e-19, 0.188955578, 7.23742111e-05], rel=1e-6
    )
    assert model.apparent_auc == pytest.approx(roc_auc_score(frame["advanced"], model.predict(frame)))


def test_weights_match_scikit_learn_and_only_their_proportions_matter():
    labels, columns = markers(200, [1, 0.5])
    weights = np.random.default_rng(1).integers(0, 4, 200)
    model, scaled = (roccore.combine(labels, columns, weights=weights * scale) for scale in (1, 1000))
    oracle = LogisticRegression(C=np.inf, tol=1e-10).fit(pd.DataFrame(columns), labels, weights)
    assert [term.coefficient for term in model.terms] == pytest.approx(oracle.coef_[0], rel=1e-5)
    assert [term.p for term in scaled.terms] == pytest.approx([term.p for term in model.terms])


def test_each_fold_is_ranked_by_a_fit_to_the_others():
    labels, columns = markers(200, [1, 0.5, 0])
    table, model = np.column_stack([*columns.values()]), roccore.combine(labels, columns)
    scale, folds = np.sort(model.predict(columns)), stratified_folds(labels == 1, None, 0)
    for start, stop in folds.ranges:
        held = folds.order[start:stop]
        fit = LogisticRegression(C=np.inf, tol=1e-10).fit(np.delete(table, held, 0), np.delete(labels, held))
        assert labels[held].sum() == 10
        assert model.scores[held] == pytest.approx(scale[fit.decision_function(table).argsort().argsort()[held]])


def test_noise_is_not_mistaken_for_a_signal():
    models = [roccore.combine(*markers(60, [0] * 5, seed)) for seed in range(120)]
    assert np.mean([model.apparent_auc for model in models]) > 0.64
    assert np.mean([model.curve.auc for model in models]) == pytest.approx(0.5, abs=0.02)
    assert np.mean([each.auc_interval().low <= 0.5 <= each.auc_interval().high for each in models]) >= 0.92


def test_intervals_at_a_threshold_are_wider_than_those_of_a_fixed_score():
    labels, columns = markers(60, [0.3, 0])
    model = roccore.combine(labels, columns)
    ours, plain = (
        roccore.interval(each, "sensitivity", 0.5) for each in (model.curve, roccore.roc(labels, model.scores))
    )
    assert ours.low < plain.low < plain.high < ours.high


def test_copies_of_a_row_stay_in_one_fold_and_add_no_evidence():
    labels, columns = markers(40, [0] * 5)
    once = roccore.combine(labels, columns)
    copies = {name: column.repeat(5) for name, column in columns.items()}
    clustered = roccore.combine(labels.repeat(5), copies, clusters=np.arange(40).repeat(5))
    assert clustered.curve.auc == pytest.approx(once.curve.auc)
    assert clustered.terms[0].se == pytest.approx(once.terms[0].se, rel=0.3)


def test_firth_adds_a_half_to_each_cell_of_a_separated_table():
    model = roccore.combine([0] * 12 + [1] * 14, {"test": [0] * 18 + [1] * 8})
    assert model.separated
    assert model.terms[0].odds_ratio == pytest.approx((8.5 / 0.5) / (6.5 / 12.5), rel=1e-5)
    assert model.terms[0].p < 0.01


def test_complete_separation_has_a_finite_fit():
    model = roccore.combine([0] * 10 + [1] * 10, {"a": range(20), "b": [0, 1] * 10})
    assert model.separated
    assert model.curve.auc > 0.95
    assert all(math.isfinite(term.ci[1]) for term in model.terms)


def test_a_collinear_term_is_left_out():
    labels, columns = markers(100, [1, 0.5])
    model = roccore.combine(labels, columns | {"sum": columns["m0"] + 2 * columns["m1"]})
    assert (model.terms[2].coefficient, bool(model.terms[2].undefined)) == (0, True)
    assert model.scores == pytest.approx(roccore.combine(labels, columns).scores)


@pytest.mark.parametrize(
    ("labels", "columns", "message"),
    [
        ([0, 1] * 10, {"a": range(20), "flat": [3] * 20}, "“flat” is the same in every row"),
        ([0, 1] * 10, {"a": range(20), "site": ["x"] * 20}, "“site” is the same in every row"),
        ([0] * 17 + [1] * 3, {"a": range(20)}, "Too few events to combine a: the smaller class has 3"),
        ([0, 1] * 10, {"a": [math.inf, *range(19)]}, "“a” has cells that are infinite"),
        ([0, 1] * 10, {"a": [math.nan, *range(19)]}, "a has no value at position 0"),
        ([0, 1] * 10, np.ones((20, 2)), "by name"),
    ],
)
def test_bad_input_is_named(labels, columns, message):
    with pytest.raises(roccore.InputError, match=message):
        roccore.combine(labels, columns)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([1e-200, -3.0, 1e200]))
def test_units_do_not_matter(seed, scale):
    labels, columns = markers(40, [1, 0], seed)
    rescaled = roccore.combine(labels, columns | {"m0": (columns["m0"] + 50) * scale})
    assert rescaled.scores == pytest.approx(roccore.combine(labels, columns).scores)
