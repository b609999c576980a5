"""The figure as PNG, TIFF, SVG or PDF. The dialog's preview and the report's figures come from here too."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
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
from roccore.export.figure.page import Page, Size
from roccore.export.figure.text_metrics import Font, printable
from roccore.export.options import DPI_RANGE, FONT_RANGE, SIZE_RANGE, pixel_size
from roccore.i18n import _
from roccore.present.plot.figure import TEXT_SIZE, Area, Figure, Line, Text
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
    figure: Figure


def write_figure(analysis: Analysis, stream: BinaryIO, kind: str) -> tuple[str, ...]:
    rendered = render(analysis, kind)
    if rendered.figure.message:
        raise InputError(rendered.figure.message, ways_out=[WayOut("view", "roc")])
    stream.write(rendered.data)
    return rendered.warnings


def render(analysis: Analysis, kind: str, *, dpi: float | None = None) -> Rendered:
    """`kind` is an ending without its dot. `dpi` changes the resolution and nothing else, for a preview."""
    style, view = analysis.settings.figure, analysis.settings.display.view
    raster = kind not in ("svg", "pdf")
    _check(style, raster)
    size = (style.width_mm / 25.4 * 72, style.height_mm / 25.4 * 72)
    with_matrix = style.matrix_beside and view != "matrix"

    # Labels are placed for the plot's size, which is known only when the legend and the axes have their room.
    figure = _described(analysis, view, size)
    with _page(size, style, kind, [figure]) as (page, _fonts):
        plot, side = page.sizes(figure, with_matrix)
    figure = _described(analysis, view, plot)
    matrix = _described(analysis, "matrix", side) if with_matrix else None
    with _page(size, style, kind, [figure, matrix] if matrix else [figure]) as (page, fonts):
        page.draw(figure, matrix)
        checkpoint()
        if raster:
            data = _raster(page, kind, style, dpi or style.dpi)
        else:
            data = _svg(page, fonts) if kind == "svg" else _pdf(page)
    return Rendered(data, _font_warnings(fonts), figure)


def _described(analysis: Analysis, view: str, plot: Size) -> Figure:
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
def _page(size: Size, style: FigureStyle, kind: str, figures: list[Figure]) -> Iterator[tuple[Page, Fonts]]:
    with _drawing, warnings.catch_warnings(), quiet_font_search(), matplotlib.style.context("default"):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the user is told once, in plain words
        checkpoint()
        fonts = fonts_for(["…", *(printable(text) for figure in figures for text in _texts(figure))])
        matplotlib.rcParams.update(_parameters(fonts, kind))
        yield Page(*size, Font(fonts.families, style.font_size), GREY if style.greyscale else LIGHT), fonts


def _check(style: FigureStyle, raster: bool) -> None:
    for value, (low, high), message in (
        (style.width_mm, SIZE_RANGE, _("A figure's width must be from {low} to {high} mm.")),
        (style.height_mm, SIZE_RANGE, _("A figure's height must be from {low} to {high} mm.")),
        (style.dpi, DPI_RANGE, _("A figure's resolution must be from {low} to {high} dpi.")),
        (style.font_size, FONT_RANGE, _("A figure's font size must be from {low} to {high} points.")),
    ):
        if not low <= value <= high:
            raise InputError(message.format(low=low, high=high))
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
