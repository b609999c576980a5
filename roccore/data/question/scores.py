"""A column as numbers that can be ranked: scores, weights and frequencies."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.guess import names
from roccore.data.guess.levels import is_scale, suggested_order
from roccore.data.guess.missing_codes import cells_of, far_codes, rows_with
from roccore.data.question.conversion import AS_IT_IS, Cell, Conversion, spellings
from roccore.data.question.percentages import on_one_scale, sign_replacements
from roccore.data.samples.account import Exclusion, Mask, exclude_where
from roccore.data.table.categories import blocks, categories, recode, word_counts
from roccore.data.table.column_names import line_of, listed
from roccore.data.table.table import Column, Table
from roccore.errors import ChoiceNeeded, WayOut, together
from roccore.i18n import _, ngettext
from roccore.labels import fold, label_key
from roccore.settings import PercentRule, TextRule
from roccore.stats.core.arrays import take

MAX_LEVELS = 100
MANY_LEVELS = 30  # no order is proposed for more words than this
ANY = "*"  # in `Source.text_rules`: any other text
_ENDS: dict[TextRule | None, float] = {"lowest": -math.inf, "highest": math.inf}


@dataclass(frozen=True, eq=False)
class Values:
    numbers: NDArray[Any]  # for every row; meaningless in those excluded
    exclusions: tuple[Exclusion, ...] = ()
    levels: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    key: Hashable = None  # what was done to the column's own numbers
    conversion: Conversion = AS_IT_IS


def read_scores(
    table: Table,
    name: str,
    levels: Sequence[str],
    text_rules: Mapping[str, TextRule],
    usable: Mask | None,
    percent: PercentRule | None = None,
) -> Values:
    """Text only needs a rule in `usable` rows: a footer's "n/a (see notes)" has no class and is left out anyway."""
    [column] = table.fetch([name])
    if column.numbers is None and column.codes is None:
        return Values(np.zeros(len(column)), exclude_where(column.missing(), "no-score"))
    if levels or column.numbers is None:
        return _ranks(column, levels, text_rules, usable)
    scaled = on_one_scale(table, column, percent)
    values = _read_numbers(table, scaled, text_rules, usable)
    if replacements := sign_replacements(column, percent):
        words: dict[Cell, float | None] = {str(cell): score for cell, score in values.conversion.words.items()}
        values = replace(values, conversion=Conversion(words, replacements=replacements))
    return values if scaled is column else replace(values, key=(values.key, percent))


def _read_numbers(table: Table, column: Column, text_rules: Mapping[str, TextRule], usable: Mask | None) -> Values:
    assert column.numbers is not None
    numbers = column.numbers.view(np.uint8) if column.numbers.dtype == np.bool_ else column.numbers
    cells: dict[Cell, str] = {word: word for word in column.words}
    if codes := missing_codes(numbers if usable is None else take(numbers, usable), text_rules):
        as_text = column.codes is not None
        cells |= {cell: str(code) for code in codes for cell in ([str(code)] if as_text else cells_of(numbers, code))}
        column, numbers = _codes_as_text(table, column, numbers, codes, text_rules)
    if column.codes is None:
        return Values(numbers, _nan_rows(numbers, "no-score"))
    return _with_text(table, column, numbers, cells, text_rules, usable)


def span(numbers: NDArray[Any]) -> tuple[float, float]:
    """The lowest and highest number; NaN for none."""
    low = high = np.nan
    for block in blocks(len(numbers)):
        low, high = (
            np.fmin(low, float(np.fmin.reduce(numbers[block]))),
            np.fmax(high, float(np.fmax.reduce(numbers[block]))),
        )
    return float(low), float(high)


def missing_codes(numbers: NDArray[Any], rules: Mapping[str, TextRule]) -> list[float]:
    """Numbers that have a rule, and those such as 999 or -99 that lie apart from all the others."""
    ruled: list[float] = [int(text) for text in rules if re.fullmatch("0|-?[1-9][0-9]{0,14}", text)]
    ruled += [float(text) for text in rules if re.fullmatch(r"-?[1-9][0-9]{0,8}\.[0-9]{0,5}[1-9]", text)]
    return sorted({*far_codes(numbers, span(numbers)), *(code for code in ruled if rows_with(numbers, code).any())})


def _codes_as_text(
    table: Table, column: Column, numbers: NDArray[Any], codes: Sequence[float], rules: Mapping[str, TextRule]
) -> tuple[Column, NDArray[Any]]:
    if unruled := [code for code in codes if str(code) not in rules]:  # a rule for any other text is not for these
        message = ngettext(
            "In “{column}”, {code} lies far from the other numbers and may stand for a missing value "
            "(see line {line}). Leave those rows out, or rank it lowest or highest.",
            "In “{column}”, {code} lie far from the other numbers and may stand for missing values "
            "(see line {line}). Leave those rows out, or rank them lowest or highest.",
            len(unruled),
        )
        texts, line = [*map(str, unruled)], line_of(table, min(np.argmax(rows_with(numbers, code)) for code in unruled))
        raise ChoiceNeeded(
            message.format(column=column.name, code=listed(texts), line=line),
            field="text_rules",
            candidates=texts,
            column=column.name,
            ways_out=[
                together(
                    *(WayOut("text", "omit", "highest" if code > 0 else "lowest", key=str(code)) for code in unruled)
                )
            ],
        )
    places = np.full(len(column), -1, np.int32) if column.codes is None else column.codes.astype(np.int32)
    for place, code in enumerate(codes, len(column.words)):
        places[rows_with(numbers, code)] = place
    numbers = np.where(places < 0, numbers, np.nan)
    return replace(column, numbers=numbers, codes=places, words=[*column.words, *map(str, codes)]), numbers


def _nan_rows(numbers: NDArray[Any], key: str) -> tuple[Exclusion, ...]:
    if numbers.dtype.kind == "f" and any(np.isnan(numbers[block]).any() for block in blocks(len(numbers))):
        return exclude_where(np.isnan(numbers), key)
    return ()


def rule_for(text: str, rules: Mapping[str, TextRule]) -> TextRule | None:
    key = fold(text).replace(" ", "")
    return next((rule for word, rule in rules.items() if fold(word).replace(" ", "") == key), rules.get(ANY))


def texts_in(column: Column, usable: Mask | None = None) -> dict[int, int]:
    """How often each of the column's words occurs, by its code, the commonest first."""
    if column.codes is None:
        return {}
    counts = word_counts(column.codes if usable is None else take(column.codes, usable), len(column.words))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return dict(zip(order.tolist(), counts[order].tolist(), strict=True))


def _with_text(
    table: Table,
    column: Column,
    numbers: NDArray[Any],
    cells: Mapping[Cell, str],
    rules: Mapping[str, TextRule],
    usable: Mask | None,
) -> Values:
    """`cells` gives the word for each cell as the file has it, where a code such as 999 is a number."""
    assert column.codes is not None
    counts = texts_in(column, usable)
    ruled = [rule_for(word, rules) for word in column.words]
    chosen = {code: ruled[code] for code in counts}
    if unruled := [code for code, rule in chosen.items() if rule is None]:
        texts = [column.words[code] for code in unruled[:MAX_LEVELS]]
        first = column.codes == unruled[0]
        message = _(
            "“{column}” has text among its numbers: {texts} (see line {line}). "
            "Rank it lowest or highest, or leave those rows out."
        )
        line = line_of(table, np.argmax(first if usable is None else first & usable))
        raise ChoiceNeeded(
            message.format(column=column.name, texts=listed(texts, 6), line=line),
            field="text_rules",
            candidates=texts,
            column=column.name,
            ways_out=[WayOut("text", "lowest", "highest", "omit", key=texts[0] if len(texts) < 4 else ANY)],
        )

    notices = []
    ranked = [(rule, [code for code in chosen if chosen[code] == rule]) for rule in _ENDS]
    if any(codes for _rule, codes in ranked):
        numbers = numbers.copy()
    for rule, codes in ranked:
        if codes:
            numbers[np.isin(column.codes, codes)] = _ENDS[rule]
            count = sum(counts[code] for code in codes)
            if rule == "lowest":
                message = ngettext(
                    "In “{column}”, {texts} ranks below every number ({count:,} row).",
                    "In “{column}”, {texts} ranks below every number ({count:,} rows).",
                    count,
                )
            else:
                message = ngettext(
                    "In “{column}”, {texts} ranks above every number ({count:,} row).",
                    "In “{column}”, {texts} ranks above every number ({count:,} rows).",
                    count,
                )
            texts = [column.words[code] for code in codes]
            notices.append(message.format(column=column.name, texts=listed(texts, 6), count=count))
    exclusions = exclude_where(column.missing(), "no-score") + exclude_where(
        np.isnan(numbers) & (column.codes >= 0), "text-rule"
    )
    conversion = Conversion({cell: _ENDS.get(rule_for(word, rules)) for cell, word in cells.items()})
    return Values(
        numbers, exclusions, (), tuple(notices), tuple(tuple(sorted(codes)) for _rule, codes in ranked), conversion
    )


def _ranks(column: Column, levels: Sequence[str], rules: Mapping[str, TextRule], usable: Mask | None) -> Values:
    found = categories(column, MAX_LEVELS)
    if found is None or (not levels and len(found.values) > MANY_LEVELS and not column.ordered):
        message = _("“{column}” holds text, not scores: its first value is “{text}”. Choose another column.")
        text = column.text(int(np.argmin(column.missing())))
        raise ChoiceNeeded(
            message.format(column=column.name, text=listed([text])),
            field="scores",
            ways_out=[WayOut("score", placeholder="COL")],
        )
    if not levels and column.ordered:
        levels = column.words
    elif not levels and [*map(fold, found.values)] == ["false", "true"]:
        levels = found.values
    place = {label_key(level): rank for rank, level in enumerate(levels)}
    counts = word_counts(found.codes if usable is None else take(found.codes, usable), len(found.values))
    ends: dict[TextRule | None, int] = {"lowest": 0, "highest": len(levels) - 1}

    def rank_of(value: str) -> int:
        return place.get(label_key(value), ends.get(rule_for(value, rules), -1) if levels else -1)

    ranks = [*map(rank_of, found.values)]
    unplaced = [
        value
        for value, count, rank in zip(found.values, counts, ranks, strict=True)
        if count and rank < 0 and not (levels and rule_for(value, rules))
    ]
    if unplaced or len(place) != len(levels):
        order = suggested_order(list({label_key(word): word for word in (*levels, *unplaced)}.values()))
        if not levels:
            message = _("“{column}” holds words: {words}. Confirm their order, from lowest to highest.")
        elif unplaced:
            message = _("The order given for “{column}” has no place for: {words}.")
        else:
            message = _("The order given for “{column}” names a word twice.")
        raise ChoiceNeeded(
            message.format(column=column.name, words=listed(unplaced if levels else order)),
            field="levels",
            candidates=order,
            column=column.name,
            ways_out=[WayOut("levels", ",".join(order))],
        )
    numbers = recode(found.codes, ranks)
    missing = found.codes < 0
    exclusions = exclude_where(missing, "no-score") + exclude_where((numbers < 0) & ~missing, "text-rule")
    words = {cell: rank_of(value) for cell, value in spellings(column, (*levels, *found.values))}
    conversion = Conversion({cell: None if rank < 0 else rank for cell, rank in words.items()}, numeric=False)
    return Values(numbers.astype(np.int32), exclusions, tuple(levels), (), (tuple(ranks), tuple(levels)), conversion)


def is_worded(column: Column) -> bool:
    """Whether an order given for any score is meant for this one."""
    return (column.numbers is None and column.codes is not None) or is_scale(column.words[:MAX_LEVELS])


def read_amounts(table: Table, name: str, field: str, percent: PercentRule | None = None) -> Values:
    """Weights, or with any other `field` whole numbers of rows. Missing ones come back as 0."""
    [column] = table.fetch([name])
    if field == "weight":
        column = on_one_scale(table, column, percent)
    numbers = np.full(len(column), np.nan) if column.numbers is None else column.numbers
    missing = column.missing()
    with np.errstate(invalid="ignore"):
        good = (numbers >= 0) & (np.isfinite(numbers) if field == "weight" else (numbers <= 1e12) & (numbers % 1 == 0))
    if not (good | missing).all():
        row = int(np.argmin(good | missing))
        if field == "weight":
            message = _("“{column}” has “{text}” on line {line}. A weight must be a number, zero or more.")
        else:
            message = _("“{column}” has “{text}” on line {line}. A count must be a whole number from 0 to 10¹².")
        raise ChoiceNeeded(
            message.format(column=name, text=listed([column.text(row)]), line=line_of(table, row)),
            field=field,
            column=name,
        )
    kind = "weight" if field == "weight" else "frequency"
    exclusions = exclude_where(missing, f"no-{kind}") + exclude_where(numbers == 0, f"zero-{kind}")
    numbers = np.where(missing, 0, numbers) if missing.any() else numbers
    return Values(numbers.astype(np.float64 if field == "weight" else np.int64, copy=False), exclusions)


def may_be_confidence(name: str, low: float, high: float) -> bool:
    """A winner's probability is never under a half."""
    in_range = (low >= 0.5 and high <= 1) or (low >= 50 and high <= 100 and name in names.PROBABILITY)
    return name in names.CONFIDENCE or (in_range and name in names.SCORE)
