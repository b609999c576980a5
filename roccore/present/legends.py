"""Where a legend goes."""

from collections.abc import Sequence

import numpy as np

from roccore.present.figure import Entry, Layer, LegendPlace, Line
from roccore.present.lettering import LABEL_SIZE, Box, text_width
from roccore.present.viewport import Viewport

INSIDE_ROWS = 6  # a longer legend stands beside the plot
ROW_HEIGHT = 19.0
SAMPLE_WIDTH = 34.0  # with the gap after it
WIDEST = 0.7  # of the plot; longer names are shortened


def emptiest_corner(
    legend: Sequence[Entry], layers: Sequence[Layer], corners: Sequence[LegendPlace], viewport: Viewport
) -> tuple[LegendPlace, Box]:
    """The first of the corners where the legend hides least of the curves, and the room that it takes."""
    names = max(text_width(entry.name, LABEL_SIZE) for entry in legend)
    details = max(text_width(entry.detail, LABEL_SIZE) for entry in legend)
    width = min(SAMPLE_WIDTH + names + details + 24, WIDEST * viewport.width + 8)
    height = ROW_HEIGHT * len(legend) + 14
    points = np.concatenate([np.empty(0), *(_along(each, viewport) for each in layers if isinstance(each, Line))])

    def box(corner: LegendPlace) -> Box:
        left = 0 if "left" in corner else viewport.width - width
        bottom = 0 if "lower" in corner else viewport.height - height
        return Box(left, bottom, left + width, bottom + height)

    def hidden(corner: LegendPlace) -> int:
        left, bottom, right, top = box(corner)
        return int(np.sum((left < points.real) & (points.real < right) & (bottom < points.imag) & (points.imag < top)))

    best = min(corners, key=hidden)
    return best, box(best)


def _along(line: Line, viewport: Viewport) -> np.ndarray:
    """Evenly spaced points of a named line, as complex numbers in units."""
    if not line.name or len(line.x) < 2:
        return np.empty(0)
    points = viewport.across(line.x).clip(-9, viewport.width + 9) + 1j * viewport.up(line.y).clip(
        -9, viewport.height + 9
    )
    travelled = np.append(0, np.abs(np.diff(points)).cumsum())
    return np.interp(np.arange(0, travelled[-1], 6), travelled, points)
