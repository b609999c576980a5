"""Finding room for text in a plot. Widths are generous estimates, so they hold for every renderer's font."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from roccore.present.figure import TEXT_SIZE, Text
from roccore.present.viewport import Viewport

LABEL_SIZE = 12.0
Spot = tuple[float, float, int, int]  # a place in units, and the side of it to write on: -1, 0 or 1 each way


class Box(NamedTuple):
    """In units from the plot's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float

    def overlap(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        return width * max(0.0, min(self.top, other.top) - max(self.bottom, other.bottom)) if width > 0 else 0.0


def around(across: float, up: float, radius: float) -> Box:
    return Box(across - radius, up - radius, across + radius, up + radius)


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    def ems(letter: str) -> float:
        if letter in " .,:;'()|ijlrtf":
            return 0.38
        return 1.0 if letter in "MWmw%@∞" or unicodedata.east_asian_width(letter) in "WF" else 0.65

    return size * sum(map(ems, text))


def shortened(text: str, width: float, size: float = TEXT_SIZE) -> str:
    """One line that gives way in the middle, where names differ least."""
    text = " ".join(text.split())
    if text_width(text, size) <= width:
        return text
    keep = min(len(text) // 2, int(width / size * 1.4))
    while keep > 1 and text_width(text[:keep] + "…" + text[-keep:], size) > width:
        keep -= 1
    return text[: max(1, keep)] + "…" + text[-max(1, keep) :]


class Lettering:
    """Places labels one after another, inside the plot and clear of all that has been placed."""

    def __init__(self, viewport: Viewport, paper: str, taken: Iterable[Box] = ()) -> None:
        self.taken = list(taken)
        self._viewport = viewport
        self._paper = paper

    def label(self, text: str, colour: str, spots: Sequence[Spot], cell: str = "") -> Text:
        """At the first free spot, or else at the nearest free place above or below the first."""
        width, height = text_width(text, LABEL_SIZE) + 6, LABEL_SIZE + 5
        across, up, side, level = spots[0]
        further = ((across, up + way * step * height, side, level) for step in range(1, 9) for way in (-1, 1))
        least = math.inf
        for spot in (*spots, *further):
            box = self._box(spot, width, height)
            covered = sum(box.overlap(other) for other in self.taken)
            if covered < least:
                least, best = covered, box
            if not covered:
                break
        self.taken.append(best)
        x, y = self._viewport.at((best.left + best.right) / 2, (best.bottom + best.top) / 2)
        return Text(x, y, text, colour, size=LABEL_SIZE, backing=self._paper, cell=cell)

    def _box(self, spot: Spot, width: float, height: float) -> Box:
        across, up, side, level = spot
        left = across + side * (width / 2 + 4) - width / 2
        bottom = up + level * (height / 2 + 4) - height / 2
        left = max(1.0, min(self._viewport.width - width - 1, left))
        bottom = max(1.0, min(self._viewport.height - height - 1, bottom))
        return Box(left, bottom, left + width, bottom + height)
