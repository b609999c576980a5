"""Long thresholds rounded for people to read, without changing a count."""

import math
from collections.abc import Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP, Context, Decimal

import numpy as np

from roccore.stats.core.curve import Curve, Threshold

FEWEST_DIGITS = 4


def is_long(threshold: Threshold) -> bool:
    return _digits(threshold) > FEWEST_DIGITS


def roundings(threshold: Threshold) -> Iterator[Threshold]:
    """Ever longer roundings, the nearer of each length first, and last the threshold itself."""
    for digits in range(FEWEST_DIGITS, _digits(threshold)):
        yield from _either_side(threshold, digits)
    yield threshold


def rounded(thresholds: Sequence[Threshold], curves: Sequence[Curve]) -> list[Threshold]:
    """Each threshold's first rounding that calls the same rows of every curve. A try costs two binary searches."""
    found = list(thresholds)
    pending = {index: roundings(each) for index, each in enumerate(thresholds) if is_long(each)}
    while pending:
        indices = list(pending)
        tries = [(thresholds[index], next(pending[index])) for index in indices]
        same = np.ones(len(tries), bool)
        for curve in curves:
            for called in curve.rows_called(tries):
                same &= called[:, 0] == called[:, 1]
        for place in np.flatnonzero(same).tolist():
            found[indices[place]] = tries[place][1]
            del pending[indices[place]]
    return found


def _digits(threshold: Threshold) -> int:
    """Significant digits. An infinite or absent threshold has none."""
    if isinstance(threshold, float) and not math.isfinite(threshold):
        return 0
    return len(repr(threshold).partition("e")[0].replace(".", "").strip("-0"))


def _either_side(threshold: Threshold, digits: int) -> Iterator[Threshold]:
    exact = Decimal(repr(threshold))
    for each in dict.fromkeys(Context(digits, way).plus(exact) for way in (ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP)):
        if isinstance(threshold, int):
            yield int(each)
        elif math.isfinite(number := float(each)):
            yield number
