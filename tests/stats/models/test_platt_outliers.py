"""A fold's map owes nothing to the scores in that fold, however far out they lie."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from roccore.stats.models.folds import stratified_folds
from roccore.stats.models.recalibration import recalibrate


@pytest.mark.parametrize("outlier", [1e3, 999_999_999, -1e15])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_fold_of_an_outlier_is_mapped_by_a_fit_to_the_other_rows(outlier, weighted):
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.4
    scores, weights = rng.normal(size=200) + truth, rng.random(200) + 0.5 if weighted else np.ones(200)
    folds = stratified_folds(truth, None, 0)
    held, rest = np.split(folds.order, [folds.ranges[0][1]])
    scores[held[0]] = outlier
    model = LogisticRegression(C=1e12, tol=1e-10).fit(scores[rest, None], truth[rest], weights[rest])
    unseen = recalibrate("platt", truth, scores, weights if weighted else None, None)[1]
    assert unseen[held] == pytest.approx(model.predict_proba(scores[held, None])[:, 1], abs=1e-5)
