"""Sums over clusters, which are the independent units when rows belong together."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, run_edges, running_total, slices
from roccore.stats.core.placements import small_sample_factor
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.core.sorting import locate
from roccore.tasks import checkpoint


def cluster_slots(*classes: SortedClass) -> int:
    """One more than the largest cluster code."""
    return 1 + max((int(side.clusters.max()) for side in classes if side.clusters is not None and len(side)), default=0)


def cluster_sums(side: SortedClass, slots: int, values: Array | None = None) -> Floats:
    """For each cluster, its mass in this class, or the sum of its rows' values times their mass."""
    assert side.clusters is not None
    sums = np.zeros(slots)
    for block in slices(len(side), 2 * BLOCK):  # `bincount` would make a wide copy of all the codes
        masses = side.masses(block)
        amounts = 1.0 if masses is None else masses.astype(np.float64, copy=False)
        np.add.at(sums, side.clusters[block], amounts if values is None else values[block] * amounts)
    return sums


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
        # No sum exceeds the largest of the whole ones, so counts mostly fit in half the memory.
        are_counts = positive.weights is None and negative.weights is None and np.max(self._whole) < 2**32
        kind = np.uint32 if are_counts else np.float64
        wholes, reached = np.stack(whole, axis=1).astype(kind), np.zeros((slots, 2), kind)
        self._sums = [np.zeros((4, len(side) + 1), kind) for side in classes]
        for spans in _merged_spans(positive.values, negative.values):
            checkpoint()
            masses, earlier = _earlier_masses(classes, spans, reached)
            for which, (side, span) in enumerate(zip(classes, spans, strict=True)):
                assert side.clusters is not None
                own = (
                    slice(0, span.stop - span.start)
                    if which == 0
                    else slice(len(masses) - span.stop + span.start, None)
                )
                sums = self._sums[which][:, span.start : span.stop + 1]
                sums[0, 1:], sums[1, 1:] = 2 * earlier[own, which] + masses[own], earlier[own, 1 - which]
                sums[2:, 1:] = wholes.take(side.clusters[span], axis=0).T
                sums[:, 1:] *= masses[own]
                sums.cumsum(axis=1, dtype=kind, out=sums)

    def at(self, positives_below: Any, negatives_below: Any, higher: bool) -> list[list[Any]]:
        """The 4 × 4 sums for the cells (tp, fp, tn, fn), given how many rows of each class are below the threshold."""
        aa, ab, am, an = (sums[positives_below].astype(np.float64) for sums in self._sums[0])
        bb, ba, bm, bn = (sums[negatives_below].astype(np.float64) for sums in self._sums[1])
        low, mixed = [[aa, ab + ba], [ab + ba, bb]], [[am, an], [bm, bn]]

        def product(i: int, i_low: bool, j: int, j_low: bool) -> Any:
            if i_low and j_low:
                return low[i][j]
            if i_low or j_low:
                return (mixed[i][j] if i_low else mixed[j][i]) - low[i][j]
            return self._whole[i][j] - mixed[i][j] - mixed[j][i] + low[i][j]

        cells = ((0, not higher), (1, not higher), (1, higher), (0, higher))
        return [[product(*row, *column) for column in cells] for row in cells]


def _merged_spans(positives: Array, negatives: Array) -> Iterator[tuple[slice, slice]]:
    """Both classes in order of score, positives first among ties, at most a block of each at a time."""
    cuts = {(0, 0), (len(positives), len(negatives))}
    cuts |= {(row, int(negatives.searchsorted(positives[row]))) for row in range(0, len(positives), BLOCK)}
    cuts |= {(int(positives.searchsorted(negatives[row], "right")), row) for row in range(0, len(negatives), BLOCK)}
    for start, stop in pairwise(sorted(cuts)):
        yield slice(start[0], stop[0]), slice(start[1], stop[1])


def _merged_order(positives: Array, negatives: Array) -> Array:
    """A stable argsort of the two sorted arrays laid end to end, only faster."""
    order = np.arange(len(positives) + len(negatives))
    if len(positives):
        own, others = np.split(order.copy(), [len(positives)])
        places, is_negative = locate(positives, negatives)[0] + own, np.ones(len(order), np.bool_)
        is_negative[places], order[places] = False, own
        order[is_negative.nonzero()[0]] = others
    return order


def _earlier_masses(
    classes: tuple[SortedClass, SortedClass], spans: tuple[slice, slice], reached: Array
) -> tuple[Array, Array]:
    """For the spans' positives and then their negatives: a row's mass, and each class's mass before it in its cluster.

    `reached` has each cluster's two masses before the spans, and is brought up to date.
    """
    parts = list(zip(classes, spans, strict=True))
    ours, theirs = (side.values[span] for side, span in parts)
    rows = len(ours) + len(theirs)
    masses = np.ones(rows, reached.dtype)
    for (side, span), own in zip(parts, np.split(masses, [len(ours)]), strict=True):
        if (mass := side.masses(span)) is not None:
            own[:] = mass
    by_score = _merged_order(ours, theirs)
    bits = rows.bit_length()
    keys = np.concatenate([np.asarray(side.clusters)[span] for side, span in parts], dtype=np.int64).take(by_score)
    keys <<= bits
    keys |= np.arange(rows)
    keys.sort()  # by cluster and then by score, several times faster than a stable argsort
    order = by_score.take(keys & ((1 << bits) - 1))
    keys >>= bits
    edges = run_edges(keys)
    codes, lengths, ordered = keys.take(edges[:-1]), np.diff(edges), masses.take(order)
    positive = ordered * (order < len(ours))
    earlier = np.empty((rows, 2), reached.dtype)
    for which, own in enumerate((positive, ordered - positive)):
        totals = running_total(own)
        ends, before = totals.take(edges), reached[:, which][codes]
        earlier[:, which][order] = totals[:-1] - ends[:-1].repeat(lengths) + before.repeat(lengths)
        reached[:, which][codes] = before + np.diff(ends)
    return masses, earlier
