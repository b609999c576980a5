"""A far value gives the right fit or a refusal, and never a flattened slope."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from roccore.errors import InputError
from roccore.stats.models.combination import LogisticModel, Predictor
from roccore.stats.models.folds import stratified_folds
from roccore.stats.models.recalibration import recalibrate


@pytest.mark.parametrize("outlier", [1e3, 999_999_999, -1e9])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_fold_of_an_outlier_is_mapped_by_a_fit_to_the_other_rows(outlier, weighted):
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.4
    scores, weights = rng.normal(size=200) + truth, rng.random(200) + 0.5 if weighted else np.ones(200)
    folds = stratified_folds(truth, None, 0)
    held, rest = np.split(folds.order, [folds.ranges[0][1]])
    scores[held[truth[held] == (outlier < 0)][0]] = outlier  # on the wrong side, where the whole fit settles
    model = LogisticRegression(C=1e12, tol=1e-10).fit(scores[rest, None], truth[rest], weights[rest])
    unseen = recalibrate("platt", truth, scores, weights if weighted else None, None)[1]
    assert unseen[held] == pytest.approx(model.predict_proba(scores[held, None])[:, 1], abs=1e-5)


FITS = {
    "platt": lambda truth, scores: recalibrate("platt", truth, scores, None, None, "a")[0].slope,
    "combination": lambda truth, scores: LogisticModel(truth, [Predictor("a", scores)]).coefficients("a")[0],
}


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("power", [3, 4, 5, 6, 7, 8, 9, 12, 15, 30])
def test_a_far_value_on_its_own_side_is_fitted_rightly_or_refused(fit, power):
    """Its probability is 1, so it has no part in the likelihood."""
    rng = np.random.default_rng(0)
    truth = np.append(rng.random(200) < 0.4, [True])
    scores = np.append(rng.normal(size=200) + truth[:-1], [10.0**power])
    slope = LogisticRegression(C=1e12, tol=1e-10).fit(scores[:-1, None], truth[:-1]).coef_[0, 0]
    try:
        found = FITS[fit](truth, scores)
    except InputError as error:
        found = str(error)
    assert found == pytest.approx(slope, rel=1e-4) or (
        power > 4 and f"“a” cannot be fitted, because {10.0**power:.6g}" in str(found)
    )
