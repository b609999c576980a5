"""What a box plot shows of one class. Its cost does not grow with the rows."""

from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

from roccore.stats.core.sorted_class import SortedClass

_QUARTERS = np.array([0.25, 0.5, 0.75])


def box_plot(side: SortedClass) -> list[float]:
    """The lower whisker, the three quartiles and the upper whisker.

    Quartiles invert the weighted distribution function, and average where it is flat (Hyndman and Fan's type 2).
    Whiskers reach the farthest scores within 1.5 times the box's height of it (Tukey).
    """
    from_below = side.score_reaching(_QUARTERS * side.total, "lower").astype(float)
    from_above = side.score_reaching((1 - _QUARTERS) * side.total, "higher").astype(float)
    with np.errstate(invalid="ignore"):  # scores may be infinite
        first, median, third = np.where(from_below == -from_above, 0, from_below / 2 + from_above / 2).tolist()
    reach = 1.5 * (third - first) if third > first else 0.0
    low = side.values[min(len(side) - 1, bisect_left(side.values, first - reach, key=float))]
    high = side.values[max(0, bisect_right(side.values, third + reach, key=float) - 1)]
    return [min(first, float(low)), first, median, third, max(third, float(high))]


def spread_scores(side: SortedClass, most: int) -> NDArray[np.float64]:
    """Every observed row's score, ascending; of more than `most`, those at evenly spaced ranks, with both ends."""
    if side.observed <= most:
        repeats = 1 if side.frequencies is None else side.frequencies.astype(np.int64)
        return side.values.repeat(repeats).astype(float)
    return np.asarray(side.score_reaching(np.linspace(0, side.total, most), "lower"), float)
