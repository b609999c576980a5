"""Options for the view and the exported figure.

They are accepted without an export, because the command that a report quotes has them and exports nothing.
"""

from collections.abc import Sequence

from roccore.options.kinds import Option, field, keyed, switch
from roccore.options.values import Value, joined, number, one_of, split, whole
from roccore.stats.core.measures import MEASURES


def _view(text: str) -> str:
    from roccore.present.views import VIEWS

    return str(one_of(*VIEWS).parse(text))


def _measures(text: str) -> tuple[str, ...]:
    return tuple(map(one_of(*MEASURES).parse, split(text)))


FIGURE_OPTIONS: Sequence[Option] = (
    field("view", Value("NAME", str, _view), "the figure; see below", "display.view"),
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
    field("width", Value("MM", float, number), "the figure's width", "figure.width_mm"),
    field("height", Value("MM", float, number), "the figure's height", "figure.height_mm"),
    field("dpi", Value("N", int, whole), "dots per inch of a PNG or TIFF", "figure.dpi"),
    field("font_size", Value("PT", float, number), "the size of the figure's text", "figure.font_size"),
    field("title", Value("TEXT"), "the figure's title", "figure.title"),
    field("x_label", Value("TEXT"), "the name of the horizontal axis", "figure.x_label"),
    field("y_label", Value("TEXT"), "the name of the vertical axis", "figure.y_label"),
    keyed("name", "CURVE", Value("NAME"), "a curve's name in the legend; repeatable", "figure.curve_names"),
)
