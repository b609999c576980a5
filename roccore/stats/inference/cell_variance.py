"""How much the four cells at a threshold would vary between samples, given weights and clusters."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from roccore.stats.core.arrays import ratio
from roccore.stats.core.curve import Curve
from roccore.stats.core.interval_kinds import FN, FP, TN, TP
from roccore.stats.core.measures import Matrix
from roccore.stats.core.placements import small_sample_factor
from roccore.stats.inference.distributions import critical_value

_CLASS_OF = (0, 1, 1, 0)


class Design:
    """The cells (tp, fp, tn, fn) at one or many thresholds, with the design effect of weights and clusters."""

    def __init__(self, curve: Curve, counts: Matrix, thresholds: Any) -> None:
        self.cells: list[Any] = [counts.tp * 1.0, counts.fp * 1.0, counts.tn * 1.0, counts.fn * 1.0]
        self.observed = self.cells
        self.row_weights: list[Any] = [1.0] * 4  # a cell's variance over its mass, for independent rows
        self.products: list[list[Any]] | None = None
        self._weighted, self.variance_factor = curve.weighted, curve.variance_factor
        self._clusters = curve.cluster_products if curve.clustered else None
        self.row_costs = curve.row_costs
        if not (curve.weighted or curve.clustered or self.row_costs):
            return
        higher = curve.direction == "higher"
        called = self.rows_called = curve.rows_called(thresholds)
        below = [len(side) - rows if higher else rows for side, rows in zip(curve.classes, called, strict=True)]
        if self._clusters is not None:
            self.products = self._clusters.at(below[0], below[1], higher)
        if curve.weighted:
            for cell, which in enumerate(_CLASS_OF):
                side = curve.classes[which]
                if len(side):
                    whole, low = side.squares_below(len(side)), side.squares_below(below[which])
                    squares = low if (cell in (TN, FN)) == higher else whole - low
                    self.row_weights[cell] = side.typical_weight(squares, self.cells[cell])

    def moved(self, cells: list[float]) -> Design:
        """Other cells, with the effect that weights and clusters have on the observed ones."""
        other = copy.copy(self)
        other.cells = cells
        return other

    def degrees(self, cells: Sequence[int] = (TP, FP)) -> float:
        """The degrees of freedom of a variance over these cells."""
        if self._clusters is None:
            return math.inf
        classes = {_CLASS_OF[cell] for cell in cells}
        return (self._clusters.clusters if len(classes) == 2 else self._clusters.class_clusters[classes.pop()]) - 1

    def cluster_covariance(self, left: Sequence[Any], right: Sequence[Any]) -> Any:
        """Between two statistics with these gradients, neither of which changes when all cells are scaled."""
        assert self.products is not None
        return sum(a * b * self.products[i][j] for i, a in enumerate(left) for j, b in enumerate(right))

    def variance(self, gradient: Sequence[float], cells: Sequence[float]) -> float:
        """By the delta method at `cells`. Clusters may widen it but never narrow it."""
        independent = sum(
            g * g * cell * weight for g, cell, weight in zip(gradient, cells, self.row_weights, strict=True)
        )
        if self.products is None:
            return float(independent) * self.variance_factor
        # Cells that were padded are no longer orthogonal to the gradient, so the clusters' mean is taken out.
        mean = sum(g * cell for g, cell in zip(gradient, self.observed, strict=True)) / sum(self.observed)
        centred = [g - mean for g in gradient]
        clustered = small_sample_factor(self.degrees() + 1) * self.cluster_covariance(centred, centred)
        padding = sum(
            g * g * (a - b) * w for g, a, b, w in zip(gradient, cells, self.observed, self.row_weights, strict=True)
        )
        return float(max(independent, clustered + padding)) * self.variance_factor

    def proportion(self, hits: Sequence[int], misses: Sequence[int], level: float) -> tuple[Any, Any]:
        """The share of `hits` among hits and misses, and the number of plain rows that would be as informative."""
        share, total = _share(self.observed, hits, misses)
        size = self._effective_size(share, total, hits, misses, level) / self.variance_factor
        if self.cells is self.observed:
            return share, size
        share, moved_total = _share(self.cells, hits, misses)
        return share, size * ratio(moved_total, total)

    def _effective_size(self, share: Any, total: Any, hits: Sequence[int], misses: Sequence[int], level: float) -> Any:
        size = total + 0 * share  # NaN where there is no share
        if self._weighted:
            size = size / ((1 - share) * self._row_weight(hits) + share * self._row_weight(misses))
        if self.products is None:
            return size
        degrees = self.degrees((*hits, *misses))
        if degrees < 1:
            return size * math.nan
        gradient = [(cell in hits) * (1 - share) - (cell in misses) * share for cell in range(4)]
        inside = [float(cell in hits or cell in misses) for cell in range(4)]
        variance = small_sample_factor(degrees + 1) * np.maximum(self.cluster_covariance(gradient, gradient), 0)
        # With no hit or no miss nothing shows how alike a cluster's rows are, so they count as one.
        spread = share * (1 - share)
        measured = ratio(spread * total**2, np.asarray(variance))
        clustered = np.where(spread > 0, measured, ratio(total**2, np.asarray(self.cluster_covariance(inside, inside))))
        size = np.where(clustered < size, np.minimum(size, np.maximum(clustered, 1)), size)
        return size * (critical_value(level) / critical_value(level, degrees)) ** 2

    def _row_weight(self, cells: Sequence[int]) -> Any:
        masses = [self.observed[cell] + self.row_weights[cell] for cell in cells]
        return sum(mass * self.row_weights[cell] for mass, cell in zip(masses, cells, strict=True)) / sum(masses)

    def rate_correlation(self) -> Any:
        """The correlation of TPR with FPR, which only clusters that hold both classes can give."""
        if self.products is None:
            return 0.0
        tp, fp, tn, fn = self.observed
        up, across = (fn, 0, 0, -tp), (0, tn, -fp, 0)
        scale = np.maximum(self.cluster_covariance(up, up) * self.cluster_covariance(across, across), 0) ** 0.5
        return np.clip(np.nan_to_num(ratio(self.cluster_covariance(up, across), np.asarray(scale))), -1, 1)


def _share(cells: Sequence[Any], hits: Sequence[int], misses: Sequence[int]) -> tuple[Any, Any]:
    hit = sum(cells[cell] for cell in hits)
    total = hit + sum(cells[cell] for cell in misses)
    return ratio(hit, total), total
