"""A figure, described once for the screen and for files.

Positions are plot coordinates: finite, and already on the axis's scale, so a renderer draws everything on linear
axes. Sizes are in units of which ordinary text is `TEXT_SIZE` high; a renderer scales them with its font. Colours are
"#rrggbb". Text is plain, never markup, and may hold line breaks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

TEXT_SIZE = 13.0

Floats = NDArray[np.float64]
Dash = str  # a key of DASHES
Shape = Literal["circle", "diamond"]
Align = Literal["left", "center", "right"]
Level = Literal["top", "center", "bottom"]
LegendPlace = Literal["lower right", "upper right", "lower left", "upper left", "beside", "below"]

# Lengths of stroke and gap, in line widths, for lines with flat ends.
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (4, 2),
    "dotted": (1, 1.5),
    "dash-dot": (5, 1.5, 1, 1.5),
    "long-dash": (9, 2.5),
    "dash-dot-dot": (5, 1.5, 1, 1.5, 1, 1.5),
    "sparse-dots": (1, 4),
    "sparse-dashes": (4, 5),
    "dot-pairs": (1, 1.2, 1, 5),
    "long-short": (9, 2, 3, 2),
}


class Box(NamedTuple):
    """In units from the plot's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float

    def overlap(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        return width * max(0.0, min(self.top, other.top) - max(self.bottom, other.bottom)) if width > 0 else 0.0


@dataclass(frozen=True)
class Tick:
    position: float
    text: str


@dataclass(frozen=True)
class Axis:
    label: str = ""
    low: float = 0.0
    high: float = 1.0
    ticks: Sequence[Tick] = ()
    grid: bool = True  # a line across the plot at each tick


@dataclass(frozen=True)
class Stroke:
    colour: str
    width: float = 1.5
    dash: Dash = "solid"


@dataclass(frozen=True, eq=False)
class Line:
    """Straight pieces through the points. `cell`, here and below, names the matrix cell that a layer stands for."""

    x: Floats
    y: Floats
    stroke: Stroke
    cell: str = ""
    name: str = ""  # of the curve, for a tooltip; reference lines and guides have none


@dataclass(frozen=True, eq=False)
class Area:
    """A filled polygon without an outline."""

    x: Floats
    y: Floats
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Bars:
    """Filled rectangles without outlines."""

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats
    colour: str
    cell: str = ""
    rounding: float = 0.0  # the corners' radius


@dataclass(frozen=True, eq=False)
class Dots:
    """Marks of a fixed size. One whose centre is inside the plot is drawn whole, even over the frame."""

    x: Floats
    y: Floats
    fill: str
    outline: Stroke | None = None
    size: float = 7.0  # across
    shape: Shape = "circle"
    under: bool = False  # in a file too, later lines and labels cover them


@dataclass(frozen=True)
class Text:
    """`align` and `level` say which side of the text is at (x, y)."""

    x: float
    y: float
    text: str
    colour: str
    align: Align = "center"
    level: Level = "center"
    size: float = TEXT_SIZE
    bold: bool = False
    backing: str = ""  # the colour of a nearly opaque patch behind it, for text that may lie over lines
    cell: str = ""


Layer = Line | Area | Bars | Dots | Text


@dataclass(frozen=True)
class Entry:
    """A row of the legend. Its sample is a line, or else a patch of `fill`. `detail` follows the name, uncut."""

    name: str
    stroke: Stroke | None = None
    fill: str = ""
    opacity: float = 1.0
    detail: str = ""
    brief: tuple[str, str] | None = None  # where room is short: a heading for all the details, and this one without it


@dataclass(frozen=True, eq=False)
class Figure:
    """Layers are drawn in order, over the grid, and cut off at the axes' ranges.

    Paper, frame, grid and the axes' text take the palette's `paper`, `border`, `grid`, `muted` (ticks) and `ink`.
    """

    x: Axis = Axis()
    y: Axis = Axis()
    layers: Sequence[Layer] = ()
    legend: Sequence[Entry] = ()
    legend_place: LegendPlace = "lower right"
    legend_box: Box | None = None  # on screen, unless it is beside the plot
    legend_fixed: bool = False  # the user chose its place; otherwise a file may find a better one
    title: str = ""
    square: bool = False  # the plot is as wide as it is high
    framed: bool = True  # without a frame there are no ticks, axis names or grid either
    message: str = ""  # shown in place of everything but the title
