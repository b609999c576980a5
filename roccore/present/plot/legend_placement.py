"""Where a legend goes."""

from collections.abc import Sequence

from roccore.present.plot.figure import Entry, LegendPlace
from roccore.present.plot.label_placement import LABEL_SIZE, Box, Ink, text_width
from roccore.present.plot.viewport import Viewport

INSIDE_ROWS = 6  # a longer legend stands beside the plot
ROW_HEIGHT = 19.0
SAMPLE_WIDTH = 34.0  # with the gap after it
WIDEST = 0.7  # of the plot; longer names are shortened


def emptiest_place(
    legend: Sequence[Entry], ink: Ink, corners: Sequence[LegendPlace], viewport: Viewport
) -> tuple[LegendPlace, float, Box]:
    """Where the legend hides least of the curves: a corner, how far in from its side, and the room taken."""
    texts = max(text_width(entry.name + entry.detail, LABEL_SIZE) + 10 * bool(entry.detail) for entry in legend)
    width = min(SAMPLE_WIDTH + texts + 18, WIDEST * viewport.width + 8)
    height = ROW_HEIGHT * len(legend) + 16

    def box(corner: LegendPlace, inset: float) -> Box:
        left = inset if "left" in corner else viewport.width - width - inset
        bottom = 0 if "lower" in corner else viewport.height - height
        return Box(left, bottom, left + width, bottom + height)

    insets = [(viewport.width - width) * step / 12 for step in range(7)]
    places = [(corner, inset, box(corner, inset)) for inset in insets for corner in corners]
    return min(places, key=lambda place: ink.under(place[2]) + 4 * bool(place[1]))
