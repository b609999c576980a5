"""Matplotlib's legend, with the details in a column of their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib import legend
from matplotlib.artist import Artist
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Patch
from matplotlib.text import Annotation

from roccore.export.figure.drawing import stroked
from roccore.export.figure.text_metrics import Font
from roccore.present.plot.figure import Entry

_BLANK = " "  # keeps the height of a row that has no name

# In font sizes.
_HANDLE = 2.2
_HANDLE_GAP = 0.6
_DETAIL_GAP = 0.9
_COLUMN_GAP = 1.4
_LINE_PITCH = 1.09  # of Matplotlib's text in Arial


class Legend:
    """At most `room` points wide. With `columns`, it takes as many as fit.

    A name is broken only if it is wider than that by itself; before that, each detail goes under its name.
    """

    def __init__(
        self, canvas: Canvas, entries: Sequence[Entry], font: Font, room: float, *, columns: bool = False
    ) -> None:
        self._canvas, self._font, em = canvas, font, font.size
        indent = (_HANDLE + _HANDLE_GAP) * em
        self._details = [entry.detail for entry in entries]
        details = max(font.width(detail) + _DETAIL_GAP * em if detail else 0.0 for detail in self._details)
        self.cramped = details - _DETAIL_GAP * em > room - indent  # even a detail takes more than one line
        longest = max(font.width(entry.name) if entry.detail else 0 for entry in entries)
        self.broken = max(font.width(entry.name) for entry in entries) > room - indent
        if room - indent - details >= longest:
            names = [font.wrapped(each.name, room - indent + 0.01, 3) or _BLANK for each in entries]
        else:
            parts = (filter(None, (entry.name, entry.detail)) for entry in entries)
            names = ["\n".join(font.wrapped(part, room - indent, 3) for part in each) for each in parts]
            details, self._details = 0.0, [""] * len(entries)
        self.wrapped = any("\n" in name for name in names)
        widths = np.array([font.width(name) for name in names])
        pitch = indent + widths.max() + details + _COLUMN_GAP * em
        count = min(len(entries), max(1, int((room + _COLUMN_GAP * em) // pitch))) if columns else 1
        before_details = np.array_split(widths * list(map(bool, self._details)), count)  # as Matplotlib fills columns
        self._offsets = [column.max() + _DETAIL_GAP * em for column in before_details for _row in column]
        self._legend = legend.Legend(
            canvas,
            [_handle(entry, font) for entry in entries],
            names,
            loc="upper left",
            prop=font.properties,
            ncols=count,
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            labelspacing=0.3,
            handlelength=_HANDLE,
            handletextpad=_HANDLE_GAP,
            columnspacing=_COLUMN_GAP + details / em,
        )
        box = self._legend.get_window_extent()
        width, self.height = box.width * 72 / canvas.dpi, box.height * 72 / canvas.dpi
        self.width = width + max(0, before_details[-1].max() + details - np.array_split(widths, count)[-1].max())

    def draw(self, left: float, top: float, colour: str) -> None:
        """Add it to the canvas, with its upper left corner at this many points from the page's lower left."""
        self._legend.set_bbox_to_anchor((left / 72, top / 72), self._canvas.dpi_scale_trans)
        self._canvas.add_artist(self._legend)
        for name, detail, offset in zip(self._legend.get_texts(), self._details, self._offsets, strict=True):
            name.set_color(colour)
            if detail:
                rise = name.get_text().count("\n") * _LINE_PITCH * self._font.size / 2  # from the name's last baseline
                text = Annotation(detail, name.get_position(), (offset, rise), name.get_transform(), "offset points")
                text.set(color=colour, fontproperties=self._font.properties, zorder=self._legend.zorder + 1)
                self._canvas.add_artist(text)


def briefly(entries: Sequence[Entry]) -> Sequence[Entry]:
    """With the words that the details share said once, over them."""
    heading = next((entry.brief[0] for entry in entries if entry.brief), None)
    if heading is None:
        return entries
    rows = (replace(entry, detail=entry.brief[1]) if entry.brief else entry for entry in entries)
    return [Entry("", fill="none", opacity=0, detail=heading), *rows]


def _handle(entry: Entry, font: Font) -> Artist:
    if entry.stroke:
        return stroked([], [], entry.stroke, font)
    return Patch(facecolor=entry.fill, alpha=entry.opacity, edgecolor="none")
