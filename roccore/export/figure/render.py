"""The figure as PNG, TIFF, SVG or PDF. The dialog's preview and the report's figures come from here too."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, BinaryIO

import roccore.export.figure.backend  # noqa: F401

# isort: split
import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.backends.backend_svg import FigureCanvasSVG
from PIL import Image

from roccore.analysis import Analysis
from roccore.errors import InputError, WayOut
from roccore.export.figure.fonts import Fonts, fonts_for, quiet_font_search
from roccore.export.figure.page import Page, Part, Size
from roccore.export.figure.panels import Shown, panel_problem, shown_panels
from roccore.export.figure.text_metrics import Font, printable
from roccore.export.language import translated
from roccore.export.options import DPI_RANGE, FONT_RANGE, SIZE_RANGE, pixel_size
from roccore.i18n import _, using_language
from roccore.options.presets import panel_grid
from roccore.present.plot.curve_styles import LINE_RANGE
from roccore.present.plot.figure import DASHES, TEXT_SIZE, Area, Figure, Line, Text
from roccore.present.plot.palette import GREY, LIGHT
from roccore.present.views import AXES_ROOM, MATRIX_ROOM, describe
from roccore.settings import FigureStyle
from roccore.tasks import checkpoint
from roccore.version import VERSION

MAX_PIXELS = 100_000_000
_DETAIL_DPI = (600, 300, 150)  # curves are thinned to a fraction of a dot, at the first of these that leaves
_MAX_POINTS = 30_000  # no more points than this, which keeps an SVG under 1 MB
_CREATOR = f"ROC Explorer {VERSION}"
_drawing = threading.Lock()  # matplotlib's settings are shared by all threads


@dataclass(frozen=True)
class Rendered:
    data: bytes
    warnings: tuple[str, ...]
    figure: Figure  # of the first panel; its message is that of any panel with nothing to show
    panels: tuple[Shown, ...]


def write_figure(analysis: Analysis, stream: BinaryIO, kind: str) -> tuple[str, ...]:
    rendered = render(analysis, kind)
    if rendered.figure.message:
        ways_out = [] if analysis.settings.figure.panels else [WayOut("view", "roc")]
        raise InputError(rendered.figure.message, ways_out=ways_out)
    stream.write(rendered.data)
    return rendered.warnings


def render(analysis: Analysis, kind: str, *, dpi: float | None = None) -> Rendered:
    """`kind` is an ending without its dot. `dpi` changes the resolution and nothing else, for a preview."""
    style, raster = analysis.settings.figure, kind not in ("svg", "pdf")
    with using_language(""):
        _check(style, raster)
    size, columns = (style.width_mm / 25.4 * 72, style.height_mm / 25.4 * 72), panel_grid(style)[1]
    with translated(analysis) as spoken:
        panels = shown_panels(spoken)
        # Labels are placed for the plot's size, which is known only when the legend and the axes have their room.
        cell = size[0] / columns, size[1] / panel_grid(style)[0]
        parts = [_part(panel, cell, cell) for panel in panels]
        with _page(size, style, kind, parts) as (page, _fonts):
            sizes = page.sizes(parts, columns, style.title)
        parts = [_part(panel, *room) for panel, room in zip(panels, sizes, strict=True)]
    with _page(size, style, kind, parts) as (page, fonts):
        page.draw(parts, columns, style.title)
        checkpoint()
        if raster:
            data = _raster(page, kind, style, dpi or style.dpi)
        else:
            data = _svg(page, fonts) if kind == "svg" else _pdf(page)
    message = next((panel_problem(part.letter, part.figure.message) for part in parts if part.figure.message), "")
    with using_language(""):
        return Rendered(data, _font_warnings(fonts), replace(parts[0].figure, message=message), tuple(panels))


def _part(panel: Shown, plot: Size, side: Size) -> Part:
    with_matrix = panel.analysis.settings.figure.matrix_beside and panel.view != "matrix"
    matrix = described(panel.analysis, "matrix", side) if with_matrix else None
    return Part(described(panel.analysis, panel.view, plot), matrix, panel.letter)


def described(analysis: Analysis, view: str, plot: Size) -> Figure:
    """For a plot of this many points. `describe` sets aside room for axes and a title, which `Page` has done."""
    style = analysis.settings.figure
    around = (MATRIX_ROOM if view == "matrix" else AXES_ROOM) * style.font_size / TEXT_SIZE
    for dpi in _DETAIL_DPI:
        width, height = (round((length + around) / 72 * dpi) for length in plot)
        figure = describe(view, analysis, LIGHT, replace(style, title="", dpi=dpi), (width, height))
        if sum(len(layer.x) for layer in figure.layers if isinstance(layer, Line | Area)) <= _MAX_POINTS:
            break
    return replace(figure, title=style.title)


@contextmanager
def _page(size: Size, style: FigureStyle, kind: str, parts: list[Part]) -> Iterator[tuple[Page, Fonts]]:
    with _drawing, warnings.catch_warnings(), quiet_font_search(), matplotlib.style.context("default"):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the user is told once, in plain words
        checkpoint()
        figures = [figure for part in parts for figure in (part.figure, part.matrix) if figure]
        texts = ["…", style.title, *(part.letter for part in parts), *chain.from_iterable(map(_texts, figures))]
        fonts = fonts_for(map(printable, texts))
        matplotlib.rcParams.update(_parameters(fonts, kind))
        yield Page(*size, Font(fonts.families, style.font_size), GREY if style.greyscale else LIGHT), fonts


def _check(style: FigureStyle, raster: bool) -> None:
    for value, (low, high), message in (
        (style.width_mm, SIZE_RANGE, _("A figure's width must be from {low} to {high} mm.")),
        (style.height_mm, SIZE_RANGE, _("A figure's height must be from {low} to {high} mm.")),
        (style.dpi, DPI_RANGE, _("A figure's resolution must be from {low} to {high} dpi.")),
        (style.font_size, FONT_RANGE, _("A figure's font size must be from {low} to {high} points.")),
        *(
            (width, LINE_RANGE, _("A curve's width must be from {low} to {high} points."))
            for width in style.curve_widths.values()
        ),
    ):
        if not low <= value <= high:
            raise InputError(message.format(low=low, high=high))
    has_colours = all(re.fullmatch("#[0-9a-fA-F]{6}", colour) for colour in style.curve_colours.values())
    if not (has_colours and set(style.curve_dashes.values()) <= set(DASHES)):
        raise InputError(_("The project has a curve's colour or dash that is not known. Choose it again."))
    width, height = pixel_size(style)
    if raster and width * height > MAX_PIXELS:
        message = _("An image of {width:,} × {height:,} pixels is too large. Lower the resolution, or use PDF or SVG.")
        raise InputError(message.format(width=width, height=height))


def _texts(figure: Figure) -> Iterator[str]:
    yield from (figure.title, figure.message, figure.x.label, figure.y.label)
    yield from (tick.text for tick in (*figure.x.ticks, *figure.y.ticks))
    yield from (entry.name + entry.detail for entry in figure.legend)
    yield from (layer.text for layer in figure.layers if isinstance(layer, Text))


def _parameters(fonts: Fonts, kind: str) -> Any:
    return {
        "font.family": list(fonts.families),
        "text.parse_math": False,
        "text.hinting": "no_hinting",
        "path.simplify": False,
        "svg.fonttype": "none",
        "svg.hashsalt": _CREATOR,
        # matplotlib labels any outline font as TrueType, which makes an invalid PDF of the others.
        "pdf.fonttype": 3 if kind == "pdf" and not fonts.all_truetype else 42,
    }


def _raster(page: Page, kind: str, style: FigureStyle, dpi: float) -> bytes:
    """Without an alpha channel, which journals refuse."""
    page.canvas.set_dpi(dpi)
    width, height = pixel_size(style, dpi)
    page.canvas.set_size_inches((width + 1e-6) / dpi, (height + 1e-6) / dpi)
    pixels, size = FigureCanvasAgg(page.canvas).print_to_buffer()  # type: ignore[no-untyped-call]
    checkpoint()
    image = Image.frombuffer("RGBA", size, pixels).convert("L" if style.greyscale else "RGB")
    stream = io.BytesIO()
    if kind == "png":
        image.save(stream, "PNG", dpi=(dpi, dpi))
    else:
        image.save(stream, "TIFF", dpi=(dpi, dpi), compression="tiff_lzw")
    return stream.getvalue()


def _svg(page: Page, fonts: Fonts) -> bytes:
    text = io.StringIO()
    FigureCanvasSVG(page.canvas).print_figure(text, format="svg", metadata={"Creator": _CREATOR, "Date": None})
    # Drawing programs ignore the embedded fonts and take the first of these that is installed.
    families = ", ".join(f"'{family}'" for family in fonts.families)
    drawing = text.getvalue().replace(f"font-family: {families}", f"font-family: {families}, Arial, sans-serif")
    return drawing.replace("</style>", fonts.css() + "text{white-space:pre}</style>", 1).encode()


def _pdf(page: Page) -> bytes:
    stream = io.BytesIO()
    FigureCanvasPdf(page.canvas).print_figure(
        stream, format="pdf", metadata={"Creator": _CREATOR, "CreationDate": None}
    )
    return stream.getvalue()


def _font_warnings(fonts: Fonts) -> tuple[str, ...]:
    if not fonts.missing:
        return ()
    message = _(
        "No installed font has these characters, so the figure shows boxes for them: {characters}. "
        "Install a font that has them, such as Noto Sans CJK for Chinese, and start the program again."
    )
    return (message.format(characters=" ".join(fonts.missing[:12]) + ("…" if len(fonts.missing) > 12 else "")),)
