"""A column as dates. Every reader gives dates as text, so each distinct text is read once, by Arrow's patterns.

A time counts as it is written, whatever zone follows it.
"""

import re
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roccore.cache import Cache
from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.data.table.categories import blocks
from roccore.data.table.column import Column, Words
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.settings import DateOrder

Moments = NDArray[np.datetime64]  # to the second; NaT where there is no date

_NAT = np.datetime64("NaT", "s")
_SECOND = np.timedelta64(1, "s")
_ORDERS: tuple[DateOrder, DateOrder] = ("day-first", "month-first")
_LAST_SHORT_YEAR = 68  # as in POSIX, 68 is 2068 and 69 is 1969
_MONTHS = arrow.from_texts(["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"])
_NAME = "(?P<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d\d(?:\d\d)?)"
_TIME = (
    r"(?:(?:t|,? +|:)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:[-+]\d\d(?::?\d\d)?)?)?"
)
_DATE_LIKE = rf"\d\D+\d|{_NAME}"  # true of every form, and seen without importing `arrow.compute`
_EITHER_ORDER = rf"^(?P<day>\d\d?)[-/.] ?(?P<month>\d\d?)[-/.] ?{_YEAR}{_TIME}$"
_FORMS = (
    rf"^(?P<year>\d{{4}})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?{_TIME}$",
    _EITHER_ORDER,
    rf"^{_DAY}[-/. ]*{_NAME}[-/., ]*{_YEAR}{_TIME}$",
    rf"^{_NAME}[-/. ]*{_DAY}[-/, ]+{_YEAR}{_TIME}$",
    r"^(?P<year>\d{4})[-/年](?P<month>\d\d?)月?$",
    r"^(?P<month>\d\d?)[-/](?P<year>\d{4})$",
    rf"^{_NAME}[-/., ]*(?P<year>\d{{4}})$",
)

_read: WeakKeyDictionary[Column, Cache] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Dates:
    of_words: Moments  # one for each of the column's words
    codes: NDArray[Any]
    order: DateOrder | None  # of day and month, where the column or the user has said

    def of_rows(self) -> Moments:
        moments: Moments = np.append(self.of_words, _NAT)[self.codes]
        return moments


def is_dates(column: Column) -> bool:
    """Whether most of the column's first distinct texts are dates. Quick."""
    if column.codes is None or not any(re.search(_DATE_LIKE, word.lower()) for word in column.words[:200]):
        return False
    first = arrow.compute().utf8_lower(Words.of(column.words).array[:200])
    found = np.count_nonzero(np.any([arrow.matches(first, form) for form in _FORMS], axis=0))
    numbers = 0 if column.numbers is None else np.count_nonzero(~np.isnan(column.numbers[:200]))
    return bool(found and 2 * found >= len(first) and found >= numbers)


def read_dates(column: Column, order: DateOrder | None = None) -> Dates | None:
    """`None` if it is no column of dates. Asks for the order of day and month where the cells do not show it."""
    if column.codes is None or not is_dates(column):
        return None
    words = Words.of(column.words).array
    day_first, month_first = _read.setdefault(column, Cache()).get("readings", lambda: _readings(words))
    found = [np.count_nonzero(~np.isnat(reading)) for reading in (day_first, month_first)]
    if found[0] != found[1]:
        order = _ORDERS[int(found[1] > found[0])]
    elif order is None and len(differ := np.flatnonzero(day_first.view(np.int64) != month_first.view(np.int64))):
        raise _which_order(column.words[differ[0]], column.name)
    return Dates(month_first if order == "month-first" else day_first, column.codes, order)


def typed_period(text: str, order: DateOrder | None, column: str) -> tuple[np.datetime64, np.datetime64] | None:
    """The first and last second of the year, month, day, minute or second that a user typed."""
    text = " ".join(text.lower().split())
    if re.fullmatch("[0-9]{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    if re.fullmatch("[0-9]{4}", text):
        start = np.datetime64(text, "Y")
    else:
        readings = [reading[0] for reading in _readings(arrow.from_texts([text]))]
        possible = [reading for reading in readings if not np.isnat(reading)]
        if not possible:
            return None
        if order is None and possible[0] != possible[-1]:
            raise _which_order(text, column)
        parts = next(match.groupdict() for form in _FORMS if (match := re.match(form, text)))
        unit = "s" if parts.get("second") else "m" if parts.get("minute") else "D" if parts.get("day") else "M"
        start = possible[-1 if order == "month-first" else 0].astype(f"datetime64[{unit}]")
    following = (start.astype(np.int64) + 1).astype(start.dtype)
    return start.astype(_NAT.dtype), following.astype(_NAT.dtype) - _SECOND


def date_text(moment: np.datetime64) -> str:
    return str(moment.astype(_NAT.dtype)).removesuffix("T00:00:00").replace("T", " ")


def _which_order(text: str, column: str) -> ChoiceNeeded:
    message = _("For “{column}”, does the date {date} have the day first or the month first?")
    return ChoiceNeeded(
        message.format(column=column, date=text),
        field="date_order",
        candidates=_ORDERS,
        column=column,
        ways_out=[WayOut("date_order", *_ORDERS)],
    )


def _readings(texts: Arrow) -> tuple[Moments, Moments]:
    """With the day first, and with the month first."""
    day_first, month_first = np.full((2, len(texts)), _NAT)
    for block in blocks(len(texts)):
        if (plain := _iso(texts[block])) is not None:
            day_first[block] = month_first[block] = plain
            continue
        left = arrow.compute().utf8_lower(texts[block])
        places = np.arange(len(left)) + block.start
        for form in _FORMS:
            matched = arrow.compute().extract_regex(left, form)
            fits = arrow.to_numpy(matched.is_valid())
            if fits.any():
                parts = dict(zip(matched.type.names, arrow.kept(matched, fits).flatten(), strict=True))
                day_first[places[fits]] = month_first[places[fits]] = _moments(parts)
                if form == _EITHER_ORDER:
                    month_first[places[fits]] = _moments({**parts, "day": parts["month"], "month": parts["day"]})
                left, places = arrow.kept(left, ~fits), places[~fits]
    return day_first, month_first


def _iso(texts: Arrow) -> Moments | None:
    """The quick way, for timestamps that a program wrote."""
    try:
        microseconds = arrow.to_numpy(texts.cast(pa.timestamp("us")).view(pa.int64()))
    except pa.ArrowInvalid:
        return None
    return np.asarray(microseconds // 1_000_000).view(_NAT.dtype)


def _moments(parts: dict[str, Arrow]) -> Moments:
    def number(name: str, otherwise: int = 0) -> Any:
        return (
            arrow.to_numpy(arrow.compute().utf8_lpad(parts[name], 1, "0").cast(pa.int64()))
            if name in parts
            else otherwise
        )

    year, day, hour, minute, second = number("year"), number("day", 1), *map(number, ("hour", "minute", "second"))
    year = year + np.where(year <= _LAST_SHORT_YEAR, 2000, np.where(year < 100, 1900, 0))
    month = arrow.to_numpy(arrow.compute().index_in(parts["name"], _MONTHS)) + 1 if "name" in parts else number("month")
    if "half" in parts:
        hour = np.where(arrow.matches(parts["half"], "m"), hour % 12 + 12 * arrow.matches(parts["half"], "p"), hour)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1) * np.timedelta64(1, "D")
    real = (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months) & (hour < 24) & (minute < 60)
    return np.where(real, days.astype(_NAT.dtype) + (hour * 3600 + minute * 60 + second) * _SECOND, _NAT)
