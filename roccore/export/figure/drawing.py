"""Draws the layers of a described figure on matplotlib axes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Polygon
from matplotlib.transforms import Affine2D, ScaledTranslation

from roccore.export.figure.text_metrics import LEADING, Font, printable
from roccore.present.plot.figure import DASHES, TEXT_SIZE, Area, Bars, Dots, Layer, Line, Stroke, Text

_MARKERS = {"circle": ("o", 1.0), "diamond": ("D", 0.5**0.5)}  # and size per unit across
_OVER_GRID = 3
_MIDDLE = 0.35  # of a capital above the baseline, in font sizes


def draw_layers(axes: Axes, layers: Iterable[Layer], font: Font) -> None:
    """The axes must have their final place and limits."""
    for order, layer in enumerate(sorted(layers, key=_z_order), _OVER_GRID):
        for artist in _ARTISTS[type(layer)](axes, layer, font):
            artist.set_zorder(order)


def _z_order(layer: Layer) -> int:
    """Labels go under curves and bands, and over bars: a reader cannot move them aside as on screen."""
    if isinstance(layer, Dots) and layer.under:
        return 0
    if isinstance(layer, Area) and layer.opacity < 0.3:
        return 2
    if isinstance(layer, Line):
        return 3 if layer.name else 0
    return 4 if isinstance(layer, Dots) else int(isinstance(layer, Text))


def stroked(x: Any, y: Any, stroke: Stroke, font: Font) -> Line2D:
    """A Matplotlib line with this stroke, scaled with the font."""
    style: Any = (0, DASHES[stroke.dash]) if DASHES[stroke.dash] else "-"
    width = stroke.width * font.unit
    return Line2D(x, y, color=stroke.colour, linewidth=width, linestyle=style, solid_capstyle="butt", snap=False)


def _line(axes: Axes, line: Line, font: Font) -> Iterable[Any]:
    yield axes.add_line(stroked(line.x, line.y, line.stroke, font))


def _area(axes: Axes, area: Area, font: Font) -> Iterable[Any]:
    if len(area.x):
        corners = np.column_stack((area.x, area.y))
        yield axes.add_artist(Polygon(corners, facecolor=area.colour, alpha=area.opacity, edgecolor="none"))


def _bars(axes: Axes, bars: Bars, font: Font) -> Iterable[Any]:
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
        radius = min(bars.rounding * font.unit, width / 2, height / 2)
        style = f"round,pad=0,rounding_size={radius}"
        yield axes.add_artist(FancyBboxPatch(tuple(low), width, height, style, transform=points, **look))


def _dots(axes: Axes, dots: Dots, font: Font) -> Iterable[Any]:
    inside = _within(dots.x, axes.get_xlim()) & _within(dots.y, axes.get_ylim())
    marker, scale = _MARKERS[dots.shape]
    drawn = Line2D(dots.x[inside], dots.y[inside], linestyle="none", marker=marker, clip_on=False, snap=False)
    drawn.set(
        markersize=dots.size * scale * font.unit,
        markerfacecolor=dots.fill,
        markeredgecolor=dots.outline.colour if dots.outline else "none",
        markeredgewidth=dots.outline.width * font.unit if dots.outline else 0,
    )
    yield axes.add_line(drawn)


def _text(axes: Axes, text: Text, font: Font) -> Iterable[Any]:
    if not (_within(text.x, axes.get_xlim()) and _within(text.y, axes.get_ylim())):
        return
    backing = {"facecolor": text.backing, "alpha": 0.85, "edgecolor": "none", "boxstyle": "square,pad=0.1"}
    own = font.scaled(text.size / TEXT_SIZE, bold=text.bold)
    # matplotlib centres on the letters' own extent, which would put neighbouring words on different baselines.
    on_baseline = text.level == "center" and "\n" not in text.text
    drop = ScaledTranslation(0, -_MIDDLE * own.size / 72 * on_baseline, axes.figure.dpi_scale_trans)
    yield axes.text(
        text.x,
        text.y,
        printable(text.text),
        color=text.colour,
        fontproperties=own.properties,
        transform=axes.transData + drop,
        horizontalalignment=text.align,
        verticalalignment="baseline" if on_baseline else text.level,
        linespacing=LEADING,
        bbox=backing if text.backing else None,
    )


def _within(values: Any, limits: tuple[float, float]) -> Any:
    return (values >= min(limits)) & (values <= max(limits))


_ARTISTS: dict[type, Any] = {Line: _line, Area: _area, Bars: _bars, Dots: _dots, Text: _text}
