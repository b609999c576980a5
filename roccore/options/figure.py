"""Options for the view and the exported figure.

They are accepted without an export, because the command that a report quotes has them and exports nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import get_args

from roccore.i18n import LANGUAGES
from roccore.options.kinds import Option, field, keyed, repeated, switch
from roccore.options.presets import with_panels
from roccore.options.values import Value, joined, number, one_of, split, whole
from roccore.settings import LegendChoice, Panel, Settings, ThresholdLabels
from roccore.stats.core.measures import MEASURES


def _view(text: str) -> str:
    from roccore.present.views import VIEWS

    return str(one_of(*VIEWS).parse(text))


def _measures(text: str) -> tuple[str, ...]:
    return tuple(map(one_of(*MEASURES).parse, split(text)))


def _colour(text: str) -> str:
    if not re.fullmatch("#?[0-9a-fA-F]{6}", text.strip()):
        raise ValueError("write a colour as six hexadecimal digits, such as #1769aa")
    return "#" + text.strip().lower().removeprefix("#")


def _dash(text: str) -> str:
    from roccore.present.plot.figure import DASHES

    return str(one_of(*DASHES).parse(text))


def _panel(text: str) -> Panel:
    view, *rest = split(text) or ("",)
    parts = [part.partition("=") for part in rest]
    if any(key not in ("score", "analysis", "title") or not equals for key, equals, _value in parts):
        raise ValueError("after the view it takes score=COL, analysis=NAME and title=TEXT, with commas between them")
    return Panel(_view(view), **{key: value for key, _equals, value in parts})


def _panel_text(panel: Panel) -> str:
    return joined([panel.view, *(f"{key}={value}" for key, value in asdict(panel).items() if value and key != "view")])


def _resizing(option: Option) -> Option:
    """It gives the page a size that suits the panels, which the options after it may change."""

    def read(settings: Settings, texts: list[str]) -> Settings:
        wanted = option.read(settings, texts).figure
        return replace(settings, figure=with_panels(settings.figure, wanted.panels, wanted.panel_columns))

    return replace(option, read=read)


def _size(name: str, value: Value, help: str, attribute: str) -> Option:
    """With panels it is always written, because they change its default."""
    option = field(name, value, help, f"figure.{attribute}")

    def write(settings: Settings) -> list[str]:
        return [value.show(getattr(settings.figure, attribute))] if settings.figure.panels else option.write(settings)

    return replace(option, write=write)


NAME_OPTIONS: Sequence[Option] = (
    keyed(
        "score_name", "COL", Value("NAME"), "what people read for a score; repeatable", "score_names", free_text=True
    ),
    keyed("unit", "COL", Value("UNIT"), "a score's unit; repeatable", "units", free_text=True),
)

FIGURE_OPTIONS: Sequence[Option] = (
    field("view", Value("NAME", str, _view), "the figure; see below", "display.view"),
    switch("binormal", "fit a binormal curve, and draw it over the real one", "display.binormal"),
    switch("log_fpr", "a logarithmic FPR axis in the ROC view", "display.log_fpr"),
    field(
        "measures", Value("KEY,...", tuple, _measures, joined), "the measures of the threshold view", "display.measures"
    ),
    switch("no_band", "leave out the confidence band", "display.band", sets=False),
    switch("no_marker", "leave out the marker", "figure.marker", sets=False),
    switch("no_pins", "leave out the pins", "figure.pins", sets=False),
    switch("no_auc", "leave the AUC out of the legend", "figure.auc_in_legend", sets=False),
    switch("with_matrix", "put the confusion matrix beside the figure", "figure.matrix_beside"),
    switch("greyscale", "tell curves apart by line style", "figure.greyscale"),
    _resizing(
        repeated(
            "panel",
            Value("VIEW[,KEY=VALUE]", str, _panel, _panel_text),
            "a lettered panel; repeatable; keys: score, analysis, title",
            "figure.panels",
        )
    ),
    _resizing(
        field("panel_columns", Value("N", int, whole), "how many panels stand side by side", "figure.panel_columns")
    ),
    _size("width", Value("MM", float, number), "the figure's width", "width_mm"),
    _size("height", Value("MM", float, number), "the figure's height", "height_mm"),
    _size("dpi", Value("N", int, whole), "dots per inch of a PNG or TIFF", "dpi"),
    _size("font_size", Value("PT", float, number), "the size of the figure's text", "font_size"),
    field("title", Value("TEXT"), "the figure's title", "figure.title"),
    field("x_label", Value("TEXT"), "the name of the horizontal axis", "figure.x_label"),
    field("y_label", Value("TEXT"), "the name of the vertical axis", "figure.y_label"),
    keyed("name", "CURVE", Value("NAME"), "a curve's name in the legend; repeatable", "figure.curve_names"),
    keyed("colour", "CURVE", Value("#RRGGBB", str, _colour), "a curve's colour; repeatable", "figure.curve_colours"),
    keyed("line_width", "CURVE", Value("PT", float, number), "a curve's width; repeatable", "figure.curve_widths"),
    keyed(
        "dash", "CURVE", Value("DASH", str, _dash), "solid, dashed, dotted and more; repeatable", "figure.curve_dashes"
    ),
    field(
        "legend",
        one_of(*get_args(LegendChoice))._replace(metavar="PLACE"),
        "auto, a corner such as lower-right, right, below or none",
        "figure.legend",
    ),
    switch("no_grid", "leave out the grid", "figure.grid", sets=False),
    switch("no_hull", "leave out the convex hull and the line of lowest cost", "figure.hull", sets=False),
    switch("percent_axes", "give rates on the axes in percent", "figure.percent_axes"),
    switch("crosshair", "draw the marker's guides and their counts", "figure.crosshair"),
    field(
        "threshold_labels", one_of(*get_args(ThresholdLabels)), "whose threshold is written", "figure.threshold_labels"
    ),
    switch("threshold_rates", "add sensitivity and specificity to those labels", "figure.threshold_rates"),
    field("export_language", one_of(*LANGUAGES), "the language of exported files, apart from that of messages"),
)
