"""Draws the layers of a described figure on matplotlib axes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Polygon
from matplotlib.transforms import Affine2D, ScaledTranslation

from roccore.export.figure.text_metrics import LEADING, Lettering, printable
from roccore.present.plot.figure import DASHES, TEXT_SIZE, Area, Bars, Dots, Layer, Line, Text

_MARKERS = {"circle": ("o", 1.0), "diamond": ("D", 0.5**0.5)}  # and size per unit across
_OVER_GRID = 3
_MIDDLE = 0.35  # of a capital above the baseline, in font sizes


def draw_layers(axes: Axes, layers: Iterable[Layer], lettering: Lettering) -> None:
    """The axes must have their final place and limits."""
    for order, layer in enumerate(sorted(layers, key=_height), _OVER_GRID):
        for artist in _ARTISTS[type(layer)](axes, layer, lettering):
            artist.set_zorder(order)


def _height(layer: Layer) -> int:
    """On paper nothing can be moved aside, so no label hides a curve or a band, and no bar a label."""
    if isinstance(layer, Area) and layer.opacity < 0.3:
        return 2
    if isinstance(layer, Line):
        return 3 if layer.name else 0
    return 4 if isinstance(layer, Dots) else int(isinstance(layer, Text))


def _line(axes: Axes, line: Line, lettering: Lettering) -> Iterable[Any]:
    stroke = line.stroke
    drawn = Line2D(line.x, line.y, color=stroke.colour, linewidth=stroke.width * lettering.unit, snap=False)
    drawn.set(linestyle=(0, DASHES[stroke.dash]) if DASHES[stroke.dash] else "-", solid_capstyle="butt")
    yield axes.add_line(drawn)


def _area(axes: Axes, area: Area, lettering: Lettering) -> Iterable[Any]:
    if len(area.x):
        corners = np.column_stack((area.x, area.y))
        yield axes.add_artist(Polygon(corners, facecolor=area.colour, alpha=area.opacity, edgecolor="none"))


def _bars(axes: Axes, bars: Bars, lettering: Lettering) -> Iterable[Any]:
    look: dict[str, Any] = {"facecolor": bars.colour, "edgecolor": "none"}
    corners = np.array([[bars.left, bars.right, bars.right, bars.left], [bars.bottom] * 2 + [bars.top] * 2]).T
    if not bars.rounding:
        yield axes.add_collection(PolyCollection(list(corners), **look), autolim=False)
        return
    # Corners are round on the page, not in the plot's coordinates.
    points = Affine2D().scale(1 / 72) + axes.figure.dpi_scale_trans
    for box in corners:
        on_page = (axes.transData - points).transform(box)
        low, (width, height) = on_page.min(axis=0), np.ptp(on_page, axis=0)
        radius = min(bars.rounding * lettering.unit, width / 2, height / 2)
        style = f"round,pad=0,rounding_size={radius}"
        yield axes.add_artist(FancyBboxPatch(tuple(low), width, height, style, transform=points, **look))


def _dots(axes: Axes, dots: Dots, lettering: Lettering) -> Iterable[Any]:
    inside = _within(dots.x, axes.get_xlim()) & _within(dots.y, axes.get_ylim())
    marker, scale = _MARKERS[dots.shape]
    drawn = Line2D(dots.x[inside], dots.y[inside], linestyle="none", marker=marker, clip_on=False, snap=False)
    drawn.set(
        markersize=dots.size * scale * lettering.unit,
        markerfacecolor=dots.fill,
        markeredgecolor=dots.outline.colour if dots.outline else "none",
        markeredgewidth=dots.outline.width * lettering.unit if dots.outline else 0,
    )
    yield axes.add_line(drawn)


def _text(axes: Axes, text: Text, lettering: Lettering) -> Iterable[Any]:
    if not (_within(text.x, axes.get_xlim()) and _within(text.y, axes.get_ylim())):
        return
    backing = {"facecolor": text.backing, "alpha": 0.85, "edgecolor": "none", "boxstyle": "square,pad=0.1"}
    own = lettering.scaled(text.size / TEXT_SIZE, bold=text.bold)
    # matplotlib centres on the letters' own extent, which would put neighbouring words on different baselines.
    on_baseline = text.level == "center" and "\n" not in text.text
    drop = ScaledTranslation(0, -_MIDDLE * own.size / 72 * on_baseline, axes.figure.dpi_scale_trans)
    yield axes.text(
        text.x,
        text.y,
        printable(text.text),
        color=text.colour,
        fontproperties=own.font,
        transform=axes.transData + drop,
        horizontalalignment=text.align,
        verticalalignment="baseline" if on_baseline else text.level,
        linespacing=LEADING,
        bbox=backing if text.backing else None,
    )


def _within(values: Any, limits: tuple[float, float]) -> Any:
    return (values >= min(limits)) & (values <= max(limits))


_ARTISTS: dict[type, Any] = {Line: _line, Area: _area, Bars: _bars, Dots: _dots, Text: _text}
