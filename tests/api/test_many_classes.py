"""`multiclass` on synthetic matrices, against scikit-learn and naive recounts."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import roccore
from roccore.stats.core.curve import Curve
from roccore.stats.models.averages import average_curves

close = pytest.approx


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(3, 7), st.booleans(), st.booleans())
def test_it_agrees_with_scikit_learn(seed, count, tied, weighted):
    random = np.random.default_rng(seed)
    labels = np.append(np.arange(count), random.integers(count, size=60))
    hot = np.eye(count)[labels]
    matrix = (random.normal(size=hot.shape) + hot).round(0 if tied else 9)
    weights = random.random(len(labels)) + 0.1 if weighted else None
    found = roccore.multiclass(labels, matrix, weights=weights)
    for average in ("macro", "micro", "weighted"):
        expected = metrics.roc_auc_score(hot, matrix, average=average, sample_weight=weights)
        assert getattr(found, f"{average}_auc") == close(expected)
    assert found.matrix == close(metrics.confusion_matrix(labels, matrix.argmax(axis=1), sample_weight=weights))
    places = (np.argsort(-matrix, kind="stable") == labels[:, None]).argmax(axis=1)
    for k, share in {1: found.accuracy, **found.top_k}.items():
        assert share == close(np.average(places < k, weights=weights))
    if not tied:
        assert found.top_k[2] == close(metrics.top_k_accuracy_score(labels, matrix, k=2, sample_weight=weights))
    assert roccore.multiclass(labels, dict(enumerate(-matrix.T)), direction="lower", weights=weights) == found


def test_a_large_matrix_is_worked_in_blocks_and_left_as_it_was():
    random = np.random.default_rng(0)
    labels, matrix = random.integers(12, size=100_000), random.random((100_000, 12), np.float32)
    matrix[np.arange(len(labels)), labels] += 0.2
    before, found = matrix.copy(), roccore.multiclass(labels, matrix)
    assert np.array_equal(matrix, before)
    assert found.micro_auc == close(roccore.roc(np.eye(12, dtype=bool)[labels].ravel(), matrix.ravel()).auc)
    assert found.aucs[11] == close(metrics.roc_auc_score(labels == 11, matrix[:, 11]))
    assert found.accuracy == close(np.mean(matrix.argmax(axis=1) == labels))


def test_a_class_with_no_rows_is_left_out_but_can_be_predicted():
    found = roccore.multiclass([0, 0, 2], [[0.6, 0.3, 0.1], [0.3, 0.6, 0.1], [0.1, 0.1, 0.8]])
    assert np.isnan(found.aucs).tolist() == [False, True, False] and found.macro_auc == 1
    assert found.matrix.tolist() == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("labels", "matrix", "words"),
    [
        ([1, 2], np.ones((2, 3)), "3 columns"),
        ([0, 1], np.ones((3, 2)), "a row for each"),
        ([0, 1], [[1, 0], [np.nan, 1]], "position 1"),
    ],
)
def test_bad_matrices_are_refused(labels, matrix, words):
    with pytest.raises(roccore.InputError, match=words):
        roccore.multiclass(labels, matrix)


@pytest.mark.parametrize("digits", [0, 9])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_the_average_curves_enclose_their_aucs(digits, direction):
    random = np.random.default_rng(1)
    hot = np.eye(4, dtype=bool)[random.integers(4, size=200)]
    matrix = (random.normal(size=hot.shape) + hot).round(digits)
    scores = matrix if direction == "higher" else -matrix
    found = average_curves((Curve.build(hot[:, k], scores[:, k], direction) for k in range(4)), scores[hot])
    assert metrics.auc(*found.micro) == close(metrics.roc_auc_score(hot, matrix, average="micro"))
    assert metrics.auc(*found.macro) == close(metrics.roc_auc_score(hot, matrix), abs=1e-3)
