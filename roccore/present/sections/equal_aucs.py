"""Compare: one test that the AUCs of three or more scores of the same cases are all equal."""

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from roccore.analysis import Analysis, Result, comparing
from roccore.analysis.partners import share_rows
from roccore.data.samples.sample import shared_rows
from roccore.i18n import N_, _
from roccore.present.json_values import Json, outcome_json
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet
from roccore.present.text import joining
from roccore.stats.inference.compare import paired_tests

if TYPE_CHECKING:
    from roccore.stats.inference.equal_aucs import Equality


def _curves(analysis: Analysis) -> tuple[Result, ...]:
    """The scores of the active score's rows, if there are three; otherwise all, as models or files may be paired."""
    if comparing.has_too_many_scores(analysis):
        return ()
    same = tuple(each for each in analysis.results if share_rows(each, analysis.active))
    alike = (each for each in analysis.results if each.sample.design_key == analysis.active.sample.design_key)
    return same if len(same) > 2 else tuple(each for each in alike if not each.dataset.is_multiclass)


def _why_not(analysis: Analysis) -> str | None:
    return None if len(_curves(analysis)) > 2 else _("This needs three or more scores of the same cases.")


def _test(analysis: Analysis) -> "tuple[Equality, int] | None":
    """The outcome, and the number of rows that have every score."""
    curves = _curves(analysis)

    def compute() -> "tuple[Equality, int] | None":
        from roccore.stats.inference.equal_aucs import equal_aucs

        tests = [test for test in comparing.area_tests(analysis) if test.a in curves and test.b in curves]
        factor = max(
            each.sample.paired_variance_factor for each in curves
        )  # one for all pairs, or they would not agree
        if factor == 1 and not comparing.reference(analysis) and all(test.without_partner == (0, 0) for test in tests):
            pairs = [test.outcome for test in tests]
            sample = next((each.sample for each in curves if each.curve.clustered), curves[0].sample)
        elif all(test.partners is None for test in tests):
            sample = reduce(lambda common, other: shared_rows(common, other)[0], (each.sample for each in curves))
            columns = [shared_rows(each.sample, sample)[0].scores for each in curves]
            directions = [each.direction for each in curves]
            pairs = paired_tests(
                sample.is_positive,
                columns,
                directions,
                censoring=sample.censoring,
                variance_factors=[factor] * len(curves),
                **sample.design,
            )
        else:
            return None
        clusters = None if sample.clusters is None else len(np.unique(sample.clusters))
        return equal_aucs(pairs, len(curves), clusters), sample.account.used

    return analysis.remember(("equal AUCs", curves), compute) if len(curves) > 2 else None


def _methods(analysis: Analysis) -> Iterator[str]:
    if _test(analysis):
        yield _("DeLong's chi-square tested whether all the AUCs are equal, on the rows that have every score.")
        if any(each.curve.clustered for each in _curves(analysis)):
            yield _("It used Obuchowski's covariance for clusters, and Hotelling's F for its p value.")


def _sheet(analysis: Analysis) -> Sheet | None:
    if not (found := _test(analysis)):
        return None
    outcome, rows = found
    fields = [
        Field("curves", _("Curves")),
        Field("rows", _("Rows"), "count"),
        Field("chi_square", "χ²", "number"),
        Field("df", _("Degrees of freedom"), "count"),
        Field("p", "p", "p"),
    ]
    row = (joining.items(each.name for each in _curves(analysis)), rows, outcome.chi_square, outcome.df, outcome.p)
    note = joining.sentences((*_methods(analysis), _(outcome.undefined)))
    return Sheet("equal-aucs", _("Are all the AUCs equal?"), fields, [row], note)


def _json(analysis: Analysis) -> Json:
    found, names = _test(analysis), [each.name for each in _curves(analysis)]
    return {"equal_aucs": found and {"curves": names, "rows": found[1], **outcome_json(found[0])}}


SECTION = Section(
    "equal-aucs",
    N_("Compare"),
    (Table("equal-aucs", N_("Test of equal AUCs"), _sheet, "with-curves", printed=_sheet),),
    why_not=_why_not,
    json=_json,
    methods=_methods,
)
