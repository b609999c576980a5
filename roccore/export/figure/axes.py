"""A view in someone else's Matplotlib axes. It takes their fonts and frame, and changes no global setting."""

from dataclasses import replace
from typing import Any

from roccore.export.figure.render import described

# isort: split
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import FixedFormatter, FixedLocator

from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export.figure.drawing import draw_layers, stroked
from roccore.export.figure.text_metrics import Font, printable
from roccore.i18n import _
from roccore.present.plot.figure import Bars, Entry, Figure, Layer, Text
from roccore.present.plot.palette import LIGHT
from roccore.present.views import VIEWS

_LEGEND_ENTRY = "roccore-legend-entry"
_SMALL = 0.833  # Matplotlib's "small"


def draw_view(analysis: Analysis, view: str, axes: Axes | None) -> Axes:
    """Without `axes`, in a new figure of pyplot's. What they already hold stays, also in the legend."""
    if view not in VIEWS:
        raise InputError(
            _("There is no view “{view}”. The views are: {views}.").format(view=view, views=", ".join(VIEWS))
        )
    font = Font(tuple(rcParams["font.family"]), rcParams["font.size"])
    if axes is None:
        size = tuple(0.77 * 72 * inches for inches in rcParams["figure.figsize"])  # as `subplots` makes them
    else:
        size = tuple(length * 72 / axes.figure.dpi for length in (axes.bbox.width, axes.bbox.height))
    figure = described(_styled(analysis, axes, font), view, (size[0], size[1]))
    if figure.message:
        raise InputError(figure.message)
    if axes is None:
        from matplotlib import pyplot as plt

        axes = plt.subplots()[1]
    axes.set(xlim=(figure.x.low, figure.x.high), ylim=(figure.y.low, figure.y.high))
    if figure.framed:
        _frame(axes, figure)
    else:
        axes.set_axis_off()
        axes.set_aspect("equal")
        unit = min(size[0] / abs(figure.x.high - figure.x.low), size[1] / abs(figure.y.high - figure.y.low))
        font = font.scaled(unit / font.unit)
    layers = list(map(_adapted, figure.layers))
    draw_layers(axes, layers, font)
    for entry in figure.legend:
        _add_entry(axes, entry, font)
    if figure.legend:
        place: Any = figure.legend_place if " " in figure.legend_place else "best"
        axes.legend(loc=place, fontsize=_SMALL * font.size).set_zorder(len(layers) + 100)
    return axes


def _styled(analysis: Analysis, axes: Axes | None, font: Font) -> Analysis:
    """In axes that already hold curves, the new ones take the colours that are left."""
    style = replace(analysis.settings.figure, font_size=font.size)
    used = {line.get_color() for line in axes.lines if line.get_gid() == _LEGEND_ENTRY} if axes else set()
    if used:
        free = (colour for colour in LIGHT.curves if colour not in used)
        colours = {result.own_name: colour for result, colour in zip(analysis.curves, free, strict=False)}
        style = replace(style, curve_colours={**colours, **style.curve_colours})
    return replace(analysis, settings=replace(analysis.settings, figure=style))


def _adapted(layer: Layer) -> Layer:
    """Round corners are fixed on the page, and these axes may still move."""
    if isinstance(layer, Bars):
        return replace(layer, rounding=0)
    return replace(layer, text=_literal(layer.text)) if isinstance(layer, Text) else layer


def _frame(axes: Axes, figure: Figure) -> None:
    for drawn, axis in ((axes.xaxis, figure.x), (axes.yaxis, figure.y)):
        drawn.set_major_locator(FixedLocator([tick.position for tick in axis.ticks]))
        drawn.set_major_formatter(FixedFormatter([_literal(tick.text) for tick in axis.ticks]))
        drawn.set_label_text(_literal(axis.label))
    if figure.square:
        axes.set_box_aspect(1)
    if figure.title:
        axes.set_title(_literal(figure.title))


def _add_entry(axes: Axes, entry: Entry, font: Font) -> None:
    """As an empty artist with a label, so that the user's own call of `legend` finds it too."""
    label = _literal(f"{entry.name}  {entry.detail}".strip())
    label = " " * label.startswith("_") + label  # or Matplotlib would leave it out
    if entry.stroke:
        line = stroked([], [], entry.stroke, font)
        line.set(label=label, gid=_LEGEND_ENTRY)
        axes.add_line(line)
    else:
        axes.fill([], [], facecolor=entry.fill or "none", alpha=entry.opacity, edgecolor="none", label=label)


def _literal(text: str) -> str:
    """Between two dollar signs, Matplotlib would read a formula."""
    return printable(text).replace("$", r"\$") if rcParams["text.parse_math"] else printable(text)
