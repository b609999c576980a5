"""Scores that are a column turned into a calibrated probability."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from roccore.data.question.cohort import Cohort
from roccore.data.question.derived import Derived, Score
from roccore.data.question.scores import Values
from roccore.data.question.truth import too_many_classes
from roccore.data.samples.account import separate
from roccore.data.table.column_names import find_column
from roccore.data.table.table import Table
from roccore.errors import InputError
from roccore.i18n import N_, _
from roccore.labels import fold
from roccore.settings import Source

if TYPE_CHECKING:
    from roccore.data.samples.fitted import Formula
    from roccore.stats.models.recalibration import Recalibration

METHODS = {"platt": N_("Platt scaling"), "isotonic": N_("Isotonic regression")}
FEWEST = 5  # rows, or clusters, in each class


def recalibrated_name(column: str, method: str) -> str:
    return f"{column}_{method}"


def recalibrated_scores(table: Table, source: Source) -> Mapping[str, Derived]:
    derived = {}
    for name, parts in source.recalibrations.items():
        if len(parts) != 2 or parts[1] not in METHODS:
            raise InputError(_("“{name}” needs a column, and platt or isotonic.").format(name=name))
        if fold(name) in map(fold, [*table.names, *source.combinations]):
            raise InputError(_("There is a score called “{name}” already.").format(name=name))
        column = find_column(table, parts[0], "recalibrations")
        derived[name] = Derived((column,), partial(_fit, column, parts[1]))
    return derived


def why_not_recalibrate(source: Source) -> str | None:
    if source.frequency or source.counts or source.model or source.time or source.predicted:
        return _(
            "Recalibration needs one row for each case and a plain score: it cannot be used with counts, a long "
            "table, follow-up times or a predicted class."
        )
    return None


def _fit(column: str, method: str, cohort: Cohort) -> Score:
    from roccore.stats.models.recalibration import recalibrate

    source, truth = cohort.source, cohort.truth
    if source.positive is None:
        raise too_many_classes(cohort.labels.name, truth.classes)
    if reason := why_not_recalibrate(source):
        raise InputError(reason)
    values = cohort.values(column)
    missing = [each for part in (truth, values, cohort.weights, cohort.clusters) if part for each in part.exclusions]
    mask = separate([*cohort.filtered, *missing], len(truth.codes))[0]
    used = slice(None) if mask is None else mask
    scores, is_positive = (
        values.numbers[used].astype(np.float64),
        truth.codes[used] == truth.classes.index(source.positive),
    )
    weights, clusters = (part.numbers[used] if part else None for part in (cohort.weights, cohort.clusters))
    if not np.isfinite(scores).all():
        message = _("“{column}” has infinite values, or text that ranks beyond every number. Leave those rows out.")
        raise InputError(message.format(column=column))
    sizes = (own.sum() if clusters is None else len(np.unique(clusters[own])) for own in (is_positive, ~is_positive))
    if min(sizes) < FEWEST:
        raise InputError(
            _("Recalibration needs at least {count} rows, or clusters, in each class.").format(count=FEWEST)
        )

    from roccore.data.samples.fitted import Fitted, Formula, Input

    found, unseen = recalibrate(method, is_positive, scores, weights, clusters, column)
    numbers = np.full(len(truth.codes), np.nan)
    numbers[used] = unseen
    has_gaps = bool(values.exclusions or values.conversion.words)
    term = Input(column, values.conversion, has_gaps, found.slope)
    formula = Formula(found.intercept, (term,), found.on_logit, found.steps)
    return Score(
        Values(numbers, values.exclusions, notices=values.notices),
        truth=truth,  # keeps it out of the tests of AUCs: it ranks as its column does, but for the folds' noise
        fitted=Fitted(formula, found, cross_validated=True),
        frozen=partial(_apply, found, formula),
    )


def _apply(found: "Recalibration", formula: "Formula", cohort: Cohort) -> Score:
    from roccore.data.samples.fitted import Fitted

    values = cohort.values(find_column(cohort.layout.table, formula.inputs[0].column, "recalibrations"))
    with np.errstate(invalid="ignore"):  # in rows that are left out
        numbers = found.apply(values.numbers.astype(np.float64))
    for exclusion in values.exclusions:
        numbers[exclusion.rows] = np.nan
    return Score(Values(numbers, values.exclusions), fitted=Fitted(formula, found))
