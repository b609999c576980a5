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
from roccore.export.figure.legend import Legend
from roccore.export.figure.text_metrics import LEADING, Font
from roccore.i18n import _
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


class Page:
    def __init__(self, width: float, height: float, font: Font, palette: Palette) -> None:
        self.canvas = Canvas(figsize=(width / 72, height / 72), facecolor=palette.paper)
        self._whole = _Box(0, 0, width, height)
        self._font, self._palette, self._em = font, palette, font.size
        self._overlay: list[Layer] = []

    def sizes(self, figure: Figure, with_matrix: bool) -> tuple[Size, Size]:
        """The room that `draw` would give the plot, and the matrix beside it. This uses up the page."""
        plot, side = self._arrange(figure, with_matrix)
        return (plot.width, plot.height), (side.width, side.height)

    def draw(self, figure: Figure, matrix: Figure | None) -> None:
        plot, side = self._arrange(figure, matrix is not None)
        if figure.message:
            words = self._font.wrapped(figure.message, plot.width, 20)
            self._overlay.append(Text(*_middle(plot), words, self._palette.muted))
        elif figure.framed:
            axes = self._axes(plot, figure.x, figure.y)
            self._style_axes(axes, figure, plot)
            draw_layers(axes, figure.layers, self._font)
        else:
            self._unframed(figure, plot)
        if matrix:
            self._unframed(matrix, side)
        top = self._axes(self._whole, Axis("", 0, self._whole.width), Axis("", 0, self._whole.height))
        top.set_axis_off()
        draw_layers(top, self._overlay, self._font)

    def _arrange(self, figure: Figure, with_matrix: bool) -> tuple[_Box, _Box]:
        """Places the title and the legend, so it runs once on a page."""
        side = room = self._title(figure.title, self._whole.inset(*[_MARGIN * self._em] * 4))
        if with_matrix:
            room, side = self._split(room, figure)
        plot = room
        if figure.framed and not figure.message:
            plot = self._plot_in(room, figure)
            if figure.legend and not self._legend_inside(figure, plot, room.width - plot.width):
                plot = self._legend_outside(figure, room)
        if min(plot.width, plot.height) < _MIN_PLOT * self._em:
            raise InputError(_("The figure is too small for its text. Make it larger or choose a smaller font."))
        return plot, side.centred(min(side.width, _MAX_MATRIX_WIDTH * self._em), side.height)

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

    def _plot_in(self, room: _Box, figure: Figure) -> _Box:
        """What is left when the ticks and the axes' names have their room."""
        em, font = self._em, self._font
        ticks = (_TICK + _TICK_GAP) * em
        wide = max((font.width(tick.text) for tick in figure.y.ticks), default=0.0)
        high = max((font.height(tick.text) for tick in figure.x.ticks), default=0.0)
        overhang = font.width(figure.x.ticks[-1].text) / 2 if figure.x.ticks else 0.0
        plot = room
        for _round in range(3):  # the names' lines depend on the plot's size, and that on the lines
            names = font.wrapped(figure.y.label, plot.height, 3), font.wrapped(figure.x.label, plot.width, 3)
            left, bottom = (font.height(name) + _LABEL_GAP * em if name else 0.0 for name in names)
            plot = room.inset(left + wide + ticks, bottom + high + ticks, max(overhang, 0.3 * em), 0.4 * em)
            if figure.square:
                plot = plot.centred(*[min(plot.width, plot.height)] * 2)
        return plot

    def _legend_inside(self, figure: Figure, plot: _Box, spare: float) -> bool:
        """In the first corner where it hides no data, unless it reads better in the `spare` width beside the plot."""
        pad = 0.4 * self._em
        for share in () if figure.legend_place == "beside" else (0.9, 0.7):
            legend = Legend(self.canvas, figure.legend, self._font, share * plot.width - 2 * pad)
            if legend.cramped or (legend.wrapped and spare > legend.width + 4 * self._em):
                break
            width, height = legend.width + 2 * pad, legend.height + pad
            for corner in (figure.legend_place, *_CORNERS) if height < 0.5 * plot.height else ():
                edge = pad + 0.015 * plot.width  # clear of a curve that runs along the frame
                left = plot.left + edge if "left" in corner else plot.right - edge - width
                bottom = plot.bottom + edge if "lower" in corner else plot.top - edge - height
                box = _Box(left, bottom, left + width, bottom + height)
                if not _hides_data(box, plot, figure):
                    x, y = np.repeat([box.left, box.right], 2), np.array([box.bottom, box.top, box.top, box.bottom])
                    self._overlay.append(Area(x, y, self._palette.paper, 0.92))
                    legend.draw(box.left + pad, box.top - pad / 2, self._palette.ink)
                    return True
        return False

    def _legend_outside(self, figure: Figure, room: _Box) -> _Box:
        """To the right or below, whichever leaves the larger plot."""
        gap = 0.7 * self._em
        spare = room.width - room.height - gap if figure.square else 0.0
        beside = Legend(self.canvas, figure.legend, self._font, max(spare, 0.38 * room.width))
        below = Legend(self.canvas, figure.legend, self._font, room.width, columns=True)
        narrow = self._plot_in(room.inset(0, 0, beside.width + gap, 0), figure)
        low = self._plot_in(room.inset(0, below.height + gap, 0, 0), figure)
        fits = beside.height <= room.height and not (beside.cramped and low.height > room.height / 2)
        if fits and narrow.width * narrow.height > low.width * max(0.0, low.height):
            top = max(narrow.top, room.bottom + beside.height)
            beside.draw(narrow.right + 1.5 * gap, top, self._palette.ink)
            return narrow
        left = min(max(room.left, _middle(low)[0] - below.width / 2), room.right - below.width)
        below.draw(left, room.bottom + below.height, self._palette.ink)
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


def _hides_data(box: _Box, plot: _Box, figure: Figure) -> bool:
    """Guides and the chance line may pass behind the legend. Curves, bars, marks and their names may not."""
    x = np.interp([box.left, box.right], [plot.left, plot.right], [figure.x.low, figure.x.high])
    y = np.interp([box.bottom, box.top], [plot.bottom, plot.top], [figure.y.low, figure.y.high])
    covered = Bbox(np.column_stack((np.sort(x), np.sort(y))))
    listed = {entry.stroke for entry in figure.legend}
    for layer in figure.layers:
        if isinstance(layer, Line) and (layer.name or layer.stroke in listed) and len(layer.x) > 1:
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
