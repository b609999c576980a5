"""The scale of an axis of scores: linear, unless that would squeeze most rows into a few pixels."""

import math
from dataclasses import replace

import numpy as np

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.plot.figure import Floats
from roccore.present.plot.scales import Scale, two_tailed
from roccore.stats.core.curve import Curve, Threshold

CROWDED = 0.12  # the middle 90% of the rows take less than this share of the range
PILED = 0.6  # more than this share of probabilities lie within 0.01 of 0 or 1
FEW_VALUES = 12


def score_label(result: Result) -> str:
    return f"{result.score_name} ({result.unit})" if result.unit else result.score_name


def score_axis(result: Result) -> tuple[Scale, str]:
    """The scale, and the axis's name."""
    curve, name = result.curve, score_label(result)
    low, high = map(float, curve.score_range)
    values = len(curve.few_points) - 1 if curve.few_points is not None else math.inf
    if levels := result.sample.levels:
        return replace(_linear(-0.5, len(levels) - 0.5), words=levels), name
    by_class = _central_scores(curve)
    usual = np.sort(np.concatenate(by_class))
    if values > FEW_VALUES and low >= 0 and high <= 1 and (scale := _logit_scale(curve, usual)):
        return scale, _("{score} (logit scale)").format(score=name)
    if high / 2 - low / 2 > 1e300 or (values > FEW_VALUES and _is_crowded(by_class, low, high)):
        scale, name = _asinh_scale(low, high, usual), _("{score} (tails compressed)").format(score=name)
    elif low >= 0 and high <= 1 and high - low > 0.6 and values > FEW_VALUES:
        scale = _linear(0.0, 1.0)
    elif low == high:
        scale = _linear(low - max(1, abs(low) / 8), high + max(1, abs(low) / 8))
    else:
        scale = replace(_linear(low, high), margin=max(0.02, min(0.15, 0.6 / values)))
    least, most = sorted(end_scores(curve))
    below, above = "−∞" if least == -math.inf else "", "∞" if most == math.inf else ""
    margin = max(scale.margin, 0.025) if below or above else scale.margin
    return replace(scale, below=below, above=above, margin=margin, whole=curve.dtype.kind != "f"), name


def end_scores(curve: Curve) -> tuple[Threshold, Threshold]:
    """The strictest and the most lenient, infinite or not."""
    return curve.step(math.nan, 1).threshold, curve.most_lenient.threshold


def _linear(low: float, high: float) -> Scale:
    """Positions run from 0 to 1, so that scores of any size and closeness can be drawn."""
    span = high - low
    return Scale(forward=lambda scores: (scores - low) / span, inverse=lambda x: low + x * span)


def _central_scores(curve: Curve) -> list[Floats]:
    """Each class's finite scores at evenly spaced ranks, from its 5th to its 95th percentile."""
    shares = np.linspace(0.05, 0.95, 91)
    scores = [side.score_reaching(shares * side.total, "lower").astype(float) for side in curve.classes]
    return [each[np.isfinite(each)] for each in scores]


def _is_crowded(usual: list[Floats], low: float, high: float) -> bool:
    """Both classes together, or one that has a spread to show. Halves, because a whole range may overflow."""
    if not all(map(len, usual)):
        return False
    spreads = [each[-1] / 2 - each[0] / 2 for each in usual]
    together = max(each[-1] for each in usual) / 2 - min(each[0] for each in usual) / 2
    room = CROWDED * (high / 2 - low / 2)
    return 0 < together < room or any(0 < spread < room / 2 for spread in spreads)


def _logit_scale(curve: Curve, usual: Floats) -> Scale | None:
    inner = usual[(usual > 0) & (usual < 1)]
    if len(inner) <= len(usual) / 4 or np.mean(np.abs(inner - 0.5) > 0.49) <= PILED or np.ptp(inner) < 0.5:
        return None
    if not all(map(math.isfinite, end_scores(curve))):
        return None
    smallest, largest = math.inf, -math.inf
    for side in curve.classes:
        zero, one = side.values.dtype.type(0), side.values.dtype.type(1)
        between = side.values[side.values.searchsorted(zero, "right") : side.values.searchsorted(one)]
        if len(between):
            smallest, largest = min(smallest, float(between[0])), max(largest, float(between[-1]))
    scale = two_tailed(
        lambda p: np.log(p / (1 - p)), lambda x: 1 / (1 + np.exp(-x)), max(smallest, 1e-300), 1 - largest
    )
    return replace(scale, margin=0.025)


def _asinh_scale(low: float, high: float, usual: Floats) -> Scale:
    """The inverse hyperbolic sine: linear among the usual scores and logarithmic far from them."""
    half_range, middle = high / 2 - low / 2, float(usual[len(usual) // 2]) if len(usual) else 0.0
    centre = middle if len(usual) and abs(middle) / 4 > usual[-1] / 2 - usual[0] / 2 else 0.0
    distances = np.abs(usual - centre)
    distances = np.sort(distances[distances > 0])
    unit = max(float(distances[len(distances) // 6]) if len(distances) else 1.0, half_range * 1e-300)
    exponents = range(math.ceil(math.log10(unit)), min(308, math.ceil(math.log10(half_range))) + 1)
    base = float(round(centre, -exponents.start))
    steps = [sign * factor * 10.0**power for factor in (1, 3) for power in exponents for sign in (1, -1)]

    def forward(scores: Floats) -> Floats:
        return np.arcsinh((scores - centre) / unit)

    start, stop = forward(np.array([low, high])).tolist()
    preferred_ticks = [base, *(base + step for step in steps if low <= base + step <= high)]
    return Scale(
        start, stop, forward, lambda x: centre + unit * np.sinh(x), preferred_ticks=preferred_ticks, margin=0.02
    )
