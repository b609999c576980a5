"""How a cell of the file becomes the number that is compared with the threshold."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from roccore.analysis import Analysis
from roccore.data import confidence
from roccore.data.categories import categories, number_text
from roccore.data.column import Column
from roccore.data.roles import FEW
from roccore.data.scores import is_worded, missing_codes, rule_for, span
from roccore.labels import as_number, label_key
from roccore.settings import Source

T = TypeVar("T")
Cell = str | int | float


@dataclass(frozen=True)
class Recipe:
    words: Mapping[Cell, float | None]  # cells that stand for a number, or for no decision
    numeric: bool  # any other cell is the number that it spells
    may_be_nan: bool = False
    predicted: str = ""  # the column whose class the score is the confidence in
    predictions: Mapping[Cell, bool] = field(default_factory=dict)  # True for the positive class
    certain: int = 0  # against the other class, the score is this minus the confidence


def recipe_of(analysis: Analysis) -> Recipe:
    dataset, sample = analysis.active.dataset, analysis.active.sample
    source = dataset.source
    [column] = dataset.table.fetch([sample.score])
    predicted = dataset.predicted_for(sample.score)
    levels = sample.levels
    if predicted and is_worded(column):
        levels = source.levels.get(sample.score) or source.levels.get("") or tuple(column.words)
    if levels:
        recipe = Recipe(_with_booleans(_ranks(column, levels, source, first=1 if predicted else 0)), numeric=False)
    else:
        ends: dict[str | None, float] = {"lowest": -math.inf, "highest": math.inf}
        words: dict[Cell, float | None] = {word: ends.get(rule_for(word, source.text_rules)) for word in column.words}
        # Without a rule such a code would have been asked about, so the usual file is spared the search.
        ruled = column.numbers if source.text_rules else None
        for code in () if ruled is None else missing_codes(ruled, source.text_rules):
            spellings: tuple[Cell, ...] = (code, str(code)) if column.words else (code,)
            words |= dict.fromkeys(spellings, ends.get(rule_for(str(code), source.text_rules)))
        recipe = Recipe(words, numeric=True, may_be_nan=any(gap.key == "no-score" for gap in sample.gaps))
    if not predicted:
        return recipe

    [classes] = dataset.table.fetch([predicted])
    cells = _distinct(classes)
    codes = dataset.classes_named_by(cells)
    assert codes is not None
    predictions: dict[Cell, bool] = {}
    for row, code in enumerate(codes.tolist()):
        if code >= 0:
            predictions[_cell(cells.text(row), cells)] = code == sample.positive_code
    certain = None if levels or column.numbers is None else confidence.certainty(*span(column.numbers))
    return replace(recipe, predicted=predicted, predictions=_with_booleans(predictions), certain=certain or 0)


def _with_booleans(cells: dict[Cell, T]) -> dict[Cell, T]:
    """What is read here as the words true and false reaches Python and SQLite as 1 and 0."""
    numbers: dict[Cell, T] = {number: cells[word] for number, word in enumerate(("false", "true")) if word in cells}
    return cells | numbers


def _ranks(column: Column, levels: tuple[str, ...], source: Source, first: int) -> dict[Cell, float | None]:
    """Every level, and every other spelling that the file has of one."""
    place = {label_key(level): rank for rank, level in enumerate(levels, first)}
    ends: dict[str | None, int] = {"lowest": first, "highest": first + len(levels) - 1}
    numbers = {label: number_text(number) for number, label in column.value_labels.items()}
    ranks: dict[Cell, float | None] = {}
    for word in (*levels, *column.words):
        cell = _cell(numbers.get(word, word), column)
        if column.codes is not None or not isinstance(cell, str):
            ranks[cell] = place.get(label_key(word), ends.get(rule_for(word, source.text_rules)))
    return dict(sorted(ranks.items(), key=lambda pair: math.inf if pair[1] is None else pair[1]))


def _cell(text: str, column: Column) -> Cell:
    number = as_number(text) if column.codes is None else None
    return text if number is None else int(number) if number.is_integer() else number


def _distinct(column: Column) -> Column:
    """One row for each different cell."""
    if column.codes is not None:
        return replace(column, numbers=None, codes=np.arange(len(column.words)))
    found = categories(replace(column, value_labels={}), FEW)
    assert found is not None
    return replace(column, numbers=np.array([float(value) for value in found.values]))
