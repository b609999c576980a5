"""The macro and the micro average of several ROC curves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from roccore.stats.core.arrays import Array, Floats, distinct
from roccore.stats.core.curve import Curve
from roccore.stats.inference.folds import mean_curve
from roccore.tasks import checkpoint

_POINTS = 1000
_FPR = distinct(np.linspace(0, 1, _POINTS + 1), np.geomspace(1e-7, 1, _POINTS // 4))


@dataclass(frozen=True, eq=False)
class AverageCurves:
    """Each is its false and its true positive rates, fine enough to draw."""

    macro: tuple[Floats, Floats]
    micro: tuple[Floats, Floats]


def average_curves(curves: Iterable[Curve], positives: Array) -> AverageCurves:
    """The curves run one way, and are held one at a time. `positives` has the scores of all their positives."""
    steps = distinct(np.sort(positives)[np.linspace(0, len(positives) - 1, _POINTS).astype(int)]).astype(float)
    # Either side of each step, so that tied scores give a diagonal and others a corner.
    thresholds = np.concatenate([np.nextafter(steps, -np.inf), steps, np.nextafter(steps, np.inf)])
    heights, count, called, totals = np.zeros(len(_FPR)), 0, np.zeros((2, len(thresholds))), np.zeros((2, 1))
    for curve in curves:
        checkpoint()
        counts = curve.counts(thresholds)
        called += counts.fp, counts.tp
        totals += [[curve.negative.total], [curve.positive.total]]
        if curve.has_both_classes:
            heights += mean_curve([curve], _FPR)[0]
            count += 1
    fpr, tpr = (np.concatenate([[0], np.sort(rates), [1]]) for rates in called / totals)
    return AverageCurves((np.append(0, _FPR), np.append(0, heights / count)), (fpr, tpr))


def pooled_auc(curves: Sequence[Curve]) -> float:
    """The micro AUC: that of all their rows together. NaN unless they run one way."""
    if len({curve.direction for curve in curves}) > 1:
        return np.nan
    sides = [side for curve in curves for side in curve.classes]
    truth = np.repeat([True, False] * len(curves), [len(side) for side in sides])
    masses = [own for side in sides if (own := side.masses()) is not None]
    scores, weights = np.concatenate([side.values for side in sides]), np.concatenate(masses) if masses else None
    return Curve.build(truth, scores, curves[0].direction, weights=weights).auc
