"""A column cut into bands of a number or into periods of the calendar."""

from collections.abc import Sequence
from decimal import ROUND_FLOOR, Decimal
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.table.categories import Categories, blocks, number_codes, number_text
from roccore.data.table.column import code_type
from roccore.labels import label_key

QUARTILES = "quartiles"
PERIODS = ("day", "week", "month", "quarter", "year")
_SAMPLED = 1 << 15


def parse_edges(texts: Sequence[str]) -> list[float] | None:
    """Ascending and distinct; `None` unless all are numbers."""
    keys = sorted({label_key(text.replace("−", "-")) for text in texts})
    return None if any(is_word for is_word, _number, _word in keys) else [number for _word, number, _text in keys]


def bands(name: str, numbers: NDArray[Any], edges: Sequence[float]) -> Categories:
    """A value on an edge is in the band above. Values are compared in their own type."""
    codes = np.zeros(len(numbers), code_type(len(edges) + 1))
    for block in blocks(len(numbers)):
        part, own = numbers[block], codes[block]
        for edge in edges:
            own += (part >= edge).view(np.int8)
        own -= (part != part).view(np.int8)
    texts = [number_text(float(edge)) if isinstance(edge, float) else str(edge) for edge in edges]
    between = (f"{low} ≤ {name} < {high}" for low, high in pairwise(texts))
    return Categories((f"{name} < {texts[0]}", *between, f"{name} ≥ {texts[-1]}"), codes)


def quartile_edges(numbers: NDArray[Any], frequencies: NDArray[Any] | None) -> tuple[str, ...]:
    """Short numbers that divide the values as their usual, interpolated quartiles do. Ties may leave fewer."""
    if frequencies is None:
        total = sum(int(np.count_nonzero(numbers[block] == numbers[block])) for block in blocks(len(numbers)))
    else:
        known = np.flatnonzero((numbers == numbers) & (frequencies > 0))
        order = known[np.argsort(numbers[known])]
        values, reached = numbers[order], np.cumsum(frequencies[order])
        total = int(reached[-1]) if len(order) else 0
    edges = []
    for quarter in (1, 2, 3) if total else ():
        rank = -(-(total - 1) * quarter // 4)
        if frequencies is None:
            values, place = _sorted_around(numbers, rank, total)
        else:
            place = int(np.searchsorted(reached, rank, "right"))
        value = values[place]
        first = int(np.searchsorted(values, value))
        if np.isfinite(value):
            edges.append(_shortest_above(values[first - 1], value) if first else str(value))
    return tuple(dict.fromkeys(edges))


def _sorted_around(numbers: NDArray[Any], rank: int, total: int) -> tuple[NDArray[Any], int]:
    """A run of the sorted numbers that holds this rank and the next smaller number, and the rank's place in it.

    A sample suggests a narrow run, so that only a few of many rows are sorted.
    """
    if total > 8 * _SAMPLED:
        sample = np.sort(numbers[:: len(numbers) // _SAMPLED])
        sample = sample[sample == sample]
        if len(sample):
            middle, reach = len(sample) * rank // total, _SAMPLED // 100
            start = min(middle - reach, int(sample.searchsorted(sample[middle])) - 1)
            low, high = sample.take([start, middle + reach], mode="clip")
            below, parts = 0, []
            for block in blocks(len(numbers)):
                part = numbers[block]
                is_below = part < low
                below += int(np.count_nonzero(is_below))
                parts.append(part.compress((part <= high) & ~is_below))
            run, place = np.sort(np.concatenate(parts)), rank - below
            if 0 <= place < len(run) and (run[0] < run[place] or not below):
                return run, place
    return np.sort(numbers), rank  # NaN sorts last


def _shortest_above(below: Any, value: Any) -> str:
    exact = Decimal(str(value + 0))
    for place in range(0, int(exact.as_tuple().exponent), -1) if np.isfinite(below) else ():
        short = exact.scaleb(-place).to_integral_value(ROUND_FLOOR).scaleb(place)
        if float(short) > below:
            return f"{short:f}"
    return f"{exact:f}"


def periods(dates: NDArray[np.datetime64], period: str, limit: int) -> Categories | None:
    """The periods that occur, earliest first; `None` past `limit`. Weeks are those of ISO 8601, from Monday."""
    days = dates.astype("datetime64[D]", copy=False)
    known = ~np.isnat(days)
    if not known.any():
        return Categories((), np.full(len(days), -1, np.int8))
    # The calendar is worked out for each day of the span, since that is far quicker than for each row.
    numbers = days.view(np.int64)
    first, last = int(numbers.min(initial=2**62, where=known)), int(numbers.max())
    offsets = np.where(known, numbers - first, last - first + 1)
    occurs = np.zeros(last - first + 2, np.bool_)
    occurs[offsets] = True
    occurring = np.flatnonzero(occurs[:-1])
    found = number_codes(_starts((occurring + first).astype("datetime64[D]"), period).view(np.int64), limit)
    if found is None:
        return None
    lookup = np.full(len(occurs), -1, found[1].dtype)
    lookup[occurring] = found[1]
    return Categories(tuple(_period_name(day, period) for day in found[0].astype("datetime64[D]")), lookup[offsets])


def _starts(days: NDArray[np.datetime64], period: str) -> NDArray[np.datetime64]:
    if period == "week":
        weekdays = (days.view(np.int64) + 3) % 7  # day 0 was a Thursday
        monday: NDArray[np.datetime64] = days - weekdays.astype("timedelta64[D]")
        return monday
    unit = {"day": "D", "month": "M", "quarter": "3M", "year": "Y"}[period]
    return days.astype(f"datetime64[{unit}]").astype("datetime64[D]")


def _period_name(start: Any, period: str) -> str:
    day = start.item()
    week = day.isocalendar()
    return {
        "day": str(day),
        "week": f"{week.year}-W{week.week:02}",
        "month": f"{day.year}-{day.month:02}",
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "year": str(day.year),
    }[period]
