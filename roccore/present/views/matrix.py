"""The confusion matrix as a figure."""

from dataclasses import replace

import numpy as np

from roccore.analysis import Analysis, OperatingPoint
from roccore.i18n import _
from roccore.present.matrix_cells import CELLS
from roccore.present.plot.figure import TEXT_SIZE, Axis, Bars, Figure, Layer, Text
from roccore.present.plot.label_placement import shortened, text_width
from roccore.present.plot.palette import Palette
from roccore.present.sections.holdout import rows_name
from roccore.present.text import numbers, phrases
from roccore.present.views.zone_matrix import zone_matrix
from roccore.settings import FigureStyle

_GAP, _CAPTION = 20.0, 22.0
_LEAST = (280.0, 200.0)  # the room in which one matrix and its caption have text of the usual size


def matrix_figure(analysis: Analysis, palette: Palette, style: FigureStyle, width: float, height: float) -> Figure:
    """Its coordinates are units of size, so that the text is known to fit. Validation rows get a matrix too."""
    held = [each for each in analysis.validation_of(analysis.active.key) if each.validation == "rows"]
    layers: list[Layer] = []
    if held:
        across = width >= 1.3 * height
        least_width, least_height = (2 * _LEAST[0] + _GAP, _LEAST[1]) if across else (_LEAST[0], 2 * _LEAST[1] + _GAP)
        scale = max(1, least_width / width, least_height / height)  # the page then shrinks all the text alike
        width, height = width * scale, height * scale
        wide, high = ((width - _GAP) / 2, height) if across else (width, (height - _GAP) / 2)
        corners = ((0, 0), (wide + _GAP, 0)) if across else ((0, high + _GAP), (0, 0))
        for at, corner in zip(analysis.frozen_pair(held[0]), corners, strict=True):
            own = _matrix(analysis, at, palette, style, wide, high - _CAPTION)
            heading = max((each for each in own if isinstance(each, Text)), key=lambda text: text.y)
            middle = wide / 2 if analysis.zones_of(at.result) else heading.x
            own.append(Text(middle, heading.y + _CAPTION, str(rows_name(at.result)), palette.ink, bold=True))
            layers += [_moved(layer, *corner) for layer in own]
    else:
        layers = _matrix(analysis, analysis.operating, palette, style, width, height)
    return Figure(Axis("", 0, width), Axis("", 0, height), layers, title=style.title, framed=False)


def _moved(layer: Layer, x: float, y: float) -> Layer:
    if isinstance(layer, Bars):
        return replace(layer, left=layer.left + x, right=layer.right + x, bottom=layer.bottom + y, top=layer.top + y)
    assert isinstance(layer, Text)
    return replace(layer, x=layer.x + x, y=layer.y + y)


def _matrix(
    analysis: Analysis, at: OperatingPoint, palette: Palette, style: FigureStyle, width: float, height: float
) -> list[Layer]:
    point, active = at.point, at.result
    if analysis.zones_of(active):
        zoned = zone_matrix(analysis, palette, width, height - 20, active)
        if note := phrases.estimated_counts(active):
            zoned.append(Text(width / 2, height - 8, note, palette.muted, size=min(12, 12 * width / text_width(note))))
        return zoned
    rows = {True: _("Truly\npositive"), False: _("Truly\nnegative")}
    columns = {True: _("Called positive"), False: _("Called negative")}
    margin = max(text_width(line) for name in rows.values() for line in name.splitlines()) + 10
    cell_width = (width - margin) / 2
    note = phrases.estimated_counts(active)
    foot = 22 if note else 0
    cell_height = min(cell_width * 0.78, (height - 56 - foot) / 2)
    top = (height - 56 + foot) / 2 + cell_height

    def fitting(texts: list[str], size: float) -> float:
        return min(size, size * (cell_width - 14) / max(text_width(text, size) for text in texts))

    counts = {key: numbers.count(cell.count(point)) for key, cell in CELLS.items()}
    small = fitting([*columns.values(), *(_(cell.name) for cell in CELLS.values())], min(TEXT_SIZE, cell_height / 5))
    large = fitting([text + "0" for text in counts.values()], cell_height * 0.32)
    name = shortened(style.curve_names.get(analysis.active.own_name) or active.score_name, width / 2)
    heading = _("Positive when {condition}").format(
        condition=f"{name} {active.operator} {analysis.operating.threshold_with_unit}"
    )
    size = min(TEXT_SIZE, TEXT_SIZE * width / text_width(heading))
    middle = min(margin + cell_width, width - text_width(heading, size) / 2)
    layers: list[Layer] = [Text(middle, top + 42, heading, palette.ink, size=size)]
    if note:
        note_size = min(small, TEXT_SIZE * width / text_width(note))
        layers.append(Text(width, top - 2 * cell_height - 12, note, palette.muted, align="right", size=note_size))
    for key, cell in CELLS.items():
        x = margin + cell_width * (0.5 if cell.called_positive else 1.5)
        y = top - cell_height * (0.5 if cell.truly_positive else 1.5)
        edges = (
            x - cell_width / 2 + 1.5,
            x + cell_width / 2 - 1.5,
            y - cell_height / 2 + 1.5,
            y + cell_height / 2 - 1.5,
        )
        left, right, bottom, upper = (np.array([edge]) for edge in edges)
        ink = palette.on_cells[key]
        layers += [
            Bars(left, right, bottom, upper, palette.cells[key], key, rounding=6),
            Text(x, y + cell_height * 0.3, _(cell.name), ink, size=small),
            Text(x, y, counts[key], ink, size=large, bold=True),
            Text(x, y - cell_height * 0.3, numbers.percent(cell.share(point)), ink, size=small),
        ]
        if cell.truly_positive:
            layers.append(Text(x, top + 14, columns[cell.called_positive], palette.muted, size=small))
        if cell.called_positive:
            layers.append(Text(0, y, rows[cell.truly_positive], palette.muted, align="left", size=small))
    return layers
