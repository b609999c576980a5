"""Sums over clusters, which are the independent units when rows belong together."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.stats.core.arrays import Array, Floats, dot, run_edges, running_total
from roccore.stats.core.placements import small_sample_factor
from roccore.stats.core.sorted_class import SortedClass
from roccore.tasks import checkpoint


def cluster_slots(*classes: SortedClass) -> int:
    """One more than the largest cluster code."""
    return 1 + max((int(side.clusters.max()) for side in classes if side.clusters is not None and len(side)), default=0)


def cluster_sums(side: SortedClass, slots: int, values: Array | None = None) -> Floats:
    """For each cluster, its mass in this class, or the sum of its rows' values times their mass."""
    assert side.clusters is not None
    masses = side.masses()
    amounts = masses if values is None else values if masses is None else values * masses
    return np.bincount(side.clusters, amounts, slots).astype(np.float64, copy=False)


@dataclass(frozen=True, eq=False)
class ClusterInfluence:
    """What each cluster adds to the error of an AUC, or of a difference of two (Obuchowski 1997)."""

    amounts: Floats
    variance: float
    clusters: int
    sizes: tuple[float, float]  # Kish's effective number of clusters in each class

    @classmethod
    def of(cls, classes: tuple[SortedClass, SortedClass], deviations: list[Floats]) -> ClusterInfluence:
        """`deviations` are each row's placement less the AUC."""
        slots = cluster_slots(*classes)
        masses = [cluster_sums(side, slots) / side.total for side in classes]
        sums = [cluster_sums(side, slots, rows) / side.total for side, rows in zip(classes, deviations, strict=True)]
        clusters = int(np.count_nonzero(masses[0] + masses[1]))
        variance = 2 * small_sample_factor(clusters) * dot(*sums)
        for mass, amounts in zip(masses, sums, strict=True):
            variance += small_sample_factor(int(np.count_nonzero(mass))) * dot(amounts, amounts)
        sizes = 1 / dot(masses[0], masses[0]), 1 / dot(masses[1], masses[1])
        return cls(sums[0] + sums[1], variance if math.isnan(variance) else max(0.0, variance), clusters, sizes)

    def covariance(self, other: ClusterInfluence) -> float:
        """With another AUC whose clusters are numbered alike."""
        shared = min(len(self.amounts), len(other.amounts))
        factor = math.sqrt(small_sample_factor(self.clusters) * small_sample_factor(other.clusters))
        return factor * float(dot(self.amounts[:shared], other.amounts[:shared]))


class ClusterProducts:
    """Sums over clusters of the products of their four cells, at any threshold, by look-up.

    With a and b a cluster's positive and negative mass below the threshold, and m and n its whole masses, the sums of
    aa, am, an, bb, bm and bn grow row by row. So does that of ab, if each pair is counted at its higher row.
    """

    def __init__(self, positive: SortedClass, negative: SortedClass) -> None:
        classes = positive, negative
        slots = cluster_slots(*classes)
        whole = [cluster_sums(side, slots) for side in classes]
        self.clusters = int(np.count_nonzero(whole[0] + whole[1]))
        self.class_clusters = [int(np.count_nonzero(masses)) for masses in whole]
        self._whole: list[list[float]] = [[dot(a, b) for b in whole] for a in whole]
        self._sums: list[list[Array]] = []
        for side, masses, earlier in zip(classes, *_earlier_masses(positive, negative), strict=True):
            checkpoint()
            own, other = earlier
            steps = (2 * own + masses, other, whole[0][side.clusters], whole[1][side.clusters])
            self._sums.append([running_total(masses * step) for step in steps])

    def at(self, positives_below: Any, negatives_below: Any, higher: bool) -> list[list[Any]]:
        """The 4 × 4 sums for the cells (tp, fp, tn, fn), given how many rows of each class are below the threshold."""
        aa, ab, am, an = (sums[positives_below] for sums in self._sums[0])
        bb, ba, bm, bn = (sums[negatives_below] for sums in self._sums[1])
        low, mixed = [[aa, ab + ba], [ab + ba, bb]], [[am, an], [bm, bn]]

        def product(i: int, i_low: bool, j: int, j_low: bool) -> Any:
            if i_low and j_low:
                return low[i][j]
            if i_low or j_low:
                return (mixed[i][j] if i_low else mixed[j][i]) - low[i][j]
            return self._whole[i][j] - mixed[i][j] - mixed[j][i] + low[i][j]

        cells = ((0, not higher), (1, not higher), (1, higher), (0, higher))
        return [[product(*row, *column) for column in cells] for row in cells]


def _earlier_masses(positive: SortedClass, negative: SortedClass) -> tuple[list[Floats], list[tuple[Floats, Floats]]]:
    """Each row's mass, and the mass of its own and of the other class that comes before it in its cluster."""
    classes = positive, negative
    masses = [np.ones(len(side)) if (mass := side.masses()) is None else mass.astype(np.float64) for side in classes]
    rows = len(positive) + len(negative)
    by_score = np.concatenate([side.values for side in classes]).argsort(kind="stable")
    checkpoint()
    codes = np.concatenate([np.asarray(side.clusters) for side in classes]).astype(np.int64)
    keys = codes[by_score] * rows + np.arange(rows)
    keys.sort()  # by cluster and then by score, several times faster than a stable argsort
    order = by_score[keys % max(rows, 1)]
    edges = run_edges(codes[order])
    ordered, is_positive = np.concatenate(masses)[order], order < len(positive)
    earlier = []
    for in_class in (is_positive, ~is_positive):
        checkpoint()
        totals = running_total(ordered * in_class)
        within = np.empty(rows)
        within[order] = totals[:-1] - totals[edges[:-1]].repeat(np.diff(edges))
        earlier.append(within)
    split = len(positive)
    return masses, [(earlier[0][:split], earlier[1][:split]), (earlier[1][split:], earlier[0][split:])]
