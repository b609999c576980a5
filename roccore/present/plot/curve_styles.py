"""A colour and a dash pattern for each curve, so that no two look alike."""

from itertools import cycle

from roccore.analysis import Analysis, Result
from roccore.present.plot.figure import DASHES, TEXT_SIZE, Dash, Stroke
from roccore.present.plot.palette import GREY, Palette, greyed
from roccore.settings import FigureStyle, ScoreKey

LINE_RANGE = (0.1, 10)  # points
_PRINTED_WIDTH = 2.0


def line_styles(palette: Palette) -> list[tuple[str, Dash]]:
    """Every pair of colour and dash, in the order of use: all colours solid, then all dashed, and so on."""
    if palette is GREY:  # neighbours differ in both; the two counts have no common factor, so no pair repeats
        return list(zip(palette.curves * len(DASHES), cycle(DASHES)))
    return [(colour, dash) for dash in DASHES for colour in palette.curves]


def curve_strokes(analysis: Analysis, palette: Palette) -> dict[Result, Stroke]:
    """A stroke for each of `analysis.curves`. They repeat only when `line_styles` runs out.

    A score keeps its column's colour whichever others are shown, unless an earlier score has taken it.
    Its validation has the same colour, in a broken line.
    """
    curves, styles = analysis.curves, line_styles(palette)
    owners: dict[tuple[str, Dash], Result] = {}
    for result in () if palette is GREY else analysis.results:
        owners.setdefault((_column_colour(analysis, result.key, palette), "solid"), result)
    colour = next((style[0] for style, owner in owners.items() if owner is analysis.active), None)
    for result, dash in zip(analysis.validation_of(analysis.active.key), ("dashed", "dotted"), strict=False):
        owners |= {(colour, dash): result} if colour else {}
    reserved = {result: style for style, result in owners.items()}
    free = cycle([style for style in styles if style not in owners])
    strokes = {}
    for result in curves:
        colour, dash = reserved.get(result) or next(free)
        strokes[result] = Stroke(colour, 2.6 if result is analysis.active else 1.7 if len(curves) <= 16 else 1.0, dash)
    return strokes


def printed_strokes(analysis: Analysis, palette: Palette, style: FigureStyle) -> dict[Result, Stroke]:
    """For a file, where no curve stands out for being active, with whatever the user chose for each."""
    usual, strokes = curve_strokes(analysis, palette), {}
    for result, stroke in usual.items():
        name = result.own_name
        colour, dash = style.curve_colours.get(name, stroke.colour), style.curve_dashes.get(name, stroke.dash)
        width = _PRINTED_WIDTH if len(usual) <= 16 else stroke.width
        if name in style.curve_widths:
            width = style.curve_widths[name] * TEXT_SIZE / style.font_size
        strokes[result] = Stroke(greyed(colour) if palette is GREY else colour, width, dash)
    return strokes


def score_colour(analysis: Analysis, key: ScoreKey, palette: Palette) -> str:
    """The colour in which a shown score's curve is drawn."""
    return next(stroke.colour for result, stroke in curve_strokes(analysis, palette).items() if result.key == key)


def _column_colour(analysis: Analysis, key: ScoreKey, palette: Palette) -> str:
    combined = list(analysis.datasets[key.source].source.combinations)
    if key.score in combined:  # from the far end, so that it keeps its colour whatever the columns are
        return palette.curves[-1 - combined.index(key.score) % len(palette.curves)]
    earlier = sum(len(dataset.score_candidates) for dataset in analysis.datasets[: key.source])
    candidates = list(analysis.datasets[key.source].score_candidates)
    index = earlier + (candidates.index(key.score) if key.score in candidates else len(candidates))
    return palette.curves[index % len(palette.curves)]
