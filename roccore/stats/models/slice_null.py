"""How far a slice's mean loss strays by chance, for one class's rows with their weights and clusters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, ratio, run_edges, slices, take
from roccore.stats.core.sorting import sort_with_order

Factor = tuple[Array, int]  # each row's level, -1 for none; and the number of levels


class Sizes(NamedTuple):
    """Of one class in each slice. Squares and cubes are sums over shares of the slice's mass."""

    rows: Array
    mass: Array
    squares: Array
    cubes: Array
    clusters: Array
    cluster_squares: Array
    cluster_cubes: Array
    cluster_overlap: Array  # the sum of each cluster's share of the slice times its share of the whole


class Null(NamedTuple):
    """How far each slice's mean loss strays from the overall one, if the slices do not matter."""

    variance: Floats
    jump: Floats  # what one bad row or cluster adds


class ClassRows:
    """The rows of one class, in ascending order of score."""

    def __init__(
        self, members: Array, scores: Array, factors: Sequence[Factor], design: Sequence[Array | None]
    ) -> None:
        self.scores, self.rows = sort_with_order(scores, among=members)  # and their places in the arrays given

        def ordered(column: Array) -> Array:
            return take(column, self.rows, threaded=False)

        self.codes = [(ordered(codes) + np.int16(1)).astype(np.min_scalar_type(count)) for codes, count in factors]
        self.weights, self.frequencies, self.clusters = (None if one is None else ordered(one) for one in design)
        if self.weights is not None:
            self.weights = self.weights / self.weights.max()
        self.mass = self.power(1)
        if self.clusters is not None:
            self._by_cluster = self.clusters.argsort(kind="stable")
            self._cluster_masses = np.bincount(self.clusters, self.mass)
        if self.mass is None and self.clusters is None:
            count = np.array([float(len(self.rows))])
            self.whole = Sizes(count, count, count**-1, count**-2, count, count**-1, count**-2, count**-1)
        else:
            self.whole = self.sizes(np.zeros(len(self.rows), np.uint8), 1)

    def power(self, exponent: int) -> Floats | None:
        """Each row's weight to this power, times its frequency; None for all ones."""
        if self.weights is None or not exponent:
            return None if self.frequencies is None else self.frequencies.astype(float)
        powers: Floats = self.weights**exponent
        return powers if self.frequencies is None else powers * self.frequencies

    def mean(self, losses: Array) -> float:
        if self.mass is not None:
            return float(dot(losses, self.mass) / self.whole.mass[0])
        return float((np.count_nonzero(losses) if losses.dtype == np.bool_ else losses.sum()) / len(losses))

    def _moments(self, losses: Array, mean: float) -> tuple[float, float]:
        """One row's variance, and its reach: the third moment over the second, above the mean.

        A few heavy rows can hide the bad ones by chance, so each is the larger of two weightings.
        """
        if losses.dtype == np.bool_ and self.weights is None:
            return mean * (1 - mean), 1 - mean
        found = []
        for exponent in (1,) if self.weights is None else (1, 2):
            powers, sums = self.power(exponent), np.zeros(3)
            for block in slices(len(losses), BLOCK):
                deviations = losses[block] - mean
                upper = np.maximum(deviations, 0)
                weighted = deviations if powers is None else deviations * powers[block]
                sums += dot(weighted, deviations), dot(weighted, upper), dot(weighted * upper, upper)
            found.append((sums[0] / (len(losses) if powers is None else powers.sum()), ratio(sums[2], sums[1])))
        variance, reach = np.max(found, axis=0)
        return variance, reach

    def _correlation(self, deviations: Floats, mass: Floats | None, times: Floats | None) -> float:
        """Of two rows in one cluster. Each row counts `times` over, and has `mass` in all."""
        assert self.clusters is not None
        mass = np.ones(len(deviations)) if mass is None else mass
        deviations = deviations - dot(deviations, mass) / mass.sum()
        squares = mass * mass if times is None else ratio(mass * mass, np.maximum(times, 1))
        sums, masses = np.bincount(self.clusters, deviations * mass), np.bincount(self.clusters, mass)
        pairs, variance = dot(masses, masses) - squares.sum(), dot(deviations**2, mass) / mass.sum()
        if pairs <= 1e-12 * squares.sum() or not variance or np.count_nonzero(masses) < 2:
            return 0.0
        observed = dot(sums, sums) / (1 - dot(masses, masses) / mass.sum() ** 2)  # centring took this much away
        return float(np.clip((observed - dot(deviations**2, squares)) / (variance * pairs), 0, 1))

    def sizes(self, cells: Array, count: int) -> Sizes:
        rows = np.bincount(cells, self.power(0), count).astype(float)
        mass, squares, cubes = (
            rows if self.weights is None else np.bincount(cells, self.power(exponent), count) for exponent in (1, 2, 3)
        )
        plain = ratio(squares, mass**2), ratio(cubes, mass**3)
        if self.clusters is None:
            return Sizes(rows, mass, *plain, rows, *plain, plain[0] * mass / mass.sum())
        order = self._by_cluster[cells[self._by_cluster].argsort(kind="stable")]
        edges = run_edges(cells[order].astype(np.int64) << 40 | self.clusters[order])
        masses = np.diff(edges) if self.mass is None else np.add.reduceat(self.mass[order], edges[:-1])
        owners = cells[order[edges[:-1]]]
        shares = ratio(masses, mass[owners])
        of_whole = self._cluster_masses[self.clusters[order[edges[:-1]]]] / mass.sum()
        sums = (np.bincount(owners, one, count) for one in (None, shares**2, shares**3, shares * of_whole))
        return Sizes(rows, mass, *plain, *sums)

    def cluster_sums(self, deviations: Floats, slots: int) -> Array:
        assert self.clusters is not None
        return np.bincount(self.clusters, deviations if self.mass is None else deviations * self.mass, slots)

    def null(self, losses: Array, sizes: Sizes) -> tuple[Null, float]:
        """Also the variance of one row."""
        whole, mass, mean = self.whole, self.whole.mass[0], self.mean(losses)
        row_variance, reach = self._moments(losses, mean)
        correlation, times = 0.0, self.power(0)
        if self.clusters is not None:
            correlation = max(self._correlation(losses - mean, own, times) for own in (self.mass, times))

        # Sums of squares of the slice's shares less the whole's, since the slice is part of the whole.
        of_rows = sizes.squares * (1 - 2 * sizes.mass / mass) + whole.squares
        of_clusters = sizes.cluster_squares - 2 * sizes.cluster_overlap + whole.cluster_squares
        # Clusters that cancel out earn no credit, since the correlation is estimated on the high side.
        variance = row_variance * np.maximum(of_rows + correlation * (of_clusters - of_rows), of_rows)
        one_row, one_cluster = sizes.cubes / sizes.squares, ratio(sizes.cluster_cubes, sizes.cluster_squares)
        return Null(variance, reach * (one_row + math.sqrt(correlation) * (one_cluster - one_row))), row_variance


def tail_deviate(deficit: Floats, null: Null) -> Floats:
    """A normal deviate for the upper tail, 0 where there is none.

    Losses are skewed, so a normal tail would be far too thin. This is the tail of a Poisson count with the same
    variance and steps of one jump, as in Bennett's inequality, less half a step for continuity.
    """
    with np.errstate(all="ignore"):
        expected = null.variance / null.jump**2
        excess = np.maximum(deficit / null.jump - 0.5, 0)
        deviance = 2 * ((expected + excess) * np.log1p(excess / expected) - excess)
        return np.where((null.variance > 1e-20) & (deviance > 0), np.sqrt(deviance), 0.0)
