"""Costs that differ from row to row, summed once so that the cost at any threshold is a look-up."""

from dataclasses import replace
from typing import Any

import numpy as np

from roccore.settings import Costs, Direction
from roccore.stats.core.arrays import ratio, running_total
from roccore.stats.core.cluster_products import ClusterProducts
from roccore.stats.core.clusters import ClusterUnits
from roccore.stats.core.interval_kinds import FN, FP
from roccore.stats.core.sorted_class import SortedClass


class _ClassCosts:
    """Running sums over one class, starting from the rows that are the first to be called wrongly."""

    def __init__(self, side: SortedClass, *, ascending: bool) -> None:
        assert side.costs is not None
        order = slice(None, None, 1 if ascending else -1)
        each = side.costs if side.weights is None else side.costs * side.weights
        self.weighted = replace(side, weights=each)
        amounts, masses = each if side.frequencies is None else each * side.frequencies, side.masses()
        self.sums, self.squares = running_total(amounts[order]), running_total((amounts * each)[order])
        self._masses = None if masses is None else running_total(masses[order]).astype(np.float64)
        self.typical = float(self.squares[-1] / self.sums[-1]) if self.sums[-1] else 0.0  # weighted by cost

    def mean_of(self, errors: Any) -> Any:
        """The mean cost of this mass of errors; 0 without any."""
        if self._masses is None:
            total = self.sums[np.rint(errors).astype(np.int64)]
        else:
            total = np.interp(errors, self._masses, self.sums)
        return np.nan_to_num(ratio(total, errors))


class RowCosts:
    """Each row's cost if it is called wrongly. The numbers in `Costs` multiply these."""

    def __init__(self, positive: SortedClass, negative: SortedClass, direction: Direction) -> None:
        self._higher = direction == "higher"
        self._rows = len(positive), len(negative)
        self.misses = _ClassCosts(positive, ascending=self._higher)
        self.alarms = _ClassCosts(negative, ascending=not self._higher)
        clustered = positive.clusters is not None
        self._clusters = (
            ClusterProducts(ClusterUnits(self.misses.weighted, self.alarms.weighted)) if clustered else None
        )
        self._observed = positive.observed + negative.observed

    def at(self, fp: Any, fn: Any, costs: Costs) -> Costs:
        """The mean cost of each kind of error, at the points of the curve that have these errors."""
        alarm, miss = self.alarms.mean_of(fp), self.misses.mean_of(fn)
        return Costs(costs.false_positive * alarm, costs.false_negative * miss, costs.prevalence)

    def total(self, called: tuple[int, int], miss: float, alarm: float) -> tuple[float, float]:
        """The total cost and its variance, with so many stored rows of each class called, and a factor for each."""
        misses, alarms = self._rows[0] - called[0], called[1]
        total = miss * self.misses.sums[misses] + alarm * self.alarms.sums[alarms]
        squares = miss**2 * self.misses.squares[misses] + alarm**2 * self.alarms.squares[alarms]
        variance = _spread(total, squares, self._observed)
        if self._clusters:
            below = (misses, self._rows[1] - alarms) if self._higher else called
            sums = self._clusters.at(*below, self._higher)
            squares = miss**2 * sums[FN][FN] + 2 * miss * alarm * sums[FN][FP] + alarm**2 * sums[FP][FP]
            variance = max(variance, _spread(total, squares, self._clusters.clusters))
        return float(total), variance


def _spread(total: float, squares: float, units: int) -> float:
    return max(0.0, float(units * squares - total**2)) / max(units - 1, 1)
