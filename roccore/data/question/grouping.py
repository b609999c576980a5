"""Groups of rows: by a column's values, bands or periods, and several of those crossed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.guess.levels import is_scale, suggested_order
from roccore.data.question import bands
from roccore.data.samples.account import Exclusion, Rows, separate
from roccore.data.table.categories import Categories, blocks, categories, recode, word_counts
from roccore.data.table.column import Column, code_type
from roccore.data.table.column_names import find_column, listed, match_column
from roccore.data.table.dates import is_dates, read_dates
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.labels import class_name, fold, label_key, natural_key
from roccore.settings import DateOrder, Source
from roccore.stats.core.arrays import take

MAX_GROUPS = 100
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"

Bins = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Factor:
    """One column's part in the groups."""

    column: str
    levels: tuple[str, ...]  # in natural order
    ordered: bool  # whether that order means something, as that of months does and that of sites does not
    blank: str | None = None  # the name of the last level, if that holds the blank cells
    stored: Mapping[str, str] = field(default_factory=dict)  # the code behind each level that is a value label


@dataclass(frozen=True, eq=False)
class Grouping:
    factors: tuple[Factor, ...]
    levels: Mapping[str, tuple[int, ...]]  # by group, in the order of the codes: its level of each factor
    codes: Rows  # -1 for a row that is left out

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(self.levels)


def with_named_groups(table: Table, source: Source) -> Source:
    """With each column of the groups by its exact name, and "Month" spelled "month"."""
    columns = [find_column(table, name, "group") for name in source.group_columns]
    bins = {match_column(table.names, name) or name: tuple(map(fold, each)) for name, each in source.bins.items()}
    return replace(source, bins=bins).grouped_by(columns)


def group_rows(table: Table, columns: Sequence[str], bins: Bins, keep_blank: bool, order: DateOrder | None) -> Grouping:
    """`bins` has no quartiles: `with_quartiles` turns those into edges."""
    factors: list[Factor] = []
    levels: list[tuple[int, ...]]
    for column in table.fetch(columns):
        factor, own = _factor(column, bins.get(column.name), order)
        if keep_blank and (own < 0).any():
            factor, own = _with_blank(factor, own)
        factors.append(factor)
        if len(factors) == 1:
            codes, levels = own, [(level,) for level in range(len(factor.levels))]
        else:
            codes, levels = _crossed(codes, levels, own, len(factor.levels))
            if len(levels) > MAX_GROUPS:
                message = _("Crossing {columns} gives more than {limit} groups, too many for a curve each.")
                columns = listed([each.column for each in factors])
                raise ChoiceNeeded(message.format(columns=columns, limit=MAX_GROUPS), field="group", column=column.name)
    names = (class_name([factor.levels[at] for factor, at in zip(factors, each, strict=True)]) for each in levels)
    return Grouping(tuple(factors), dict(zip(names, levels, strict=True)), codes)


def with_quartiles(table: Table, bins: Bins, left_out: Sequence[Exclusion], frequencies: NDArray[Any] | None) -> Bins:
    """The bins with edges in place of "quartiles": those of the rows that the filters keep."""
    found = dict(bins)
    for name in (name for name in bins if _word(bins[name]) == bands.QUARTILES):
        numbers, kept = _numbers(table.fetch([name])[0]), separate(left_out, table.rows)[0]
        times = frequencies
        if kept is not None:
            numbers, times = take(numbers, kept), None if times is None else take(times, kept)
        found[name] = bands.quartile_edges(numbers, times) or ("0",)
    return found


def blank_key(columns: tuple[str, ...], bins: Bins) -> tuple[tuple[str, bool], ...]:
    """Equal for groupings that leave out the same rows: other edges or another period change none."""
    return tuple((name, _word(bins.get(name, ())) in bands.PERIODS) for name in sorted(columns))


def _word(bins: tuple[str, ...]) -> str:
    return bins[0] if len(bins) == 1 else ""


def _factor(column: Column, bins: tuple[str, ...] | None, order: DateOrder | None) -> tuple[Factor, Rows]:
    found, ordered = (_binned(column, bins, order), True) if bins else _by_value(column, order)
    return Factor(column.name, found.values, ordered, stored=found.stored), found.codes


def _by_value(column: Column, date_order: DateOrder | None) -> tuple[Categories, bool]:
    found = categories(column, MAX_GROUPS)
    if found is None:
        message = _("“{column}” has more than {limit} different values, too many for a curve each.")
        bins = bands.QUARTILES if column.numbers is not None else "month" if is_dates(column) else None
        raise ChoiceNeeded(
            message.format(column=column.name, limit=MAX_GROUPS),
            field="group",
            column=column.name,
            ways_out=[WayOut("bins", bins, key=column.name)] if bins else [],
        )
    keys = _own_order(column, found, date_order)
    order = sorted(range(len(found.values)), key=lambda code: keys[code] if keys else natural_key(found.values[code]))
    numbered = all(re.match(r"[<≤>≥]?=? ?-?\d", value) for value in found.values)
    values = tuple(found.values[code] for code in order)
    ordered = Categories(values, recode(found.codes, np.argsort(order)), found.stored)
    return ordered, bool(keys) or numbered


def _own_order(column: Column, found: Categories, order: DateOrder | None) -> Sequence[Any] | None:
    """Keys that sort the values, where the file or their meaning orders them."""
    values = found.values
    if column.ordered and column.numbers is None:
        places = {label_key(word): place for place, word in enumerate(column.words)}
        return [places[label_key(value)] for value in values]
    if found.stored:  # value labels
        return [label_key(found.stored.get(value, value)) for value in values]
    if is_scale(values):
        return list(map(suggested_order(values).index, values))
    for calendar in (_MONTHS, _WEEKDAYS):
        places_of = {name: place for place, word in enumerate(calendar.split()) for name in (word, word[:3])}
        if all(fold(value) in places_of for value in values):
            return [places_of[fold(value)] for value in values]
    try:
        dates = read_dates(Column(column.name, codes=np.arange(len(values)), words=values), order)
    except ChoiceNeeded:  # which of day and month comes first is not worth a question just for the order
        return None
    return np.argsort(np.argsort(dates.of_words, kind="stable")).tolist() if dates else None


def _binned(column: Column, bins: tuple[str, ...], order: DateOrder | None) -> Categories:
    name = column.name
    if (period := _word(bins)) in bands.PERIODS:
        if (dates := read_dates(column, order)) is None:
            message = _("“{column}” holds no dates, so it cannot be divided into periods.").format(column=name)
            raise ChoiceNeeded(message, field="bins", column=name)
        if found := bands.periods(dates.of_words, period, MAX_GROUPS):
            return Categories(found.values, recode(dates.codes, found.codes))
        message = _("The dates in “{column}” fall in more than {limit} such periods. Choose a longer period.")
        longer = bands.PERIODS[bands.PERIODS.index(period) + 1 :]
        ways_out = [WayOut("bins", *longer, key=name)] if longer else []
        raise ChoiceNeeded(message.format(column=name, limit=MAX_GROUPS), field="bins", column=name, ways_out=ways_out)
    edges = bands.parse_edges(bins)
    if not edges or len(edges) >= MAX_GROUPS:
        message = _("The bands of “{column}” must be up to {limit} numbers, such as 50,65, or one of: {words}.")
        words = ", ".join((bands.QUARTILES, *bands.PERIODS))
        raise ChoiceNeeded(message.format(column=name, limit=MAX_GROUPS - 1, words=words), field="bins", column=name)
    found = bands.bands(name, _numbers(column), edges)
    if column.codes is None:
        return found
    # Text among the numbers, such as ">89", fits no band and is not lost: each text is a group after the bands.
    texts = _by_value(replace(column, numbers=None, value_labels={}), order)[0]
    after = recode(texts.codes, np.arange(len(texts.values)) + len(found.values))
    return Categories(found.values + texts.values, np.maximum(found.codes, after))


def _numbers(column: Column) -> NDArray[Any]:
    if column.numbers is None:
        message = _("“{column}” holds no numbers, so it cannot be cut into bands.").format(column=column.name)
        ways_out = [WayOut("bins", *bands.PERIODS, key=column.name)] if is_dates(column) else []
        raise ChoiceNeeded(message, field="bins", column=column.name, ways_out=ways_out)
    return column.numbers


def _with_blank(factor: Factor, codes: Rows) -> tuple[Factor, Rows]:
    name = _("(blank)")
    while name in factor.levels:
        name = f"({name})"
    codes = codes.astype(code_type(len(factor.levels) + 1))
    codes[codes < 0] = len(factor.levels)
    return replace(factor, levels=(*factor.levels, name), blank=name), codes


def _crossed(
    codes: Rows, levels: Sequence[tuple[int, ...]], own: Rows, size: int
) -> tuple[Rows, list[tuple[int, ...]]]:
    """Only the combinations that occur."""
    pairs = np.empty(len(codes), code_type(len(levels) * size + size + 1))
    for block in blocks(len(codes)):
        ours, theirs = codes[block], own[block]
        pairs[block] = np.where((ours | theirs) < 0, -1, ours.astype(pairs.dtype) * size + theirs)
    occurs = word_counts(pairs, len(levels) * size) > 0
    combinations = [(*levels[pair // size], pair % size) for pair in np.flatnonzero(occurs).tolist()]
    return recode(pairs, np.cumsum(occurs) - 1), combinations
