"""Folds for cross-validation, so that no row is scored by a fit that has seen it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roccore.stats.core.arrays import Array, running_total, take

FOLDS = 10


@dataclass(frozen=True, eq=False)
class Folds:
    order: Array  # the rows, fold after fold
    ranges: list[tuple[int, int]]  # each fold's place in `order`

    def restored(self, ordered: Array) -> Array:
        """Values in the order of the folds, put back in the rows' own."""
        values = np.empty_like(ordered)
        values[self.order] = ordered
        return values


def stratified_folds(is_positive: Array, clusters: Array | None, seed: int) -> Folds:
    """Rows, or whole clusters, are shuffled and then dealt out class by class. Cluster codes have no gaps."""
    shares = is_positive if clusters is None else np.bincount(clusters, is_positive) / np.bincount(clusters)
    shuffled = np.random.default_rng(seed).permutation(len(shares))
    fold = np.empty(len(shares), np.int8)
    dealt = np.tile(np.arange(FOLDS, dtype=np.int8), len(shares) // FOLDS + 1)[: len(shares)]
    fold[take(shuffled, take(shares, shuffled).argsort(kind="stable"))] = dealt
    fold = fold if clusters is None else fold[clusters]
    return Folds(fold.argsort(kind="stable"), list(pairwise(running_total(np.bincount(fold)).tolist())))
