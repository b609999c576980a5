"""The legend's size and place. The window paints it there; files take only the corner, and use Matplotlib's legend."""

from collections.abc import Callable, Sequence
from functools import partial

from roccore.present.plot.figure import Box, Entry, LegendPlace
from roccore.present.plot.label_placement import LABEL_SIZE, CurveMask, text_width
from roccore.present.plot.viewport import Viewport

ROW_HEIGHT = 19.0
SAMPLE_WIDTH = 34.0  # with the gap after it
PADDING = 5.0
DETAIL_GAP = 10.0
_MARGIN = 8.0  # from the plot's frame
MAX_WIDTH = 0.7  # of the plot; longer names are elided
_estimated_width = partial(text_width, size=LABEL_SIZE)


def legend_width(entries: Sequence[Entry], measure: Callable[[str], float] = _estimated_width) -> float:
    """The width at which no name is elided."""
    texts = (measure(entry.name + entry.detail) + DETAIL_GAP * bool(entry.detail) for entry in entries)
    return SAMPLE_WIDTH + max(texts, default=0) + 2 * PADDING + 4


def place_legend(
    entries: Sequence[Entry], curves: CurveMask, corners: Sequence[LegendPlace], viewport: Viewport
) -> tuple[LegendPlace, Box]:
    """The corner, and a box in or near it, where the legend hides least of the curves."""
    width = min(legend_width(entries), MAX_WIDTH * viewport.width)
    height = ROW_HEIGHT * len(entries) + 2 * PADDING
    places = []
    for step in range(7):
        inset = _MARGIN + (viewport.width - width) * step / 12
        for corner in corners:
            left = inset if "left" in corner else viewport.width - width - inset
            bottom = _MARGIN if "lower" in corner else viewport.height - height - _MARGIN
            box = Box(left, bottom, left + width, bottom + height)
            places.append((curves.under(box) + 4 * bool(step), corner, box))
    return min(places, key=lambda place: place[0])[1:]
