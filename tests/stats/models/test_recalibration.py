"""The folds share their work, and must still equal separate fits."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

import roccore
from roccore.stats.models.folds import stratified_folds
from roccore.stats.models.recalibration import recalibrate


def sample(rows, weighted, digits=9):
    random = np.random.default_rng(rows)
    truth = random.random(rows) < 0.4
    return truth, random.normal(truth).round(digits), random.uniform(0.5, 4, rows) if weighted else None


def splits(truth):
    folds = stratified_folds(truth, None, 0)
    return [(np.delete(folds.order, slice(*fold)), folds.order[slice(*fold)]) for fold in folds.ranges]


@pytest.mark.parametrize(("rows", "weighted"), [(80, False), (80, True), (210_000, True)])
def test_platt_folds_equal_scikit_learn(rows, weighted):
    truth, scores, weights = sample(rows, weighted)
    unseen = recalibrate("platt", truth, scores, weights, None)[1]
    for rest, held in splits(truth)[::9]:
        oracle = LogisticRegression(C=1e15, tol=1e-12, solver="newton-cholesky")
        oracle.fit(scores[rest, None], truth[rest], weights[rest] if weighted else None)
        assert np.allclose(unseen[held], oracle.predict_proba(scores[held, None])[:, 1], rtol=0, atol=1e-9)


def test_a_fold_that_alone_has_another_score_gets_no_slope():
    truth, scores = np.arange(100) < 30, np.where(np.arange(100) == 0, 9.0, 5.0)
    assert recalibrate("platt", truth, scores, None, None)[1][0] == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("weighted", [False, True])
def test_isotonic_folds_equal_scikit_learn(sign, weighted):
    truth, scores, weights = sample(3000, weighted, digits=1)
    unseen = recalibrate("isotonic", truth, sign * scores, weights, None)[1]
    for rest, held in splits(truth):
        oracle = IsotonicRegression(y_min=1 / (np.sum(~truth[rest]) + 2), y_max=1 - 1 / (np.sum(truth[rest]) + 2))
        oracle.fit(scores[rest], truth[rest], weights[rest] if weighted else None)
        held = held[np.isin(scores[held], scores[rest])]  # between scores scikit-learn draws lines, not steps
        assert unseen[held] == pytest.approx(oracle.predict(scores[held]))


@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
@pytest.mark.parametrize(("weighted", "digits"), [(False, 9), (False, 2), (True, 4)])
def test_the_hull_of_many_blocks_is_that_of_every_point(direction, sign, weighted, digits):
    truth, scores, weights = sample(200_000, weighted, digits)
    curve = roccore.roc(truth, sign * scores, weights=weights, direction=direction)
    points = curve.points()
    corners = np.sort(ConvexHull(np.c_[np.append(points.fp, curve.negatives), np.append(points.tp, 0)]).vertices)[:-1]
    assert np.array_equal(roccore.convex_hull(curve).thresholds, points.thresholds[corners])
