"""Model: the logistic regression behind each combined score."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, cast

from roccore.analysis import Analysis, Result
from roccore.i18n import N_, _
from roccore.present.fields import ends, interval_fields
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import estimates, joining, numbers
from roccore.present.text.formula import formula_text
from roccore.present.text.references import Sentence

if TYPE_CHECKING:
    from roccore.stats.models.combination import LogisticModel

_EVENTS_A_COEFFICIENT = 10


def _models(analysis: Analysis) -> list[tuple[Result, "LogisticModel"]]:
    return [
        (result, cast("LogisticModel", result.sample.fitted.model))
        for result in analysis.results
        if result.sample.fitted and result.sample.score in result.dataset.source.combinations
    ]


def terms(analysis: Analysis) -> Sheet | None:
    models = _models(analysis)
    rows: list[list[Value]] = []
    for result, model in models:
        before = None
        for term in model.terms(analysis.settings.methods.level):
            name = term.score
            if term.category is not None:
                name = _("{column}: {category} against {reference}").format(column=name, **asdict(term))
            key = term.score if term.category is None else f"{term.score} = {term.category}"
            odds = [None] * 3 if term.undefined else [term.odds_ratio, *term.ci]
            # The test and the AUC are for the whole column, so they stand once.
            is_first = term.score != before and not math.isnan(term.p)
            adds = [term.p, term.auc_without, result.curve.auc - term.auc_without] if is_first else [None] * 3
            rows.append([result.name, Term(key, name), term.coefficient, *odds, *adds])
            before = term.score
        rows.append([result.name, Term("intercept", _("Intercept")), model.intercept, *[None] * 6])
    fields = [
        Field("curve", _("Curve")),
        Field("term", _("Term")),
        Field("coefficient", _("Coefficient"), "number"),
        Field("odds_ratio", _("Adjusted odds ratio"), "number"),
        *(Field(each.key, each.heading, "number") for each in interval_fields(analysis, "odds_ratio_")),
        Field("p", _("p"), "p"),
        Field("auc_without", _("AUC without it"), "rate"),
        Field("auc_added", _("AUC added"), "rate"),
    ]
    notes = [_("An odds ratio is for one unit. Each p is for dropping that column, and the AUCs are cross-validated.")]
    notes += [joining.sentences([_formula(result), *_cautions(result, model)]) for result, model in models]
    return Sheet("terms", _("Terms of the model"), fields, rows, joining.lines(notes), name_columns=2) if rows else None


def _shown_terms(analysis: Analysis) -> Sheet | None:
    sheet = terms(analysis)
    if sheet is None or len(_models(analysis)) > 1:
        return sheet
    return replace(sheet.only(*(field.key for field in sheet.fields[1:])), name_columns=1)


def _in_window(analysis: Analysis) -> Sheet | None:
    """The drawer is low, so the two AUCs lead, where they are seen without scrolling."""
    sheet, models = _shown_terms(analysis), _models(analysis)
    if sheet is None or len(models) > 1:
        return sheet
    [(result, model)] = models
    aucs = {"auc": numbers.rate(result.curve.auc), "apparent": numbers.rate(model.apparent_auc)}
    return replace(
        sheet, title=_("{name}: cross-validated AUC {auc}, apparent {apparent}").format(name=result.name, **aucs)
    )


def performance(analysis: Analysis) -> Sheet | None:
    rows: list[list[Value]] = [
        [result.name, model.rows, result.curve.auc, *ends(analysis.auc_interval(result)), model.apparent_auc]
        for result, model in _models(analysis)
    ]
    fields = [
        Field("curve", _("Curve")),
        Field("rows", _("Rows"), "count"),
        Field("auc", _("Cross-validated AUC"), "rate"),
        *interval_fields(analysis, "auc_"),
        Field("apparent_auc", _("Apparent AUC"), "rate"),
    ]
    note = _("Report the cross-validated AUC. The apparent one is measured on the rows that the formula was fitted to.")
    return Sheet("model", _("AUC of the model"), fields, rows, note) if rows else None


def _formula(result: Result) -> str:
    assert result.sample.fitted
    return formula_text(result.name, result.sample.fitted.formula)


def _cautions(result: Result, model: "LogisticModel") -> Iterator[str]:
    if model.is_separated:
        text = _(
            "Some values of the columns occur in one class only, so ordinary odds ratios would be infinite. "
            "Firth's penalty keeps them finite; their size is very uncertain."
        )
        yield Sentence(text, "firth")
    if model.collinear:
        text = _("These terms repeat what those before them say, and so have a coefficient of 0: {terms}.")
        yield text.format(terms=joining.items(model.collinear))
    if model.events < _EVENTS_A_COEFFICIENT * model.size:
        text = _("The smaller class has only {events:,} rows for {size} coefficients, so the formula is unsteady.")
        yield text.format(events=model.events, size=model.size)


def _json(analysis: Analysis) -> Json:
    return {
        "combinations": [
            {
                "name": result.sample.score,
                "file": result.dataset.name,
                "rows": model.rows,
                "intercept": model.intercept,
                "auc": result.curve.auc,
                "apparent_auc": model.apparent_auc,
                "separated": model.is_separated,
                "variance_factor": model.variance_factor,
                "terms": [
                    asdict(term) | {"ci": list(term.ci), "undefined": term.undefined or None}
                    for term in model.terms(analysis.settings.methods.level)
                ],
            }
            for result, model in _models(analysis)
        ]
    }


def _odds_ratios(model: "LogisticModel") -> str:
    if model.is_robust:
        return _("Odds ratios have Wald intervals and tests, with robust standard errors.")
    return _("Odds ratios have Wald intervals, and columns were tested by likelihood ratio.")


def _methods(analysis: Analysis) -> Iterator[str]:
    for result, model in _models(analysis):
        text = _("“{name}” combined {columns} by logistic regression, fitted to {rows:,} complete rows.")
        yield text.format(name=result.name, columns=joining.series(model.categories), rows=model.rows)
        yield _formula(result)
        yield from _cautions(result, model)
        yield _odds_ratios(model)
        text = _(
            "Its curve is from stratified 10-fold cross-validation, with any clusters kept whole (apparent AUC {auc}). "
            "As the folds share training rows, variances were multiplied by {factor:.2f}, and by {paired:.2f} in "
            "paired tests."
        )
        factors = {"factor": model.variance_factor, "paired": model.paired_variance_factor}
        yield text.format(auc=numbers.rate(model.apparent_auc), **factors)


def _in_paper(analysis: Analysis) -> Sheet | None:
    sheet = _shown_terms(analysis)
    title = _("Logistic regression behind the combined score")
    return sheet and estimates.for_paper(replace(sheet, title=title), analysis.settings.methods.level)


def _paper_methods(analysis: Analysis) -> Iterator[str]:
    """The table's note has the formula, and the results have the apparent AUC."""
    for result, model in _models(analysis):
        text = _("The score “{name}” combined {columns} by logistic regression on {rows:,} complete observations.")
        yield text.format(name=result.name, columns=joining.series(model.categories), rows=model.rows)
        yield from _cautions(result, model)
        yield _odds_ratios(model)
        text = _(
            "The score's accuracy was estimated by stratified 10-fold cross-validation. As the folds share training "
            "data, variances were multiplied by {factor:.2f}, and by {paired:.2f} in paired tests."
        )
        yield text.format(factor=model.variance_factor, paired=model.paired_variance_factor)
        if result.curve.clustered:
            yield _("Each cluster was kept within one fold.")


def _results(analysis: Analysis) -> Iterator[str]:
    for result, model in _models(analysis):
        text = _("The combined score {name} had a cross-validated AUC of {auc}, against an apparent AUC of {apparent}.")
        yield text.format(
            name=result.name, auc=numbers.rate(result.curve.auc), apparent=numbers.rate(model.apparent_auc)
        )


SECTION = Section(
    "model",
    N_("Model"),
    (
        Table("terms", N_("Terms of the model"), terms, "with-curves", in_window=_in_window, printed=_shown_terms),
        Table("model", N_("AUC of the model"), performance, "with-curves", printed=performance),
    ),
    why_not=lambda analysis: None if _models(analysis) else _("This needs a combined score. Use “Combine scores”."),
    json=_json,
    methods=_methods,
    paper=Paper((_in_paper,), _results, _paper_methods),
)
