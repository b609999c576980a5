"""The matrix with a column for each zone, for the window and for files."""

import re

import numpy as np

from roccore.analysis import Analysis, Result, zones
from roccore.i18n import _
from roccore.present.plot.figure import Bars, Layer, Text
from roccore.present.plot.label_placement import text_width
from roccore.present.plot.palette import Palette
from roccore.present.text import numbers
from roccore.present.text.zones import zone_names, zone_ranges
from roccore.stats.inference.zones import LIKELIHOOD_RATIO, PROBABILITY

_SMALL = 12.0
_HEAD, _LINE = 48.0, 21.0
TEXT_HEIGHT = _HEAD + 4 * _LINE  # of everything but the cells


def zone_matrix(
    analysis: Analysis, palette: Palette, width: float, height: float, result: Result | None = None
) -> list[Layer]:
    """Its coordinates are units of size. The most positive zone comes first, as in the 2×2 matrix."""
    active, costs = result or analysis.active, analysis.settings.costs
    found = zones.counted(analysis, active)
    captions = [_("Truly\npositive"), _("Truly\nnegative"), _("Share of rows"), _("Likelihood ratio")]
    captions.append(_("Post-test\nprobability"))
    margin = 0.88 * max(text_width(line, _SMALL) for caption in captions for line in caption.splitlines()) + 4
    cell_width = (width - margin) / len(found)
    cell_height = max(24.0, min(cell_width * 0.8, (height - TEXT_HEIGHT) / 2))
    top = (height + TEXT_HEIGHT) / 2 + cell_height - _HEAD
    foot = top - 2 * cell_height
    levels = [top - cell_height / 2, foot + cell_height / 2, *(foot - _LINE * each for each in (0.75, 1.75, 3.05))]
    layers: list[Layer] = [
        Text(0, y, caption, palette.muted, align="left", size=_SMALL)
        for y, caption in zip(levels, captions, strict=True)
    ]

    def fitted(x: float, y: float, text: str, colour: str, size: float, *, bold: bool = False) -> Text:
        size = min(size, size * (cell_width - 4) / max(1.0, text_width(text, size)))
        return Text(x, y, text, colour, size=size, bold=bold)

    named = zip(zone_names(len(found)), zone_ranges(analysis, active), found, strict=True)
    for index, (name, scores, zone) in enumerate(reversed(list(named))):
        x = margin + cell_width * (index + 0.5)
        lines = _wrapped(scores, cell_width)
        layers.append(fitted(x, top + 39, name, palette.ink, _SMALL, bold=True))
        layers += [fitted(x, top + 23 - 14 * row, line, palette.muted, _SMALL) for row, line in enumerate(lines)]
        cells = ("tp", "fp") if index == 0 else ("fn", "tn") if index == len(found) - 1 else ("", "")
        counts = (zone.positives, zone.cells.tpr), (zone.negatives, zone.cells.fpr)
        for y, cell, (count, share) in zip(levels, cells, counts, strict=False):
            fill, ink = (palette.cells[cell], palette.on_cells[cell]) if cell else (palette.border, palette.ink)
            across, up = cell_width / 2 - 1.5, cell_height / 2 - 1.5
            left, right, bottom, upper = (np.array([edge]) for edge in (x - across, x + across, y - up, y + up))
            layers += [
                Bars(left, right, bottom, upper, fill, rounding=6),
                fitted(x, y + cell_height * 0.12, numbers.count(count), ink, cell_height * 0.36, bold=True),
                fitted(x, y - cell_height * 0.26, numbers.percent(share), ink, min(_SMALL, cell_height / 4)),
            ]
        values = (
            numbers.percent(zone.share),
            numbers.number(zone.value(LIKELIHOOD_RATIO, costs)),
            numbers.percent(zone.value(PROBABILITY, costs)),
        )
        layers += [fitted(x, y, text, palette.ink, 13, bold=True) for y, text in zip(levels[2:], values, strict=True)]
    return layers


def _wrapped(scores: str, width: float) -> list[str]:
    """A range that is too wide breaks before its upper end."""
    found = re.fullmatch(r"(.{2,}?) ((?:< )?\S+)", scores)
    return list(found.groups()) if found and text_width(scores, _SMALL) > width else [scores]
