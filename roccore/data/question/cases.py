"""Whether two sets of rows hold the same cases, and which row is whose partner.

Two cohorts may each be numbered from 1, so equal ids are not enough. The evidence is ids that no numbering would
produce twice, or truths that agree in a pattern too irregular to come from sorting.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from roccore.cache import Cache
from roccore.data.guess import names
from roccore.data.question.layouts import Layout
from roccore.data.samples.account import Rows
from roccore.data.table.categories import distinct, word_counts
from roccore.data.table.column_names import find_column, match_column
from roccore.data.table.table import Column, Table
from roccore.stats.core.arrays import take

POSITION = "position"  # as an id: the nth row of one set is the nth of the other

_CASE = names.Kind("pid", alone="patient subject participant case sample specimen record image item query 患者 样本")
_MOST_IDS = 3
_SEARCHED = 50  # columns
_SAMPLE = 2000  # ids whose spelling is looked at
_ENOUGH_BITS = 16  # truths agree by chance less than once in 65,000
_LONGEST_PERIOD = 11  # a case and ten controls, over and over
_NOWHERE = np.empty(0, np.int64)

# From the most to the least telling. The four after "same" share cases, but cannot be paired.
Verdict = Literal["same", "other-weights", "other-truth", "repeated", "few", "unsure", "different"]
Key = tuple[tuple[str, ...], tuple[str, ...]]  # the id columns on each side


@dataclass(frozen=True, eq=False)
class Cases:
    rows: Rows  # of the table, ascending
    truth: Rows  # for each of them: a code that both sides share, or -1


@dataclass(frozen=True, eq=False)
class Partners:
    verdict: Verdict
    by: tuple[str, ...] = ()  # the id columns; none for position
    by_other: tuple[str, ...] = ()  # as the second table calls them
    rows: tuple[Rows, Rows] = (_NOWHERE, _NOWHERE)  # of each table, partner for partner
    shared: int = 0  # ids that both sides have
    conflicts: int = 0  # those of them whose truth differs


def named_ids(table: Table, wanted: str | None) -> tuple[str, ...]:
    """The columns that `Source.id` names: one, or several with commas between them."""
    if not wanted or (wanted == POSITION and wanted not in table.names):
        return ()
    parts = [wanted] if match_column(table.names, wanted) else wanted.split(",")
    return tuple(find_column(table, part, "id") for part in parts)


def likely_ids(layout: Layout) -> list[str]:
    """The columns that may identify a case, going by the first rows. Row numbers come last."""
    found = [
        name
        for name, profile in list(layout.roles.profiles.items())[:_SEARCHED]
        if profile.count > 3
        and not profile.fractional
        and name not in names.FOLD
        and (
            profile.is_identifier
            or name in _CASE
            or (not profile.numeric and profile.count > 20 and name not in names.TRAIT and name not in names.SCORE)
        )
    ]
    return sorted(found, key=lambda name: (_numbers_rows(layout, name), name not in names.IDENTIFIER))[:_MOST_IDS]


def has_repeats(ids: Column, is_all: bool) -> bool:
    """The first rows of a large shuffled table hold only a few cases twice, so there one is enough."""
    different = len(ids.words) + (0 if ids.numbers is None else len(distinct(ids.numbers)))
    return different < (0.9 if is_all else 1) * int(np.count_nonzero(~ids.missing()))


def _numbers_rows(layout: Layout, name: str) -> bool:
    return layout.roles.profiles[name].numeric and (names.is_generated(name) or name in names.ROW_NUMBER)


@dataclass(frozen=True, eq=False)
class CaseMatcher:
    """For rows of two tables, or of one table twice. It reads the ids once for any number of matches."""

    layouts: tuple[Layout, Layout]
    wanted: tuple[str | None, str | None]  # each side's `Source.id`
    _codes: Cache = field(default_factory=Cache)

    def match(self, a: Cases, b: Cases) -> Partners:
        if "" in self.wanted or not (len(a.rows) and len(b.rows)):
            return Partners("different")
        stated = all(self.wanted)
        found = []
        for key in self.id_columns():
            found.append(self._by_ids(key, a, b, stated))
            if found[-1].verdict == "same":
                return found[-1]
        if found and any(self.wanted):  # the user's ids have the last word
            return min(found, key=lambda each: get_args(Verdict).index(each.verdict))
        in_order = by_position(a, b, stated=stated and not found)
        if in_order.verdict == "same" or not any(self._has_real_ids(each) for each in found):
            found.insert(0, in_order)
        return min(found, key=lambda each: get_args(Verdict).index(each.verdict))

    def _has_real_ids(self, found: Partners) -> bool:
        return not all(_numbers_rows(self.layouts[0], name) for name in found.by)

    def id_columns(self) -> Iterator[Key]:
        """Each id alone, then all together, then with the columns that tell one repetition from another."""
        first, second = self.layouts
        named = [named_ids(layout.table, wanted) for layout, wanted in zip(self.layouts, self.wanted, strict=True)]
        if any(self.wanted) and not any(named):
            return
        ours, theirs = (list(own or likely_ids(layout)) for own, layout in zip(named, self.layouts, strict=True))
        pairs = [(name, own) for name in ours if (own := match_column(theirs, name))]
        if not pairs or (all(named) and len(ours) == len(theirs)):
            pairs = list(zip(ours, theirs, strict=False))
        if not pairs:
            return
        repeats = [(name, name) for name in first.table.names if name in names.FOLD and name in second.table.names]
        tries = [*([[pair] for pair in pairs] if not any(named) else []), pairs, pairs + repeats[:_MOST_IDS]]
        yield from dict.fromkeys((tuple(name for name, _own in one), tuple(own for _name, own in one)) for one in tries)

    def _by_ids(self, key: Key, a: Cases, b: Cases, stated: bool) -> Partners:
        from roccore.data.guess.join_keys import row_codes

        first, second = (layout.table for layout in self.layouts)
        codes = self._codes.get(key, lambda: row_codes(first, second, dict(zip(*key, strict=True))))
        ours, theirs = take(codes[0], a.rows), take(codes[1], b.rows)
        size = int(max(ours.max(initial=0), theirs.max(initial=0))) + 2  # the last place is for rows without an id
        times = [word_counts(side, size) for side in (ours, theirs)]
        in_both = (times[0] > 0) & (times[1] > 0)
        found = Partners("different", *key, shared=int(np.count_nonzero(in_both)))
        if not found.shared:
            return found
        ids = _spellings(first, key[0][0], a.rows[np.flatnonzero(in_both[ours])[:_SAMPLE]])
        is_distinctive = stated or not _is_numbering(ids, found.shared)

        once_each = (times[0] == 1) & (times[1] == 1)
        if np.count_nonzero(once_each) * 2 < min(len(ours), len(theirs)):
            most = found.shared * 2 >= min(np.count_nonzero(side) for side in times)
            return replace(found, verdict="repeated" if most else "few") if is_distinctive else found

        here = np.flatnonzero(once_each[ours])
        place_of = np.empty(size, np.int64)
        place_of[theirs] = np.arange(len(theirs))
        there = place_of[ours[here]]
        agree, conflicts, by_chance = _agreement(a.truth[here], b.truth[there])
        found = replace(found, rows=(a.rows[here[agree]], b.rows[there[agree]]), conflicts=conflicts)
        if conflicts > by_chance / 4:  # more than a few corrected labels
            return replace(found, verdict="other-truth") if is_distinctive else found
        if not is_distinctive:
            sample = here[:_SAMPLE]
            ids = _spellings(first, key[0][0], a.rows[sample])
            in_order = a.truth[sample][sorted(range(len(ids)), key=ids.__getitem__)]
            if _irregularity(in_order) - _bits(len(ids), conflicts * len(ids) // len(here)) < _ENOUGH_BITS:
                return replace(found, verdict="unsure")
        return replace(found, verdict="same")


def by_position(a: Cases, b: Cases, *, stated: bool = False) -> Partners:
    if not np.array_equal(a.truth, b.truth):
        return Partners("other-truth" if stated else "different")
    is_sure = stated or _irregularity(a.truth) >= _ENOUGH_BITS
    return Partners("same" if is_sure else "unsure", rows=(a.rows, b.rows), shared=len(a.rows))


def _agreement(ours: Rows, theirs: Rows) -> tuple[np.ndarray, int, float]:
    """Which partners agree, how many known truths conflict, and how many would by chance."""
    known = (ours >= 0) & (theirs >= 0)
    size = int(max(ours.max(initial=0), theirs.max(initial=0))) + 1
    one, other = (np.bincount(side[known], minlength=size).astype(float) for side in (ours, theirs))
    conflict = known & (ours != theirs)
    return ~conflict, int(np.count_nonzero(conflict)), float(one.sum() - one @ other / max(one.sum(), 1))


def _irregularity(truth: Rows) -> float:
    """In bits: none for classes that are sorted, or that take turns."""
    periods = range(1, max(2, min(_LONGEST_PERIOD, len(truth) // 3) + 1))
    bits = min(_bits(len(truth[lag:]), int(np.count_nonzero(truth[lag:] != truth[:-lag]))) for lag in periods)
    return bits - math.log2(len(truth) + 1)  # a file sorted by class is no evidence


def _bits(places: int, chosen: int) -> float:
    """The logarithm of the binomial coefficient."""
    return (math.lgamma(places + 1) - math.lgamma(chosen + 1) - math.lgamma(places - chosen + 1)) / math.log(2)


def _spellings(table: Table, name: str, rows: Rows) -> list[tuple[str, int]]:
    """Each id as its letters and its last number: "P-012" is ("P-", 12)."""
    column = table.fetched(name) or table.fetch_keys(name)
    found = []
    for row in rows.tolist():
        parts = re.fullmatch(r"(.*?)(\d{1,15})(?:\.0)?(\D*)", text := column.text(row)[-100:])
        found.append((parts[1] + parts[3], int(parts[2])) if parts else (text, 0))
    return found


def _is_numbering(ids: Sequence[tuple[str, int]], total: int) -> bool:
    """Whether this sample of `total` ids is mostly consecutive."""
    ordered = sorted(set(ids))
    step = 2 * math.ceil(total / max(len(ordered), 1))
    following = sum(one[0] == other[0] and other[1] - one[1] <= step for one, other in pairwise(ordered))
    return 2 * following >= len(ordered) - 1
