"""What the beginning of a table shows of ids that come again, so that a large file's ids are seldom read whole."""

import math
from collections.abc import Sequence

import numpy as np

from roccore.data.question.cases import CaseMatcher, has_repeats
from roccore.data.question.layouts import Layout
from roccore.data.samples.account import Rows
from roccore.data.table.categories import categories, distinct, word_counts
from roccore.data.table.table import HEAD_ROWS, Column, Table

_PAIRS = 200  # cases that the beginning of a shuffled table of two models holds twice, on average
_ENOUGH = 15  # cases, for their absence or their number to be no accident


def ids_repeat(table: Table, ids: Sequence[str]) -> bool:
    if any(has_repeats(table.head[name], table.head_is_all) for name in ids):
        return True
    return bool(ids) and not table.head_is_all and any(has_repeats(one, False) for one in _beginning(table, ids))


def rules_out_pairs(layout: Layout, column: str) -> bool:
    """Whether ids that come again plainly do so regardless of this column, as a patient's rows do beside a site."""
    from roccore.data.guess.join_keys import row_codes

    table = layout.table
    keys = [ours for ours, _theirs in CaseMatcher((layout, layout), (None, None)).id_columns()]
    if table.head_is_all or not keys:
        return False
    first = Table.of(_beginning(table, list(dict.fromkeys([column, *(name for key in keys for name in key)]))))
    if (found := categories(first.fetch([column])[0], first.rows)) is None:
        return False
    codes = (row_codes(first, first, {name: name for name in key})[0] for key in keys)
    return not any(_may_pair(ids, found.codes, table.estimated_rows) for ids in codes)


def _beginning(table: Table, names: Sequence[str]) -> list[Column]:
    """Of n shuffled rows, the first m hold about m² / 2n pairs, as in the birthday problem."""
    return table.first_rows(names, max(HEAD_ROWS, math.isqrt(2 * _PAIRS * table.estimated_rows)))


def _may_pair(ids: Rows, values: Rows, total: int) -> bool:
    """Whether, in all `total` rows, most ids may come once under each of two values."""
    known = (ids >= 0) & (values >= 0)
    ids, values = ids[known].astype(np.int64), values[known]
    kinds = int(values.max(initial=0)) + 1

    def count(values: Rows) -> tuple[int, int]:
        """The ids that come once under a value, and those that come more often under one."""
        pairs, times = np.unique(ids * kinds + values, return_counts=True)
        return int(np.count_nonzero(times == 1)), len(distinct(pairs[times > 1] // kinds))

    single, doubled = count(values)
    if doubled >= _ENOUGH and 4 * single < len(ids):
        return False
    sizes = word_counts(values, kinds)
    if (len(ids) ** 2 - int(sizes @ sizes)) // 2 < _ENOUGH * total:  # the other values may begin further down
        return True
    if len(distinct(ids)) == len(ids):
        return False
    by_chance = count(np.random.default_rng(0).permutation(values))[1]
    return doubled < max(_ENOUGH, 0.75 * by_chance)
