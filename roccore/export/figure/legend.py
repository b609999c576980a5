"""A figure's legend, set in points: a sample, a name and a detail for each entry, in as many columns as fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from roccore.export.figure.text_metrics import LEADING, Lettering
from roccore.present.plot.figure import Area, Entry, Layer, Line, Text
from roccore.present.plot.palette import Palette

# In font sizes.
_SAMPLE = 2.2
_GAP = 0.6
_BEFORE_DETAIL = 0.9
_BETWEEN_COLUMNS = 1.4
_BETWEEN_ROWS = 0.15
_SHORTEST_NAME = 6


@dataclass(frozen=True)
class _Row:
    entry: Entry
    name: str
    detail: str  # empty when it has gone under the name


class Legend:
    """No wider than `room`. Names are broken into lines, and one too long for three is cut."""

    def __init__(self, entries: Sequence[Entry], lettering: Lettering, room: float, *, columns: bool = False) -> None:
        self._lettering = lettering
        em = lettering.size
        self._indent = (_SAMPLE + _GAP) * em
        details = max(
            (lettering.width(entry.detail) + _BEFORE_DETAIL * em for entry in entries if entry.detail), default=0.0
        )
        names = max((lettering.width(entry.name) for entry in entries if entry.detail), default=0.0)
        words = room - self._indent
        stacked = words - details < min(names, _SHORTEST_NAME * em)
        self._rows = [self._row(entry, words, None if stacked else details) for entry in entries]
        self.broken = any("\n" in row.name for row in self._rows)  # an entry takes more than one line
        self.cramped = details - _BEFORE_DETAIL * em > words  # even a detail does
        self._detail_at = max(
            (lettering.width(row.name) + _BEFORE_DETAIL * em for row in self._rows if row.detail), default=0.0
        )
        widths = (
            self._detail_at + lettering.width(r.detail) if r.detail else lettering.width(r.name) for r in self._rows
        )
        self._pitch = self._indent + max(widths, default=0.0) + _BETWEEN_COLUMNS * em
        across = max(1, int((room + _BETWEEN_COLUMNS * em) // self._pitch)) if columns else 1
        down = max(1, math.ceil(len(entries) / across))
        self._columns = [self._rows[start : start + down] for start in range(0, len(entries), down)]
        self.width = max(0.0, len(self._columns) * self._pitch - _BETWEEN_COLUMNS * em)
        self.height = max((sum(map(self._height, column)) for column in self._columns), default=0.0)

    def layers(self, left: float, top: float, palette: Palette) -> Iterator[Layer]:
        em = self._lettering.size
        for index, column in enumerate(self._columns):
            x, y = left + index * self._pitch, top
            for row in column:
                middle = y - (LEADING + _BETWEEN_ROWS) * em / 2
                yield _sample(row.entry, x, middle, em)
                for line, words in enumerate(row.name.splitlines()):
                    yield Text(x + self._indent, middle - line * LEADING * em, words, palette.ink, "left")
                if row.detail:
                    yield Text(x + self._indent + self._detail_at, middle, row.detail, palette.ink, "left")
                y -= self._height(row)

    def _row(self, entry: Entry, words: float, details: float | None) -> _Row:
        wrapped = self._lettering.wrapped
        if not entry.detail:
            return _Row(entry, wrapped(entry.name, words, 3), "")
        if details is None:
            return _Row(entry, wrapped(entry.name, words, 3) + "\n" + wrapped(entry.detail, words), "")
        return _Row(entry, wrapped(entry.name, words - details + 0.01, 3), entry.detail)

    def _height(self, row: _Row) -> float:
        return self._lettering.height(row.name or " ") + _BETWEEN_ROWS * self._lettering.size


def rectangle(left: float, bottom: float, right: float, top: float, colour: str, opacity: float) -> Area:
    return Area(np.array([left, right, right, left]), np.array([bottom, bottom, top, top]), colour, opacity)


def _sample(entry: Entry, x: float, y: float, em: float) -> Layer:
    if entry.stroke:
        return Line(np.array([x, x + _SAMPLE * em]), np.array([y, y]), entry.stroke)
    return rectangle(x, y - 0.35 * em, x + _SAMPLE * em, y + 0.35 * em, entry.fill, entry.opacity)
