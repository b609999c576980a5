"""Where the table is among a file's rows: titles above it, its header, footers below. For text and workbooks alike."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from roccore.data.readers.total_rows import is_a_case
from roccore.data.table.numbers import MISSING, MISSING_AMONG_NUMBERS, is_number
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _

Row = Sequence[str]  # trimmed cells

SAMPLE_ROWS = 300
FOOTER_ROWS = 30

_BLANKS = frozenset(MISSING + MISSING_AMONG_NUMBERS)
_DASHES = "-–—"
_BOUND = re.compile(r"[<>≤≥~]=?\s*[-+]?[.,]?\d")
_STATISTIC = re.compile(
    "mean|average|avg|median|mittelwert|moyenne|promedio|sd|std|stdev|min|max|minimum|maximum|平均|平均值|均值",
    re.IGNORECASE,
)
_TOTAL = (
    "(?:grand |sub)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|gesamtergebnis|count|合计|总计|总和|合計|итого"
)
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC.pattern})(?:$|\s*[:：(=]| [^\W\d])", re.IGNORECASE)
_ALSO_A_NAME = re.compile(r"(?:min|max|sd)(?:$| )", re.IGNORECASE)  # a first name, or initials
_REMARK = re.compile(r"\S+\s+\S+\s+\S|[:：©]|^[*(\[]|^[-=_]{3}|^(?:end|eof)\b|\brows?\b", re.IGNORECASE)


def is_empty(row: Row) -> bool:
    return not any(row)


def outer_cells(row: Row) -> Row:
    """Of a very long row, its two ends are enough to tell names, data and footers apart."""
    return row if len(row) <= 500 else [*row[:400], *row[-100:]]


class Body:
    """What the columns of some rows usually hold."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = [row for row in rows if any(row)]
        self.width = max(map(len, self.rows), default=0)
        self.counts: list[Counter[str]] = [Counter(column) for column in zip_longest(*self.rows)]
        for counts in self.counts:
            del counts[None]
        self.used: list[int] = []
        self.numeric: list[int] = []
        self.classes: list[int] = []  # a few words, repeated
        for place, counts in enumerate(self.counts):
            values = [(cell, count) for cell, count in counts.items() if cell not in _BLANKS]
            filled = sum(count for _cell, count in values)
            if filled * 4 > len(self.rows):
                self.used.append(place)
            some = values[-40:]
            in_figures = sum(count for cell, count in some if _is_figure(cell))
            if in_figures and in_figures * 2 >= sum(count for _cell, count in some):
                self.numeric.append(place)
            elif values and sum(count for _cell, count in values if count > 1) >= max(2, filled * 0.6):
                self.classes.append(place)

    def recurs(self, row: Row, place: int) -> bool:
        """The cell is also in rows that differ from this one."""
        cell = _cell(row, place)
        return cell not in _BLANKS and self.counts[place][cell] > self.rows.count(row)

    def _is_class(self, row: Row, place: int) -> bool:
        """A name that is merged over two rows recurs too, but never beside a number."""
        alike = (other for other in self.rows if _cell(other, place) == _cell(row, place))
        return self.recurs(row, place) and (not self.numeric or any(any(map(_is_figure, other)) for other in alike))

    def fits(self, row: Row) -> bool:
        """Surely a row of data."""
        figures = [cell for place in self.numeric if (cell := _cell(row, place)) not in _BLANKS]
        words = [(place, cell) for place in self.classes if (cell := _cell(row, place)) not in _BLANKS]
        known = sum(self.counts[place][cell] > 1 for place, cell in words)
        if sum(map(bool, row)) * 2 <= len(self.used) or not all(map(_is_figure, figures)):
            return False
        return (bool(figures) or (not self.numeric and known > 0)) and known * 2 >= len(words)

    def could_name(self, row: Row) -> bool:
        filled = sum(map(bool, row))
        if filled < min(2, len(self.used) - (not _cell(row, 0))) or filled * 2 < len(self.used) or not filled:
            return False
        if any(self._is_class(row, place) for place in self.classes if not is_number(_cell(row, place))):
            return False
        # Notes beside the table are no evidence, and a class such as ">50K" may name its column of probabilities.
        numeric = sorted({*self.numeric} & {*self.used}) or self.numeric
        classes = {
            cell
            for place in self.used
            if len(self.counts[place]) <= 5 and not _is_figure(_cell(row, place))
            for cell in self.counts[place]
        }
        cells = [cell for place in numeric if (cell := _cell(row, place)) not in _BLANKS]
        figures = [cell for cell in cells if is_number(cell) or (_is_figure(cell) and cell not in classes)]
        if not figures:
            return bool(cells) or not self.numeric
        # Classes or years as names, as in "label,0,1,2".
        if not all(map(str.isdecimal, figures)) or not all(_cell(row, place) for place in self.used[1:]):
            return False
        rising = all(float(left) < float(right) for left, right in pairwise(figures))
        return rising and filled > len(figures) and (len(figures) > 1 or len(cells) > 2)


@dataclass(frozen=True)
class Outline:
    header: int | None  # the place of the row of names
    start: int  # the place of the first row after the titles and the header


def find_outline(rows: Sequence[Row], lines: Sequence[int], header_line: int | None) -> Outline:
    """`lines` are the rows' numbers in the file, and `header_line` is what the user said, as in `File.header`."""
    if header_line:
        if header_line not in lines or is_empty(rows[lines.index(header_line)]):
            message = _("Line {line} holds no column names. Give the line that does, or 0 if there is none.")
            raise ChoiceNeeded(message.format(line=header_line), field="header", ways_out=[WayOut("header", "1")])
        header = lines.index(header_line)
        return _under(header, rows, Body(rows[header + 1 :]))
    body = Body(rows[:SAMPLE_ROWS])
    filled = [place for place, row in enumerate(rows[:SAMPLE_ROWS]) if any(row)]
    first = next((place for place in filled if body.fits(rows[place])), None)
    above = filled if first is None else [place for place in filled if place < first]
    if header_line is None:
        if named := [place for place in above if body.could_name(rows[place])]:
            # Of equally full rows, the one nearest to the data; without numbers nothing shows where the data begin.
            nearest = 1 if body.numeric and first is not None else -1
            best = max(named, key=lambda place: (_naming_rank(rows[place], body), nearest * place))
            return _under(best, rows, body)
        if first is not None and _numbers_the_columns(rows[first], lines[first], body):
            return Outline(first, first + 1)
    titles = [place for place in above if _is_title(rows[place], body)]
    return Outline(None, next((place for place in filled if place not in titles), 0))


def count_footer(last_rows: Sequence[Row], body: Body) -> int:
    """How many of a file's last rows are totals or remarks, or empty rows among those."""
    start = len(last_rows)
    for place in reversed(range(len(last_rows))):
        row = last_rows[place]
        if is_empty(row):
            continue
        apart = any(map(is_empty, last_rows[max(place - 8, 0) : place])) and _one_gap(last_rows)
        if not _is_footer(row, body, apart):
            break
        start = place
    summaries = [place for place in range(start, len(last_rows)) if _STATISTIC.match(_first(last_rows[place]))]
    if summaries == [start] and start and any(last_rows[start - 1]) and _ALSO_A_NAME.match(_first(last_rows[start])):
        start += body.fits(last_rows[start])  # a real minimum or maximum comes with other summary rows
    return len(last_rows) - start if any(map(any, last_rows[:start])) else 0


def _one_gap(rows: Sequence[Row]) -> bool:
    """Empty rows separate a footer only if they do not occur throughout the file."""
    return any(any(above) and any(below) for above, below in pairwise(rows))


def _is_footer(row: Row, body: Body, apart: bool) -> bool:
    cells = [(place, cell) for place, cell in enumerate(row) if cell]
    place, first = cells[0]
    if _is_figure(first) or first in _BLANKS or (place < body.width and body.recurs(row, place)):
        return False
    if any(body.recurs(row, other) for other in body.classes):
        return False
    if _SUMMARY.match(first):
        if place in body.used and place not in body.numeric and _is_a_name(row, first, body):
            return False
        return place not in body.classes or body.counts[place][first] <= 1
    if any(_is_figure(cell) for other, cell in cells if other in body.numeric):
        return apart and (place in body.numeric or first.endswith(":"))
    if len(cells) == 1 and place == 0 and len(row) < len(body.used):
        return apart or place in body.numeric or _REMARK.search(first) is not None
    return apart or (place <= min(body.used, default=0) and _REMARK.search(first) is not None)


def _is_a_name(row: Row, name: str, body: Body) -> bool:
    """Whether a row named like a summary is data, such as a company called Total."""
    kind = "extreme" if name[:3].lower() in ("min", "max") else "average" if _STATISTIC.match(name) else "total"
    others = [other for other in body.rows if not _SUMMARY.match(_first(other))]
    return is_a_case(row, others, body.numeric, kind, whole=row in body.rows)


def _is_title(row: Row, body: Body) -> bool:
    cells = [(place, cell) for place, cell in enumerate(row) if cell]
    place, first = cells[0]
    return len(cells) == 1 and not _is_figure(first) and first not in _BLANKS and not body.recurs(row, place)


def _under(header: int, rows: Sequence[Row], body: Body) -> Outline:
    has_units = len(rows) > header + 2 and any(rows[header + 1]) and _is_units(rows[header + 1], body)
    return Outline(header, header + 1 + has_units)


def _is_units(row: Row, body: Body) -> bool:
    """Text such as "ng/ml" under the names of numbers, and nothing or a dash under the others."""
    cells = {
        place: cell
        for place, cell in enumerate(row)
        if cell.strip(_DASHES) or (cell and place < body.width and body.counts[place][cell] > 1)
    }
    if any(_is_figure(cell) or cell in _BLANKS or body.recurs(row, place) for place, cell in cells.items()):
        return False
    if not cells:
        return len(row) > 1
    if all(cell[0] in "([" for cell in cells.values()):
        return not set(cells).isdisjoint(body.numeric)
    return len(cells) < len(body.used) and set(cells) <= set(body.numeric)


def _naming_rank(row: Row, body: Body) -> tuple[bool, int]:
    filled = sum(_cell(row, place).strip(_DASHES)[:1] not in "([" for place in body.used)
    return not any(map(is_number, row)) and filled >= len(body.used) - 1, filled


def _numbers_the_columns(row: Row, line: int, body: Body) -> bool:
    """pandas writes 0, 1, 2 … above columns that have no names."""
    names = list(row[1:] if not row[0] else row)
    if names != [str(place) for place in range(len(names))]:
        return False
    if not row[0]:  # above an index, or else a first row whose score is missing
        return all(cell.isdigit() or not is_number(cell) for cell in body.counts[0])
    others = [[cell for cell in counts if cell not in _BLANKS] for counts in body.counts]
    if not any(len(cells) > 2 and sum(map(str.isdigit, cells)) == 1 for cells in others):
        return False
    if any(body.counts[place][name] > 1 and len(body.counts[place]) > 3 for place, name in enumerate(names)):
        return False
    message = _("Line {line} ({cells}) could be column names or data. Give its number if it holds names, or else 0.")
    raise ChoiceNeeded(
        message.format(line=line, cells=", ".join(names[:5])),
        field="header",
        candidates=(str(line), "0"),
        ways_out=[WayOut("header", str(line))],
    )


def _is_figure(cell: str) -> bool:
    return is_number(cell) or _BOUND.match(cell) is not None


def _first(row: Row) -> str:
    return next(filter(None, row), "")


def _cell(row: Row, place: int) -> str:
    return row[place] if place < len(row) else ""
