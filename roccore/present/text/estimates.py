"""Estimates with their intervals, as papers print them in tables and in sentences."""

import math
from collections.abc import Callable
from dataclasses import replace

from roccore.i18n import _
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import numbers

_PERCENTAGES = ("sensitivity", "specificity", "ppv", "npv", "risk", "share", "probability")


def span(low: float, high: float, write: Callable[[float], str]) -> str:
    """A dash would be misread beside a minus sign."""
    template = _("{low} to {high}") if low < 0 else "{low}–{high}"
    return template.format(low=write(low), high=write(high))


def in_words(value: float, low: float, high: float, level: float, write: Callable[[float], str] = numbers.rate) -> str:
    """Such as "0.782 (95% CI 0.726–0.831)"."""
    if math.isnan(value) or math.isnan(low):
        return write(value)
    text = _("{value} ({level} CI {span})")
    return text.format(value=write(value), level=numbers.level(level), span=span(low, high, write))


def p_in_words(p: float) -> str:
    text = numbers.p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def bare_percent(share: float) -> str:
    return numbers.percent(share).removesuffix("%")


def ratio(value: float) -> str:
    return f"{value:.2f}".replace("-", "−") if value == 0 or 0.01 <= abs(value) < 10 else numbers.number(value)


def for_paper(sheet: Sheet, level: float) -> Sheet:
    """With each interval in brackets after its estimate, rates in percent, and no empty column."""
    fields: list[Field] = []
    columns: list[list[Value]] = []
    for index, field in enumerate(sheet.fields):
        ahead = sheet.fields[index + 1 : index + 3]
        is_end = not field.heading or (index and ahead and not ahead[0].heading)
        if is_end or all(row[index] is None for row in sheet.rows):
            continue
        is_percent = field.key in _PERCENTAGES and field.kind == "rate"
        heading = {"sensitivity": _("Sensitivity"), "specificity": _("Specificity")}.get(field.key, field.heading)
        heading = _("{measure}, %").format(measure=heading) if is_percent else heading
        has_interval = len(ahead) == 2 and not ahead[1].heading
        if has_interval:
            heading = _("{measure} ({level} CI)").format(measure=heading, level=numbers.level(level))
        write = bare_percent if is_percent else ratio if field.key == "likelihood_ratio" else field.text
        fields.append(replace(field, heading=heading))
        columns.append([_cell(write, *row[index : index + 1 + 2 * has_interval]) for row in sheet.rows])
    return replace(sheet, fields=fields, rows=list(zip(*columns, strict=True)))


def _cell(write: Callable[[float], str], value: Value, low: Value = None, high: Value = None) -> Value:
    if value is None or isinstance(value, str):
        return value
    if isinstance(low, int | float) and isinstance(high, int | float) and not math.isnan(low + value):
        return f"{write(value)} ({span(low, high, write)})"
    return write(value)
