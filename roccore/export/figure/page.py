"""Lays described figures out on a page of an exact size. Lengths are in points, so every format looks the same."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from roccore.errors import InputError
from roccore.export.figure.drawing import draw_layers
from roccore.export.figure.legend import Legend, briefly
from roccore.export.figure.text_metrics import LEADING, Font
from roccore.i18n import _, using_language
from roccore.present.plot.figure import TEXT_SIZE, Area, Axis, Bars, Dots, Figure, Layer, Line, Text, Tick
from roccore.present.plot.palette import Palette

# In font sizes.
_MARGIN = 0.5
_TICK = 0.35
_TICK_GAP = 0.3
_LABEL_GAP = 0.45
_APART = 1.2
_MIN_PLOT = 4
_MAX_MATRIX_WIDTH = 27

_TITLE = 1.15
_LETTER = 1.35
_SMALLER = 0.88  # a legend's text, where that keeps it in the plot
_CORNERS = ("lower right", "upper right", "lower left", "upper left")

Size = tuple[float, float]


@dataclass(frozen=True)
class _Box:
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def inset(self, left: float, bottom: float, right: float, top: float) -> "_Box":
        return _Box(self.left + left, self.bottom + bottom, self.right - right, self.top - top)

    def centred(self, width: float, height: float) -> "_Box":
        across, down = (self.width - width) / 2, (self.height - height) / 2
        return self.inset(across, down, across, down)


@dataclass(frozen=True)
class Part:
    """What one panel holds. A figure without panels is one part, with no letter."""

    figure: Figure
    matrix: Figure | None = None  # beside it
    letter: str = ""


class Page:
    """`sizes` and `draw` each use it up."""

    def __init__(self, width: float, height: float, font: Font, palette: Palette) -> None:
        self.canvas = Canvas(figsize=(width / 72, height / 72), facecolor=palette.paper)
        self._whole = _Box(0, 0, width, height)
        self._font, self._palette, self._em = font, palette, font.size
        self._overlay: list[Layer] = []
        self._legends: list[tuple[Legend, float, float]] = []
        self._band = self._whole  # a plot keeps between its top and bottom

    def sizes(self, parts: Sequence[Part], columns: int, title: str) -> list[tuple[Size, Size]]:
        """The room that `draw` would give each plot, and the matrix beside it."""
        boxes = self._arrange_all(parts, columns, title)
        return [((plot.width, plot.height), (side.width, side.height)) for plot, side in boxes]

    def draw(self, parts: Sequence[Part], columns: int, title: str) -> None:
        for part, (plot, side) in zip(parts, self._arrange_all(parts, columns, title), strict=True):
            figure = part.figure
            if figure.message:
                words = self._font.wrapped(figure.message, plot.width, 20)
                self._overlay.append(Text(*_middle(plot), words, self._palette.muted))
            elif figure.framed:
                axes = self._axes(plot, figure.x, figure.y)
                self._style_axes(axes, figure, plot)
                draw_layers(axes, figure.layers, self._font)
            else:
                self._unframed(figure, plot)
            if part.matrix:
                self._unframed(part.matrix, side)
        for legend, left, height in self._legends:
            legend.draw(left, height, self._palette.ink)
        top = self._axes(self._whole, Axis("", 0, self._whole.width), Axis("", 0, self._whole.height))
        top.set_axis_off()
        draw_layers(top, self._overlay, self._font)

    def _arrange_all(self, parts: Sequence[Part], columns: int, title: str) -> list[tuple[_Box, _Box]]:
        """The plots of a row share their top and bottom edges."""
        room = self._title(title, self._whole.inset(*[_MARGIN * self._em] * 4))
        rows, gap = -(-len(parts) // columns), _APART * self._em
        boxes: list[tuple[_Box, _Box]] = []
        width, height = (room.width + gap) / columns, (room.height + gap) / rows
        for row in range(rows):
            members, top = parts[row * columns : (row + 1) * columns], room.top - row * height
            lefts = [room.left + column * width for column in range(len(members))]
            cells = [_Box(left, top - height + gap, left + width - gap, top) for left in lefts]
            cells = [self._lettered(part, cell) for part, cell in zip(members, cells, strict=True)]
            self._band = self._whole
            for _round in range(2 if len(members) > 1 else 0):  # a smaller plot may send its legend outside
                overlay, legends = list(self._overlay), list(self._legends)
                for part, cell in zip(members, cells, strict=True):
                    plot = self._arrange(part, cell)[0]
                    if part.figure.framed and not part.figure.message:
                        self._band = replace(plot, top=min(plot.top, self._band.top))
                self._overlay, self._legends = overlay, legends
            boxes += map(self._arrange, members, cells)
        return boxes

    def _arrange(self, part: Part, room: _Box) -> tuple[_Box, _Box]:
        """Also places the legend."""
        figure, side = part.figure, room
        if part.matrix:
            room, side = self._split(room, figure)
        plot = room
        if figure.framed and not figure.message:
            plot = self._plot_in(room, figure, at_top=bool(part.letter))
            self._check_size(plot)
            if figure.legend and not self._legend_inside(figure, plot, room.width - plot.width):
                plot = self._legend_outside(figure, room, at_top=bool(part.letter))
        self._check_size(plot)
        return plot, side.centred(min(side.width, _MAX_MATRIX_WIDTH * self._em), side.height)

    def _check_size(self, plot: _Box) -> None:
        if min(plot.width, plot.height) < _MIN_PLOT * self._em:
            with using_language(""):
                raise InputError(_("The figure is too small for its text. Make it larger or choose a smaller font."))

    def _lettered(self, part: Part, cell: _Box) -> _Box:
        """A panel's letter, followed by its title."""
        if not part.letter:
            return cell
        ink, indent, middle = self._palette.ink, 1.6 * self._em, cell.top - 0.6 * self._em
        self._overlay.append(Text(cell.left, middle, part.letter, ink, "left", size=_LETTER * TEXT_SIZE, bold=True))
        if title := self._font.wrapped(part.figure.title, cell.width - indent, 1):
            self._overlay.append(Text(cell.left + indent, middle, title, ink, "left"))
        return cell.inset(0, 0, 0, 1.3 * self._em)

    def _title(self, title: str, room: _Box) -> _Box:
        if not title:
            return room
        font = self._font.scaled(_TITLE, bold=True)
        words = font.wrapped(title, room.width, 4)
        x = _middle(room)[0]
        self._overlay.append(
            Text(x, room.top, words, self._palette.ink, level="top", size=_TITLE * TEXT_SIZE, bold=True)
        )
        return room.inset(0, 0, 0, font.height(words) + _LABEL_GAP * self._em)

    def _split(self, room: _Box, figure: Figure) -> tuple[_Box, _Box]:
        """The matrix goes to the right of the plot, or under it on a page that is not wide."""
        gap = _APART * self._em
        if room.width < 1.2 * room.height:
            share = 0.36 * room.height
            return room.inset(0, share + gap / 2, 0, 0), replace(room, top=room.bottom + share)
        share = 0.38 * room.width
        if figure.square:
            share = min(max(share, room.width - room.height - 2 * gap), 0.46 * room.width)
        return room.inset(0, 0, share + gap, 0), replace(room, left=room.right - share)

    def _unframed(self, figure: Figure, room: _Box) -> None:
        """Its coordinates are units of size, so it keeps its shape and its text shrinks with it."""
        width, height = figure.x.high - figure.x.low, figure.y.high - figure.y.low
        unit = min(room.width / width, room.height / height)
        axes = self._axes(room.centred(width * unit, height * unit), figure.x, figure.y)
        axes.set_axis_off()
        draw_layers(axes, figure.layers, self._font.scaled(unit / self._font.unit))

    def _axis_room(self, figure: Figure, plot: _Box) -> Size:
        """What the ticks and the axes' names take, left of the plot and under it."""
        em, font = self._em, self._font
        wide = max((font.width(tick.text) for tick in figure.y.ticks), default=0.0)
        high = max((font.height(tick.text) for tick in figure.x.ticks), default=0.0)
        names = font.wrapped(figure.y.label, plot.height, 3), font.wrapped(figure.x.label, plot.width, 3)
        left, bottom = (font.height(name) + _LABEL_GAP * em if name else 0.0 for name in names)
        return left + wide + (_TICK + _TICK_GAP) * em, bottom + high + (_TICK + _TICK_GAP) * em

    def _plot_in(self, room: _Box, figure: Figure, *, at_top: bool) -> _Box:
        """What is left when the axes have their room. In a panel, a square plot keeps close to its letter."""
        em, x, plot = self._em, figure.x, room
        for _round in range(3):  # the names' lines depend on the plot's size, and that on the lines
            past = (
                self._font.width(tick.text) / 2 - 0.7 * plot.width * (x.high - tick.position) / (x.high - x.low)
                for tick in x.ticks[-1:]
            )
            plot = room.inset(*self._axis_room(figure, plot), max([*past, 0.3 * em]), 0.4 * em)
            plot = replace(plot, bottom=max(plot.bottom, self._band.bottom), top=min(plot.top, self._band.top))
            if figure.square:
                side = min(plot.width, plot.height)
                at_corner = _Box(plot.left, plot.top - side, plot.left + side, plot.top)
                plot = at_corner if at_top else plot.centred(side, side)
        return plot

    def _legend_inside(self, figure: Figure, plot: _Box, spare: float) -> bool:
        """In the chosen corner, or else the first where it hides no data.

        It is made brief and smaller before it hides a guide, and leaves the plot before a name is broken.
        """
        if figure.legend_place not in _CORNERS:
            return False
        pad, fixed = 0.4 * self._em, figure.legend_fixed
        edge = pad + 0.015 * plot.width  # clear of a curve that runs along the frame
        hiding: list[tuple[Legend, _Box]] = []
        clear: list[tuple[Legend, _Box]] = []
        full, brief = figure.legend, briefly(figure.legend)
        for entries, scale, share in (
            (full, 1, 0.92),
            (brief, 1, 0.92),
            (brief, _SMALLER, 0.92),
            (full, _SMALLER, 0.7),
        ):
            legend = Legend(self.canvas, entries, self._font.scaled(scale), share * plot.width - 2 * pad)
            is_poor = legend.cramped or legend.broken or (legend.wrapped and spare > legend.width + 4 * self._em)
            if (legend.wrapped and share > 0.9) or (is_poor and not fixed):
                continue
            width, height = legend.width + 2 * pad, legend.height + pad
            corners = (figure.legend_place, *_CORNERS) if height < 0.5 * plot.height else ()
            for corner in (figure.legend_place,) if fixed else corners:
                left = plot.left + edge if "left" in corner else plot.right - edge - width
                bottom = plot.bottom + edge if "lower" in corner else plot.top - edge - height
                box = _Box(left, bottom, left + width, bottom + height)
                if not is_poor and not _hides_data(box, plot, figure):
                    if not _hides_data(box, plot, figure, or_guides=True) and not (legend.wrapped and clear):
                        return self._put_inside(legend, box, pad)
                    clear.append((legend, box))
                hiding.append((legend, box))
        return bool(clear or fixed) and self._put_inside(*(clear or hiding)[0], pad)

    def _put_inside(self, legend: Legend, box: _Box, pad: float) -> bool:
        x, y = np.repeat([box.left, box.right], 2), np.array([box.bottom, box.top, box.top, box.bottom])
        self._overlay.append(Area(x, y, self._palette.paper, 0.92))
        self._legends.append((legend, box.left + pad, box.top - pad / 2))
        return True

    def _legend_for(self, figure: Figure, width: float, *, columns: bool = False) -> Legend:
        legend = Legend(self.canvas, figure.legend, self._font, width, columns=columns)
        brief = Legend(self.canvas, briefly(figure.legend), self._font, width) if legend.wrapped else legend
        return legend if brief.wrapped else brief

    def _legend_outside(self, figure: Figure, room: _Box, *, at_top: bool) -> _Box:
        """To the right or below: as chosen, or whichever keeps the names whole and leaves the larger plot."""
        gap = 0.7 * self._em
        spare = room.width - room.height - gap if figure.square else 0.0
        beside = self._legend_for(figure, max(spare, 0.38 * room.width))
        if figure.legend_fixed and (beside.broken or beside.cramped):
            beside = self._legend_for(figure, max(spare, 0.55 * room.width))
        below = self._legend_for(figure, room.width, columns=True)
        narrow = self._plot_in(room.inset(0, 0, beside.width + gap, 0), figure, at_top=at_top)
        low = self._plot_in(room.inset(0, below.height + gap, 0, 0), figure, at_top=at_top)
        is_poor = beside.cramped or (beside.broken and not below.broken)
        fits = beside.height <= room.height and not (is_poor and low.height > room.height / 2)
        is_better = fits and narrow.width * narrow.height > low.width * max(0.0, low.height)
        if figure.legend_place == "beside" if figure.legend_fixed else is_better:
            self._legends.append((beside, narrow.right + 1.5 * gap, max(narrow.top, room.bottom + beside.height)))
            return narrow
        left = min(max(room.left, _middle(low)[0] - below.width / 2), room.right - below.width)
        self._legends.append((below, left, low.bottom - self._axis_room(figure, low)[1] - gap))
        return low

    def _axes(self, box: _Box, x: Axis, y: Axis) -> Axes:
        width, height = self._whole.width, self._whole.height
        place = (box.left / width, box.bottom / height, box.width / width, box.height / height)
        return self.canvas.add_axes(place, xlim=(x.low, x.high), ylim=(y.low, y.high), facecolor="none")

    def _style_axes(self, axes: Axes, figure: Figure, plot: _Box) -> None:
        em, font, palette = self._em, self._font, self._palette
        hairline = max(0.5, 0.8 * font.unit)
        for spine in axes.spines.values():
            spine.set(color=palette.muted, linewidth=hairline)
        axes.set_axisbelow(True)
        axes.tick_params(
            length=_TICK * em, width=hairline, pad=_TICK_GAP * em, color=palette.muted, labelcolor=palette.ink
        )
        for drawn, axis, length, extent in (
            (axes.xaxis, figure.x, plot.width, lambda text: font.width(text) + 0.5 * em),
            (axes.yaxis, figure.y, plot.height, font.height),
        ):
            ticks = _thinned_ticks(axis, length, extent)
            drawn.set_ticks([t.position for t in ticks], [t.text for t in ticks], fontproperties=font.properties)
            name = font.wrapped(axis.label, length, 3)
            drawn.set_label_text(name, color=palette.ink, fontproperties=font.properties, linespacing=LEADING)
            drawn.labelpad = _LABEL_GAP * em
            if axis.grid:
                drawn.grid(color=palette.grid, linewidth=hairline)


def _middle(box: _Box) -> tuple[float, float]:
    return (box.left + box.right) / 2, (box.bottom + box.top) / 2


def _thinned_ticks(axis: Axis, length: float, extent: Callable[[str], float]) -> Sequence[Tick]:
    """The ticks, with words on as many as can have them without touching."""
    ticks = [tick for tick in axis.ticks if min(axis.low, axis.high) <= tick.position <= max(axis.low, axis.high)]
    named = [tick for tick in ticks if tick.text]
    scale = length / abs(axis.high - axis.low)
    for stride in range(1, len(named) + 1):
        kept = named[::stride]
        if all(
            abs(b.position - a.position) * scale >= (extent(a.text) + extent(b.text)) / 2 for a, b in pairwise(kept)
        ):
            return [tick if tick in kept else Tick(tick.position, "") for tick in ticks]
    return ticks


def _hides_data(box: _Box, plot: _Box, figure: Figure, *, or_guides: bool = False) -> bool:
    """Curves, bars, marks and their names. `or_guides` adds the chance line, other guides and the edges of bands."""
    x = np.interp([box.left, box.right], [plot.left, plot.right], [figure.x.low, figure.x.high])
    y = np.interp([box.bottom, box.top], [plot.bottom, plot.top], [figure.y.low, figure.y.high])
    covered = Bbox(np.column_stack((np.sort(x), np.sort(y))))
    listed = {entry.stroke for entry in figure.legend}
    for layer in figure.layers:
        is_curve = isinstance(layer, Line) and (layer.name or layer.stroke in listed)
        if isinstance(layer, Line | Area) and (or_guides or is_curve) and len(layer.x) > 1:
            hidden = Path(np.column_stack((layer.x, layer.y))).intersects_bbox(covered, filled=False)
        elif isinstance(layer, Dots | Text):
            hidden = covered.count_contains(np.column_stack((layer.x, layer.y))) > 0
        elif isinstance(layer, Bars):
            across = (layer.right > covered.x0) & (layer.left < covered.x1)
            low, high = np.minimum(layer.bottom, layer.top), np.maximum(layer.bottom, layer.top)
            hidden = bool((across & (high > covered.y0) & (low < covered.y1)).any())
        else:
            hidden = False
        if hidden:
            return True
    return False
