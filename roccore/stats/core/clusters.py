"""Sums over clusters, which are the independent units when rows belong together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, each, slices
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


def _whole_masses(side: SortedClass, slots: int) -> Array:
    """Each cluster's mass in this class. Counts come in the narrowest type that holds them."""
    sums = cluster_sums(side, slots)
    return sums if side.weights is not None else sums.astype(np.min_scalar_type(int(sums.max())))


def _product(a: Array, b: Array) -> float:
    return float(np.einsum("i,i->", a, b, dtype=np.float64))


class ClusterUnits:
    """The clusters of two classes, whatever the order of their rows."""

    def __init__(self, positive: SortedClass, negative: SortedClass) -> None:
        self.classes = positive, negative
        self.slots = cluster_slots(*self.classes)
        self.rows = len(positive) + len(negative)
        self.masses = each(partial(_whole_masses, slots=self.slots), self.classes, self.rows)
        self.clusters = int(np.count_nonzero(np.logical_or(*self.masses)))
        self.class_clusters = [int(np.count_nonzero(masses)) for masses in self.masses]
        self.products = [[_product(a, b) for b in self.masses] for a in self.masses]

    def influence(self, deviations: Callable[[int], Iterable[tuple[Array, Floats]]]) -> ClusterInfluence:
        """`deviations` gives a class in blocks: each row's cluster, and its mass times its placement less the AUC."""

        def class_sums(which: int) -> Floats:
            sums = np.zeros(self.slots)
            for codes, amounts in deviations(which):
                checkpoint()
                np.add.at(sums, codes, amounts)
            sums /= self.classes[which].total
            return sums

        ours, theirs = each(class_sums, (0, 1), self.rows)
        variance = 2 * small_sample_factor(self.clusters) * dot(ours, theirs)
        for clusters, sums in zip(self.class_clusters, (ours, theirs), strict=True):
            variance += small_sample_factor(clusters) * dot(sums, sums)
        ours += theirs
        up, down = (float(side.total) ** 2 / self.products[which][which] for which, side in enumerate(self.classes))
        return ClusterInfluence(
            ours, variance if math.isnan(variance) else max(0.0, variance), self.clusters, (up, down)
        )

    def auc_influence(self, auc: float, direction: Direction) -> ClusterInfluence:
        """For classes that are sorted by score."""

        def deviations(which: int) -> Iterator[tuple[Array, Floats]]:
            own, other = self.classes[which], self.classes[1 - which]
            assert own.clusters is not None
            scale = (0.5 if (direction == "higher") == (which == 0) else -0.5) / other.total
            for span in own.spans():
                scores, edges = own.runs(span)
                below, not_above = locate(scores, other.values)
                found = (other.mass_below(below) + other.mass_below(not_above) - other.total) * scale + (0.5 - auc)
                found = found if len(scores) == span.stop - span.start else found.repeat(np.diff(edges))
                yield own.clusters[span], found if (masses := own.masses(span)) is None else found * masses

        return self.influence(deviations)


@dataclass(frozen=True, eq=False)
class ClusterInfluence:
    """What each cluster adds to the error of an AUC, or of a difference of two (Obuchowski 1997)."""

    amounts: Floats
    variance: float
    clusters: int
    sizes: tuple[float, float]  # Kish's effective number of clusters in each class

    def covariance(self, other: ClusterInfluence) -> float:
        """With another AUC whose clusters are numbered alike."""
        shared = min(len(self.amounts), len(other.amounts))
        factor = math.sqrt(small_sample_factor(self.clusters) * small_sample_factor(other.clusters))
        return factor * float(dot(self.amounts[:shared], other.amounts[:shared]))
