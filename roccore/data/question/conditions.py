"""Which rows of a table meet a condition, and the truth and the filters that are made from that."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.condition import RANGE, Condition
from roccore.data.question.truth import Labels
from roccore.data.samples.account import Exclusion, Mask, exclude_where
from roccore.data.table import arrow, numbers
from roccore.data.table.categories import Categories, blocks, categories, number_text
from roccore.data.table.column import Column, Words
from roccore.data.table.column_names import listed, match_column
from roccore.data.table.dates import Dates, date_text, is_dates, read_dates, typed_period
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.labels import fold
from roccore.settings import DateOrder, Source, TextRule

READING = ("date_order", "text_rules")  # the fields of `Source` that `judge` takes, for a row of `steps`

_MOST_WORDS = 10_000  # that are looked at one by one
_BOUND = re.compile(r"([<>≤≥]=?)\s*(.+)")

Span = tuple[Any, Any]  # the lowest and the highest that a typed value covers: a whole day, say


@dataclass(frozen=True, eq=False)
class Verdict:
    holds: Mask  # false where `missing`
    missing: Mask
    condition: Condition  # with the column's exact name

    @property
    def fails(self) -> Mask:
        return ~(self.holds | self.missing)

    def unjudged(self) -> tuple[Exclusion, ...]:
        return exclude_where(self.missing, "no-value", self.condition.column)


def find_condition(table: Table, text: str) -> Condition:
    """Parsed, with the column's exact name."""
    condition = Condition.parse(text, table.names)
    if name := match_column(table.names, condition.column):
        return replace(condition, column=name)
    message = _("The condition “{condition}” names no column of {file}. The nearest names are: {names}.")
    names = _nearest(condition.column, table.names)
    raise InputError(message.format(condition=condition.text, file=table.name, names=names))


def condition_columns(table: Table, texts: str | Iterable[str], *_reading: object) -> list[str]:
    return [find_condition(table, text).column for text in ([texts] if isinstance(texts, str) else texts)]


def judge(
    table: Table, text: str, date_order: DateOrder | None = None, text_rules: Mapping[str, TextRule] | None = None
) -> Verdict:
    condition = find_condition(table, text)
    [column] = table.fetch([condition.column])
    dates, missing = read_dates(column, date_order), column.missing()
    if condition.operator in ("=", "!="):
        holds = _among(column, dates, condition, text_rules or {}, missing)
        holds = holds if condition.operator == "=" else ~holds
    elif dates or column.numbers is not None or column.codes is None:
        span = _span(column, dates, condition.values[0])
        if span is None:
            raise _no_such_value(column, dates, condition, condition.values[0])
        holds = _compare(column, dates, _test(condition.operator, span), text_rules or {}, missing)
    else:
        holds = _by_rank(column, condition)
    return Verdict(holds & ~missing, missing, condition)


def count_rows(table: Table, text: str, *reading: Any) -> tuple[int, int, int]:
    """How many rows meet the condition, fail it, and have no value."""
    verdict = judge(table, text, *reading)
    holds, missing = int(np.count_nonzero(verdict.holds)), int(np.count_nonzero(verdict.missing))
    return holds, len(verdict.holds) - holds - missing, missing


def truth_if(table: Table, text: str, *reading: Any) -> Labels:
    verdict = judge(table, text, *reading)
    if not verdict.holds.any():
        raise _one_sided(_("No row has {condition}, so none is positive."), table, verdict, reading[0])
    if not verdict.fails.any():
        raise _one_sided(_("Every row has {condition}, so none is negative."), table, verdict, reading[0])
    codes = verdict.holds.view(np.int8) - verdict.missing.view(np.int8)
    return Labels(verdict.condition.text, Categories(("negative", "positive"), codes), verdict.unjudged(), "positive")


def rows_where(table: Table, texts: Sequence[str], *reading: Any) -> tuple[Exclusion, ...]:
    verdicts = [judge(table, text, *reading) for text in texts]
    for verdict in verdicts:
        if not verdict.holds.any():
            raise _one_sided(_("No row has {condition}, so the filter leaves nothing."), table, verdict, reading[0])
    if len(verdicts) > 1 and not np.all([verdict.holds for verdict in verdicts], axis=0).any():
        conditions = "; ".join(verdict.condition.text for verdict in verdicts)
        raise InputError(_("No row meets all of these filters: {conditions}.").format(conditions=conditions))
    return tuple(
        exclusion
        for verdict in verdicts
        for exclusion in (*exclude_where(verdict.fails, "filter", verdict.condition.text), *verdict.unjudged())
    )


def for_new_data(table: Table, source: Source) -> Source:
    """A word that a condition lists and the new file lacks is no typing mistake: the first file had it."""

    def trimmed(text: str) -> str | None:
        condition = find_condition(table, text)
        [column] = table.fetch([condition.column])
        if condition.operator not in ("=", "!=") or is_dates(column):
            return text
        words = _spellings(column)
        kept = tuple(
            value
            for value in condition.values
            if fold(value) in words or _places(column, value) or _span(column, None, value.split(RANGE)[0])
        )
        return str(replace(condition, values=kept)) if kept else text if condition.operator == "=" else None

    truth = source.positive_if and (trimmed(source.positive_if) or source.positive_if)
    return replace(source, positive_if=truth, where=tuple(filter(None, map(trimmed, source.where))))


def _test(operator: str, span: Span) -> Callable[[Any], Any]:
    low, high = span
    tests: dict[str, Callable[[Any], Any]] = {
        "<": lambda cells: cells < low,
        "<=": lambda cells: cells <= high,
        ">": lambda cells: cells > high,
        ">=": lambda cells: cells >= low,
        "=": lambda cells: cells == low if low == high else (cells >= low) & (cells <= high),
    }
    return tests[operator]


def _number(text: str) -> Any:
    """A Python number, so that NumPy compares in the column's own type."""
    if not numbers.is_number(text):
        return None
    return numbers.parse(numbers.in_plain_digits(arrow.from_texts([text])), ".")[0].item()


def _span(column: Column, dates: Dates | None, text: str) -> Span | None:
    if dates:
        return typed_period(text, dates.order, column.name)
    labelled = (number for number, label in column.value_labels.items() if fold(label) == fold(text))
    number = next(labelled, _number(text))
    if column.numbers is not None and column.numbers.dtype == np.bool_:
        number = {"true": 1, "false": 0}.get(fold(text), number)
    return None if number is None else (number, number)


def _among(
    column: Column, dates: Dates | None, condition: Condition, rules: Mapping[str, TextRule], missing: Mask
) -> Mask:
    holds, chosen = np.zeros(len(column), np.bool_), np.zeros(len(column.words), np.bool_)
    spellings = _spellings(column) if dates is None else {}
    for value in condition.values:
        ends = [_span(column, dates, end.strip()) for end in value.split(RANGE, 1)]
        first, last = ends[0], ends[-1]
        if first and last and (dates or column.numbers is not None):
            test = _test("=", (first[0], last[1]))
            if len(ends) == 2:
                holds |= _compare(column, dates, test, rules, missing, (first[0], last[1]))
            elif dates:
                chosen |= test(dates.of_words)
            else:
                holds |= test(column.numbers)
        elif (same := spellings.get(fold(value)) or _places(column, value)) or (first and last and not dates):
            chosen[same] = True
        else:
            raise _no_such_value(column, dates, condition, value)
    return holds | _of_rows(column, chosen) if chosen.any() else holds


def _spellings(column: Column) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, word in enumerate(column.words if len(column.words) <= _MOST_WORDS else ()):
        places.setdefault(fold(word), []).append(place)
    return places


def _places(column: Column, value: str) -> list[int]:
    """Among many words, such as ids."""
    lowered = arrow.compute().utf8_lower(Words.of(column.words).array)
    places: list[int] = np.flatnonzero(
        arrow.among(lowered, arrow.compute().utf8_lower(arrow.from_texts([value])))
    ).tolist()
    return places


def _of_rows(column: Column, of_words: Mask) -> Mask:
    rows, lookup = np.zeros(len(column), np.bool_), np.append(of_words, False)
    if column.codes is not None:
        for block in blocks(len(column)):
            np.take(lookup, column.codes[block], out=rows[block], mode="wrap")
    return rows


def _compare(
    column: Column,
    dates: Dates | None,
    test: Callable[[Any], Any],
    rules: Mapping[str, TextRule],
    missing: Mask,
    inside: Sequence[Any] = (),
) -> Mask:
    """Text among the numbers or dates follows the user's rules. Rows that these leave out are added to `missing`."""
    extremes: NDArray[Any] = np.array(["0001", "9999"], "datetime64[s]") if dates else np.array([-np.inf, np.inf])
    chosen = test(dates.of_words) if dates else np.zeros(len(column.words), np.bool_)
    omitted = np.zeros_like(chosen)
    unsettled: list[str] = []
    ruled = {fold(text): rule for text, rule in rules.items()}
    for place in np.flatnonzero(np.isnat(dates.of_words)).tolist() if dates else range(len(column.words)):
        word = column.words[place]
        rule = ruled.get(fold(word))
        if rule is None and not dates and (answer := _for_bound(word, test, inside)) is not None:
            chosen[place] = answer
        elif rule := rule or ruled.get("*"):
            omitted[place], chosen[place] = rule == "omit", test(extremes[int(rule == "highest")])
        elif len(unsettled := [*unsettled, word]) == 100:
            break
    if unsettled:
        raise _not_comparable(column, unsettled)
    if omitted.any():
        missing |= _of_rows(column, omitted)
    if dates and column.numbers is not None:
        missing |= ~np.isnan(column.numbers)
    holds = _of_rows(column, chosen) if chosen.any() or dates else np.zeros(len(column), np.bool_)
    if not dates and column.numbers is not None:
        holds |= test(column.numbers)
    return holds


def _for_bound(word: str, test: Callable[[Any], Any], inside: Sequence[Any]) -> bool | None:
    """The answer for a cell such as ">89", if it is the same for every number that the cell may stand for."""
    match = _BOUND.fullmatch(word)
    if match is None or (limit := _number(match[2])) is None:
        return None
    far = np.inf if match[1][0] in ">≥" else -np.inf
    near = np.nextafter(limit, far) if match[1] in ("<", ">") else limit
    points = [near, far, *(point for point in inside if min(near, far) <= point <= max(near, far))]
    answers = {bool(test(point)) for point in points}
    return answers.pop() if len(answers) == 1 else None


def _by_rank(column: Column, condition: Condition) -> Mask:
    """Words have no order unless the file declares one: by the alphabet, "high" would be below "low"."""
    if not column.ordered:
        message = _("The condition “{condition}” needs an order, but “{column}” holds words. List those wanted: {like}")
        like = Condition(column.name, "=", tuple(column.words[:2]))
        raise InputError(message.format(condition=condition.text, column=column.name, like=like))
    places = _spellings(column).get(fold(condition.values[0]))
    if not places:
        raise _no_such_value(column, None, condition, condition.values[0])
    return _of_rows(column, _test(condition.operator, (places[0], places[-1]))(np.arange(len(column.words))))


def _nearest(wanted: str, among: Sequence[str]) -> str:
    folded = {fold(name): name for name in among[:_MOST_WORDS]}
    from difflib import get_close_matches

    close = get_close_matches(fold(wanted)[:200], folded, 3) or get_close_matches(fold(wanted)[:200], folded, 8, 0)
    return listed([folded[name] for name in close])


def _contents(column: Column, dates: Dates | None) -> str:
    if dates:
        ends = date_text(np.nanmin(dates.of_words)), date_text(np.nanmax(dates.of_words))
    elif (found := categories(column, 12)) or column.numbers is None:
        values = found.values if found else column.words
        text = _("“{column}” holds: {values}.") if values else _("“{column}” is empty.")
        return text.format(column=column.name, values=listed(values))
    else:
        ends = number_text(np.nanmin(column.numbers)), number_text(np.nanmax(column.numbers))
    return _("“{column}” goes from {low} to {high}.").format(column=column.name, low=ends[0], high=ends[1])


def _one_sided(message: str, table: Table, verdict: Verdict, date_order: DateOrder | None) -> InputError:
    [column] = table.fetch([verdict.condition.column])
    contents = _contents(column, read_dates(column, date_order))
    return InputError(f"{message.format(condition=verdict.condition.text)} {contents}")


def _no_such_value(column: Column, dates: Dates | None, condition: Condition, value: str) -> InputError:
    words = [*column.value_labels.values(), *column.words[:_MOST_WORDS]]
    if dates:
        message = _("In the condition “{condition}”, “{value}” is not a date. {contents}")
    elif words and (column.numbers is None or condition.operator in ("=", "!=")):
        message = _("In the condition “{condition}”, no row has “{value}”. The nearest values are: {values}.")
        return InputError(message.format(condition=condition.text, value=value, values=_nearest(value, words)))
    else:
        message = _("In the condition “{condition}”, “{value}” is not a number. {contents}")
    return InputError(message.format(condition=condition.text, value=value, contents=_contents(column, dates)))


def _not_comparable(column: Column, words: Sequence[str]) -> ChoiceNeeded:
    message = _(
        "“{column}” holds text that the condition cannot compare: {values}. "
        "Rank it lowest or highest, or leave those rows out."
    )
    return ChoiceNeeded(
        message.format(column=column.name, values=listed(words)),
        field="text_rules",
        candidates=words,
        column=column.name,
        ways_out=[WayOut("text", "lowest", "highest", "omit", key=words[0])],
    )
