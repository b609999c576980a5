"""How each curve is told from the others."""

from roccore.analysis import Analysis, Result
from roccore.present.plot.figure import DASHES, Dash, Stroke
from roccore.present.plot.palette import GREY, Palette
from roccore.settings import ScoreKey

_DASHES = tuple(DASHES)


def nth_stroke(index: int, palette: Palette, width: float) -> Stroke:
    """Colours first, then the same colours dashed. In greyscale, neighbours differ in both."""
    colours = palette.curves
    if palette is GREY:
        return Stroke(colours[(index + index // len(_DASHES)) % len(colours)], width, _DASHES[index % len(_DASHES)])
    return Stroke(colours[index % len(colours)], width, _DASHES[index // len(colours) % len(_DASHES)])


def score_colour(analysis: Analysis, key: ScoreKey, palette: Palette) -> str:
    """A score keeps its colour whichever others are on show."""
    earlier = sum(len(dataset.score_candidates) for dataset in analysis.datasets[: key.source])
    candidates = list(analysis.datasets[key.source].score_candidates)
    index = earlier + (candidates.index(key.score) if key.score in candidates else len(candidates))
    return palette.curves[index % len(palette.curves)]


def curve_strokes(analysis: Analysis, palette: Palette) -> dict[Result, Stroke]:
    """A stroke for each of `analysis.curves`. A curve is dashed only when an earlier one has its colour."""
    curves = analysis.curves
    colours = [score_colour(analysis, result.key, palette) for result in analysis.results]
    spare = [colour for colour in palette.curves if colour not in colours]
    spare = spare if len(spare) >= 3 else list(palette.curves)
    colours += [spare[index % len(spare)] for index in range(len(curves) - len(colours))]
    strokes = {}
    for index, (result, colour) in enumerate(zip(curves, colours, strict=True)):
        width = 2.6 if result is analysis.active else 1.7 if len(curves) <= 16 else 1.0
        dash = _DASHES[colours[:index].count(colour) % len(_DASHES)]
        strokes[result] = nth_stroke(index, palette, width) if palette is GREY else Stroke(colour, width, dash)
    return strokes


def curve_colour(analysis: Analysis, result: Result, palette: Palette) -> str:
    stroke = curve_strokes(analysis, palette).get(result)
    return stroke.colour if stroke else score_colour(analysis, result.key, palette)


def curve_dash(analysis: Analysis, result: Result, palette: Palette) -> Dash:
    stroke = curve_strokes(analysis, palette).get(result)
    return stroke.dash if stroke else "solid"
