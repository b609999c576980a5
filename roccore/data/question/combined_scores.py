"""Scores that combine several columns by logistic regression."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from roccore.data.question.cohort import Cohort
from roccore.data.question.conversion import Conversion, spellings
from roccore.data.question.derived import Derived, Score
from roccore.data.question.scores import MANY_LEVELS, MAX_LEVELS, Values
from roccore.data.question.truth import too_many_classes
from roccore.data.samples.account import Exclusion, exclude_where, separate
from roccore.data.table.categories import categories, recode, word_counts
from roccore.data.table.column import Column
from roccore.data.table.column_names import find_column
from roccore.data.table.table import Table
from roccore.errors import InputError
from roccore.i18n import _
from roccore.labels import fold, label_key, natural_key
from roccore.settings import Source

if TYPE_CHECKING:
    from roccore.data.samples.fitted import Formula, Input
    from roccore.stats.models.combination import LogisticModel


def combined_scores(table: Table, source: Source) -> Mapping[str, Derived]:
    derived = {}
    for name, wanted in source.combinations.items():
        if fold(name) in map(fold, table.names):
            raise InputError(_("A column is called “{name}”. Give the combination another name.").format(name=name))
        columns = tuple(dict.fromkeys(find_column(table, each, "combinations") for each in wanted))
        derived[name] = Derived(columns, partial(_fit, columns))
    return derived


def holds_categories(column: Column) -> bool:
    """Text, or numbers that the file gives words for. Other numbers are categories only if the user says so."""
    if column.numbers is None or len(column.value_labels) < 2:
        return column.numbers is None and column.codes is not None
    return bool(np.isin(column.numbers[~column.missing()], [*column.value_labels]).all())


def _fit(columns: tuple[str, ...], cohort: Cohort) -> Score:
    from roccore.stats.models.combination import LogisticModel, Predictor

    source, truth, table = cohort.source, cohort.truth, cohort.layout.table
    _check(columns, cohort)
    from roccore.data.samples.fitted import Fitted, Formula

    chosen = {find_column(table, name, "categorical") for name in source.categorical}
    worded = {each.name for each in table.fetch(columns) if holds_categories(each) and each.name not in source.levels}
    read = {name: _read(cohort, name, as_categories=name in chosen | worded) for name in columns}
    own = tuple(exclusion for values in read.values() for exclusion in values.exclusions)
    missing = [exclusion for part in (truth, cohort.weights, cohort.clusters) if part for exclusion in part.exclusions]
    mask = separate([*cohort.filtered, *missing, *own], len(truth.codes))[0]
    used = slice(None) if mask is None else mask

    predictors = [
        Predictor(name, *(_occurring(name, values, used) if name in chosen | worded else (values.numbers[used],)))
        for name, values in read.items()
    ]
    weights, clusters = (part.numbers[used] if part else None for part in (cohort.weights, cohort.clusters))
    model = LogisticModel(truth.codes[used] == truth.classes.index(source.positive), predictors, weights, clusters)
    scores = np.full(len(truth.codes), np.nan)
    scores[used] = model.scores

    formula = Formula(model.intercept, tuple(_input(model, each, read[each.name]) for each in table.fetch(columns)))
    notices = tuple(notice for values in read.values() for notice in values.notices)
    return Score(
        Values(scores, own, notices=notices),
        fitted=Fitted(formula, model, True, model.variance_factor, model.paired_variance_factor),
        frozen=partial(_apply, model, formula),
    )


def _apply(model: "LogisticModel", formula: "Formula", cohort: Cohort) -> Score:
    """The formula as it stands, on other rows."""
    from roccore.data.samples.fitted import Fitted

    columns, exclusions = [], list[Exclusion]()
    for name, known in model.categories.items():
        values = _read(cohort, find_column(cohort.layout.table, name, "combinations"), as_categories=bool(known))
        numbers = values.numbers
        exclusions += values.exclusions
        if known:
            place = {label_key(word): code for code, word in enumerate(known)}
            numbers = recode(numbers, [place.get(label_key(word), -1) for word in values.levels])
            exclusions += exclude_where(numbers < 0, "new-category", name)
        else:
            exclusions += exclude_where(np.isinf(numbers), "text-rule")
        columns.append(numbers)
    with np.errstate(invalid="ignore"):  # in rows that are left out
        scores = model.predict(columns)
    for exclusion in exclusions:
        scores[exclusion.rows] = np.nan
    return Score(Values(scores, tuple(exclusions)), fitted=Fitted(formula, model))


def _check(columns: tuple[str, ...], cohort: Cohort) -> None:
    source = cohort.source
    if source.positive is None:
        raise too_many_classes(cohort.labels.name, cohort.truth.classes)
    if source.label in columns:
        raise InputError(
            _("“{column}” is the true class, so it cannot have a second role.").format(column=source.label)
        )
    if reason := why_not_combine(source):
        raise InputError(reason)


def why_not_combine(source: Source) -> str | None:
    if source.truths:
        return _("Follow-up, screening, fitted scores and the other layouts need a single truth. Choose one.")
    if source.frequency or source.counts:
        return _("Scores cannot be combined from counts: cross-validation needs a row for each case.")
    if source.model:
        return _("Scores cannot be combined in a long table. Give each model a column of its own.")
    if source.time:
        return _("Scores cannot be combined with follow-up times: logistic regression does not allow for censoring.")
    return None


def _read(cohort: Cohort, name: str, *, as_categories: bool) -> Values:
    """Categories are places in `levels`."""
    if not as_categories:
        values = cohort.values(name)
        named = (
            Exclusion("no-other-score", each.rows, name) if each.key == "no-score" else each
            for each in values.exclusions
        )
        return replace(values, exclusions=tuple(named))
    found = categories(cohort.layout.table.fetch([name])[0], MAX_LEVELS)
    if found is None:
        raise _too_many(name)
    return Values(found.codes, exclude_where(found.codes < 0, "no-other-score", name), found.values)


def _occurring(name: str, values: Values, used: "slice | np.ndarray") -> tuple[np.ndarray, tuple[str, ...]]:
    """The codes of the rows in use, and their categories in natural order."""
    codes = values.numbers[used]
    counts = word_counts(codes, len(values.levels))
    present = sorted((word for word, count in zip(values.levels, counts, strict=True) if count), key=natural_key)
    if len(present) > MANY_LEVELS:
        raise _too_many(name)
    return recode(codes, [present.index(word) if word in present else -1 for word in values.levels]), tuple(present)


def _too_many(name: str) -> InputError:
    message = _("“{column}” has more than {most} categories, too many to combine.")
    return InputError(message.format(column=name, most=MANY_LEVELS))


def _input(model: "LogisticModel", column: Column, values: Values) -> "Input":
    from roccore.data.samples.fitted import Input

    coefficients, known = model.coefficients(column.name), model.categories[column.name]
    if not known:
        return Input(
            column.name, values.conversion, bool(values.exclusions or values.conversion.words), coefficients[0]
        )
    by_key = dict(zip(map(label_key, known), coefficients, strict=True))
    cells = {cell: by_key[label_key(word)] for cell, word in spellings(column, known) if label_key(word) in by_key}
    listed = tuple(zip(known, coefficients, strict=True))
    return Input(column.name, Conversion(cells, numeric=False), bool(values.exclusions), categories=listed)
