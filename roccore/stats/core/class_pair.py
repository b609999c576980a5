"""The two sorted classes, and the statistics that need no threshold."""

import math
from typing import Any, Self

import numpy as np

from roccore.cache import Cache
from roccore.settings import Direction
from roccore.stats.core import placements
from roccore.stats.core.arrays import Array, each
from roccore.stats.core.censoring import CensoredScores, Censoring
from roccore.stats.core.cluster_products import ClusterProducts
from roccore.stats.core.clusters import ClusterInfluence, ClusterUnits
from roccore.stats.core.row_costs import RowCosts
from roccore.stats.core.sorted_class import SortedClass, sort_class
from roccore.stats.core.sorting import order_step
from roccore.stats.core.thresholds import Threshold, as_number
from roccore.tasks import cached


class ClassPair:
    """The scores of the positives and of the negatives, each sorted, and the direction in which they are read."""

    def __init__(
        self,
        positive: SortedClass,
        negative: SortedClass,
        direction: Direction = "higher",
        censored: CensoredScores | None = None,
        variance_factor: float = 1.0,
    ) -> None:
        self.variance_factor = variance_factor  # above 1 for cross-validated scores, whose rows depend on each other
        self.censored = censored  # where the weights are estimates that make up for censored rows
        self.positive = positive
        self.negative = negative
        self.direction: Direction = direction
        self.classes = (positive, negative)
        self.positives = positive.total
        self.negatives = negative.total
        self.dtype = positive.values.dtype
        self.weighted = positive.weights is not None
        self.clustered = positive.clusters is not None
        self.cache = Cache()
        self._merged: Array | None = None  # if the rows came sorted: which are positive, in ascending order of score

    @classmethod
    def build(
        cls,
        is_positive: Array,
        scores: Array,
        direction: Direction = "higher",
        *,
        weights: Array | None = None,
        frequencies: Array | None = None,
        clusters: Array | None = None,
        costs: Array | None = None,
        censoring: Censoring | None = None,
        variance_factor: float = 1.0,
    ) -> Self:
        """Sort checked rows: no NaN, nothing negative in weights, frequencies or cluster codes.

        A row whose weight or frequency is zero is no part of the curve.
        """
        is_positive, scores, *extras = nonzero_rows(is_positive, scores, weights, frequencies, clusters, costs)
        step = order_step(scores)
        positive, negative = each(
            lambda side: sort_class(is_positive, side, scores, *extras, step=step), (True, False), len(scores)
        )
        censored = CensoredScores(censoring, is_positive, scores) if censoring else None
        pair = cls(positive, negative, direction, censored, variance_factor)
        if step:
            pair._merged = is_positive[::step].copy()
        return pair

    def __repr__(self) -> str:
        sizes = f"positives={self.positives}, negatives={self.negatives}"
        return f"{type(self).__name__}({sizes}, direction={self.direction!r})"

    def flipped(self) -> Self:
        """The same rows with the other direction, without sorting again.

        Returns
        -------
        Curve

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).flipped().auc
        0.25
        """
        other: Direction = "lower" if self.direction == "higher" else "higher"
        return type(self)(self.positive, self.negative, other, self.censored, self.variance_factor)

    def swapped(self) -> Self:
        """The same rows with the other class as the positive one, without sorting again.

        Returns
        -------
        Curve

        Examples
        --------
        >>> roccore.roc([0, 0, 1], [1, 2, 3]).swapped().positives
        2
        """
        return type(self)(self.negative, self.positive, self.direction, self.censored, self.variance_factor)

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positive) and len(self.negative))

    @cached
    def _extremes(self) -> tuple[Threshold, Threshold]:
        ends = [side.values[end].item() for side in self.classes if len(side) for end in (0, -1)]
        return min(ends, default=math.nan), max(ends, default=math.nan)

    @cached
    def score_range(self) -> tuple[Threshold, Threshold]:
        """The lowest and highest finite score; (0, 1) if none is finite."""
        ends: list[Any] = []
        for values in (self.positive.values, self.negative.values):
            if self.dtype.kind == "f":
                infinity = self.dtype.type(np.inf)
                values = values[values.searchsorted(-infinity, "right") : values.searchsorted(infinity)]
            ends += [*values[:1], *values[-1:]]
        return (as_number(min(ends), self.dtype), as_number(max(ends), self.dtype)) if ends else (0.0, 1.0)

    @property
    def is_probability(self) -> bool:
        """Whether the scores can be read as the probability of the positive class."""
        return self.direction == "higher" and self._extremes[0] >= 0 and self._extremes[1] <= 1

    @cached
    def summary(self) -> placements.Summary:
        """The AUC, its variance and average precision from one pass. Ask for it first if all are wanted."""
        return placements.summarise(self.positive, self.negative, self.direction)

    @cached
    def auc(self) -> float:
        if "summary" in self.__dict__ and not self.weighted:  # weighted sums would differ in the last digit
            return self.summary.auc
        return placements.area(self.positive, self.negative, self.direction, self._merged)

    @property
    def average_precision(self) -> float:
        """Precision averaged over the positives, without interpolation, as in scikit-learn."""
        return self.summary.average_precision

    @cached
    def _cluster_units(self) -> ClusterUnits:
        return ClusterUnits(self.positive, self.negative)

    @cached
    def cluster_influence(self) -> ClusterInfluence:
        return self._cluster_units.auc_influence(self.auc, self.direction)

    @cached
    def cluster_products(self) -> ClusterProducts:
        return ClusterProducts(self._cluster_units)

    @cached
    def row_costs(self) -> RowCosts | None:
        return None if self.positive.costs is None else RowCosts(self.positive, self.negative, self.direction)

    @property
    def auc_se(self) -> float:
        """DeLong's standard error, or Obuchowski's with clusters. NaN with fewer than two units in a class."""
        if self.censored and self.has_both_classes:
            return math.sqrt(self.censored.auc_variance * self.variance_factor)
        clustered = self.clustered and self.has_both_classes
        variance = self.cluster_influence.variance if clustered else self.summary.variance
        return math.sqrt(variance * self.variance_factor)

    def prepare_intervals(self) -> None:
        """Do now what weights and clusters need once, so that intervals at any threshold are instant."""
        for side in self.classes:
            side.effective_size, side.observed  # noqa: B018
        if self.censored:
            self.auc_se  # noqa: B018
        if self.clustered:
            self.cluster_products  # noqa: B018
        if self.row_costs or self.clustered:
            import scipy.special  # noqa: F401 (for quantiles, and too slow to import during a drag)


def nonzero_rows(
    is_positive: Array, scores: Array, weights: Array | None, frequencies: Array | None, *others: Array | None
) -> list[Any]:
    """The columns in the types that the statistics use, without the rows whose weight or frequency is zero."""
    if scores.dtype == bool:
        scores = scores.view(np.uint8)
    elif scores.dtype == np.float16:
        scores = scores.astype(np.float32)
    elif not scores.dtype.isnative:
        scores = scores.astype(scores.dtype.newbyteorder("="))
    weights = None if weights is None else np.asarray(weights, np.float64)
    frequencies = None if frequencies is None else np.asarray(frequencies, np.int64)
    columns = [np.asarray(is_positive, bool), scores, weights, frequencies, *others]
    for index in (2, 3):
        amounts = columns[index]
        if amounts is not None and not amounts.all():
            columns = [None if column is None else column[amounts != 0] for column in columns]
    return columns
