"""A thousand classes, against a loop over scors. Ours also gives the micro and pairwise AUCs, the matrix and top-k."""

import timeit
import tracemalloc

import numpy as np
import scors

import roccore
from tests.benchmarks.measuring import HEADER, at_most, faster, size

CLASSES, ROWS = 1000, 50_000


def classes(inputs):
    random = np.random.default_rng(inputs.seed)
    labels, matrix = random.integers(CLASSES, size=ROWS), random.standard_normal((ROWS, CLASSES), np.float32)
    matrix[np.arange(ROWS), labels] += 3  # about half of the rows are then predicted correctly
    np.exp(matrix, out=matrix)
    matrix /= matrix.sum(axis=1, keepdims=True)

    def ours():
        return roccore.multiclass(labels, matrix).macro_auc

    def peer():
        return np.mean([scors.roc_auc(labels == k, np.ascontiguousarray(matrix[:, k])) for k in range(CLASSES)])

    assert np.isclose(ours(), peer())
    times = [min(timeit.repeat(run, number=1, repeat=2)) for run in (ours, peer)]
    tracemalloc.start()
    ours()
    peak = tracemalloc.get_traced_memory()[1] + matrix.nbytes
    tracemalloc.stop()
    yield HEADER
    yield faster("1,000 classes by 50,000 rows", times[0], "a loop over scors", times[1], 2)
    yield at_most("its memory, with the matrix", peak, "the matrix", matrix.nbytes, 2, size)
