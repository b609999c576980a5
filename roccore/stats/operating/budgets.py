"""Rules that spend a budget of flagged rows, or the least money."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.stats.core import curve_search
from roccore.stats.core.arrays import BLOCK, Array, Floats, ratio, slices
from roccore.stats.core.curve import Counts, Curve
from roccore.stats.core.measures import MEASURES
from roccore.stats.core.thresholds import as_number
from roccore.stats.operating.objectives import NOISE, as_typed
from roccore.stats.operating.rule_kinds import (
    LISTED_TIES,
    Best,
    Maximum,
    Parameters,
    Rule,
    first_maximum,
    most_sensitive,
    most_sensitive_before,
)
from roccore.tasks import checkpoint


def within_budget(curve: Curve, given: Parameters) -> Callable[[Any, Any], Any]:
    """Whether TP and FP flag no more than the limit: a share if it is below 1, and otherwise a number of rows.

    At a target prevalence, that is of as many rows as the curve has.
    """
    rows, share = curve.positives + curve.negatives, given.costs.prevalence
    most = (given.limit if given.limit >= 1 else float(as_typed(given.limit)) * rows) * (1 + NOISE)
    up, down = (1, 1) if share is None else (share * rows / curve.positives, (1 - share) * rows / curve.negatives)
    return lambda tp, fp: up * tp + down * fp <= most


class MostFound(Rule):
    """The most true positives within a budget."""

    def best(self, curve: Curve, given: Parameters) -> Best:
        allowed = within_budget(curve, given)
        return Best(most_sensitive_before(curve, lambda tp, fp: not allowed(tp, fp)))

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        allowed = within_budget(curve, given)
        return lambda tpr, fpr: most_sensitive(tpr, allowed(tpr * curve.positives, fpr * curve.negatives))


@dataclass(frozen=True, kw_only=True)
class Cheapest(Maximum):
    """The lowest expected cost, by the rows' own costs if they have any, and within a budget if it takes a limit."""

    def _allowed(self, curve: Curve, given: Parameters) -> Callable[[Any, Any], Any]:
        return (lambda tp, fp: True) if self.limit is None else within_budget(curve, given)

    def best(self, curve: Curve, given: Parameters) -> Best:
        if self.limit is None and curve.row_costs is None:
            return super().best(curve, given)
        allowed, scores = self._allowed(curve, given), curve.positive.ranked(curve.direction)
        scores = curve_search.strictest_first(curve, scores)  # to stop at a negative's score saves nothing
        values = np.full(len(scores) + 1, math.inf)
        values[0] = MEASURES["expected_cost"].value(curve.strictest, given.costs)
        for block in slices(len(scores), BLOCK):
            checkpoint()
            points = curve.at_scores(scores[block], end_state=False)
            affordable = allowed(points.tp, points.fp)
            if not np.any(affordable):
                break
            values[1:][block] = np.where(affordable, MEASURES["expected_cost"].value(points, given.costs), math.inf)
        places = (values <= values.min() * (1 + NOISE)).nonzero()[0]
        first, *ties = (
            as_number(scores[place - 1], curve.dtype) if place else curve.strictest.threshold
            for place in places[: LISTED_TIES + 1]
        )
        return Best(curve.at(first), tuple(ties), len(places) - 1)

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        share, allowed = float(self.positive_share(curve, given.costs)), self._allowed(curve, given)
        miss, alarm = _cell_costs(curve, given.points)

        def best(tpr: Floats, fpr: Floats) -> Array:
            saved = np.zeros(tpr.shape)
            np.cumsum(share * miss * np.diff(tpr) - (1 - share) * alarm * np.diff(fpr), axis=1, out=saved[:, 1:])
            is_met = allowed(tpr * curve.positives, fpr * curve.negatives) & ~np.isnan(saved)
            return first_maximum(np.where(is_met, saved, -math.inf))

        return best


def _cell_costs(curve: Curve, points: Counts | None) -> tuple[Any, Any]:
    """The mean cost of the positives and of the negatives between each point and the next."""
    if curve.row_costs is None:
        return 1, 1
    assert points is not None
    miss, alarm = (
        np.nan_to_num(ratio(np.diff(side.mean_of(errors) * errors), np.diff(errors)))
        for side, errors in ((curve.row_costs.misses, points.fn), (curve.row_costs.alarms, points.fp))
    )
    return miss, alarm
