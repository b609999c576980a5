"""The time-dependent ROC curve, and its AUC at many horizons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from roccore.settings import Direction, Methods
from roccore.stats.core.arrays import Array, Floats
from roccore.stats.core.censoring import CENSORED, EVENT, Censoring, states_at
from roccore.stats.core.curve import Curve
from roccore.stats.inference.auc_intervals import auc_interval
from roccore.tasks import checkpoint

C = TypeVar("C", bound=Curve)
FEWEST_OVER_TIME = 5  # cases and controls; with fewer, a point of the AUC over time is only noise


def curve_at(kind: type[C], censoring: Censoring, scores: Array, direction: Direction, clusters: Array | None) -> C:
    """`scores` and `clusters` are those of every row, the censored ones included."""
    known = np.flatnonzero(censoring.states != CENSORED)
    return kind.build(
        censoring.states.take(known) == EVENT,
        scores.take(known),
        direction,
        weights=censoring.weights,
        frequencies=censoring.frequencies,
        clusters=None if clusters is None else clusters.take(known),
        censoring=censoring,
    )


@dataclass(frozen=True, eq=False)
class AucOverTime:
    """The horizons that have enough cases and controls, each with its AUC and pointwise interval."""

    horizons: Floats
    aucs: Floats
    low: Floats
    high: Floats


def auc_over_time(
    times: Array,
    endings: Array,
    scores: Array,
    direction: Direction,
    horizons: Sequence[float],
    last: float,
    methods: Methods,
    **design: Any,
) -> AucOverTime:
    points = []
    for index, horizon in enumerate(horizons):
        checkpoint(index / len(horizons))
        censoring = Censoring(times, states_at(times, endings, horizon, last), **design)
        curve = curve_at(Curve, censoring, scores, direction, design.get("clusters"))
        if censoring.is_estimable and min(side.observed for side in curve.classes) >= FEWEST_OVER_TIME:
            interval = auc_interval(curve, "default", methods.level, methods.resamples, methods.seed)
            points.append((horizon, curve.auc, interval.low, interval.high))
    return AucOverTime(*np.array(points, np.float64).reshape(-1, 4).T)
