"""Finding room for text in a plot. Widths are generous estimates, so they hold for every renderer's font."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from roccore.present.plot.figure import TEXT_SIZE, Box, Layer, Line, Stroke, Text
from roccore.present.plot.viewport import Viewport

_FAR = 12  # units from its point at which a label gets a leader line
LABEL_SIZE = 12.0
Spot = tuple[float, float, int, int]  # a place in units, and the side of it to write on: -1, 0 or 1 each way


def around(across: float, up: float, radius: float) -> Box:
    return Box(across - radius, up - radius, across + radius, up + radius)


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    def ems(letter: str) -> float:
        if letter in " .,:;'()|ijlrtf⁻⁰¹²³⁴⁵⁶⁷⁸⁹":
            return 0.38
        return 1.0 if letter in "MWmw%@∞" or unicodedata.east_asian_width(letter) in "WF" else 0.65

    return size * sum(map(ems, text))


def shortened(text: str, width: float, size: float = TEXT_SIZE) -> str:
    """One line, elided in the middle, where names differ least."""
    text = " ".join(text.split())
    if text_width(text, size) <= width:
        return text
    keep = min(len(text) // 2, int(width / size * 1.4))
    while keep > 1 and text_width(text[:keep] + "…" + text[-keep:], size) > width:
        keep -= 1
    return text[: max(1, keep)] + "…" + text[-max(1, keep) :]


class CurveMask:
    """Where the curves run, on a coarse grid."""

    _CELL = 4

    def __init__(self, layers: Iterable[Layer], viewport: Viewport) -> None:
        width, height = viewport.width / self._CELL, viewport.height / self._CELL
        self._grid = np.zeros((int(width) + 1, int(height) + 1), bool)
        for line in layers:
            if isinstance(line, Line) and line.name and len(line.x) > 1:
                across, up = viewport.across(line.x) / self._CELL, viewport.up(line.y) / self._CELL
                corners = across.clip(-1, width + 1) + 1j * up.clip(-1, height + 1)
                travelled = np.append(0, np.abs(np.diff(corners)).cumsum())
                points = np.interp(np.arange(0, travelled[-1]), travelled, corners)
                points = points[
                    (points.real >= 0) & (points.real < width) & (points.imag >= 0) & (points.imag < height)
                ]
                self._grid[points.real.astype(int), points.imag.astype(int)] = True

    def under(self, box: Box) -> int:
        left, bottom, right, top = (max(0, round(edge / self._CELL)) for edge in box)
        return int(np.count_nonzero(self._grid[left:right, bottom:top]))


class LabelPlacer:
    """Places labels one after another, inside the plot and clear of all that has been placed."""

    def __init__(
        self, viewport: Viewport, paper: str, taken: Iterable[Box] = (), mask: CurveMask | None = None
    ) -> None:
        self._mask = mask
        self.taken = list(taken)
        self._viewport = viewport
        self._paper = paper

    def place(
        self,
        text: str,
        colour: str,
        spots: Sequence[Spot],
        cell: str = "",
        fallback_colours: tuple[str, str] | None = None,
    ) -> Text:
        """At the free spot that hides least of the curves, or else at the nearest free place above or below.

        A displaced label takes `fallback_colours` (text, backing), as its place no longer says what it belongs to.
        """
        width, height = text_width(text, LABEL_SIZE) + 6, LABEL_SIZE + 5
        across, up, side, level = spots[0]
        further = ((across, up + way * step * height, side, level) for step in range(1, 9) for way in (-1, 1))
        least = (math.inf, 0)
        for index, spot in enumerate(chain(spots, further)):
            if least == (0, 0) or (index >= len(spots) and not least[0]):
                break
            box = self._box(spot, width, height)
            covered = sum(box.overlap(other) for other in self.taken), self._mask.under(box) if self._mask else 0
            if covered < least:
                least, best, displaced = covered, box, index >= len(spots)
        self.taken.append(best)
        x, y = self._viewport.at((best.left + best.right) / 2, (best.bottom + best.top) / 2)
        colour, backing = fallback_colours if fallback_colours and displaced else (colour, self._paper)
        return Text(x, y, text, colour, size=LABEL_SIZE, backing=backing, cell=cell)

    def leader(self, x: float, y: float, colour: str) -> list[Line]:
        """A line from this point to the label that was placed last, if that stands far from it."""
        box, across, up = self.taken[-1], self._viewport.across(x), self._viewport.up(y)
        near = np.clip(across, box.left + 5, box.right - 5), np.clip(up, box.bottom, box.top)
        if math.dist(near, (across, up)) <= _FAR:
            return []
        tip_x, tip_y = self._viewport.at(*near)
        return [Line(np.array([x, tip_x]), np.array([y, tip_y]), Stroke(colour, 0.7))]

    def _box(self, spot: Spot, width: float, height: float) -> Box:
        across, up, side, level = spot
        left = across + side * (width / 2 + 4) - width / 2
        bottom = up + level * (height / 2 + 4) - height / 2
        left = max(1.0, min(self._viewport.width - width - 1, left))
        bottom = max(1.0, min(self._viewport.height - height - 1, bottom))
        return Box(left, bottom, left + width, bottom + height)
