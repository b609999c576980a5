"""Compare: a test of the difference in AUC for each pair of curves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from roccore.analysis import Analysis, comparing, paired_scores
from roccore.errors import WayOut
from roccore.i18n import N_, _
from roccore.present.fields import interval_fields, method_term
from roccore.present.json_values import Json, outcome_json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import estimates, joining, numbers
from roccore.present.text.references import Sentence, works_of

_ASK_FOR_PAIRS = (WayOut("reference", placeholder="COL"), WayOut("all_pairs"))
_MOST_NOTES = 3
_MOST_PRINTED = 45  # the pairs of ten curves
_FEW_PRINTED = 10
_MOST_IN_WORDS = 3


def comparisons(analysis: Analysis) -> Sheet | None:
    tests = comparing.area_tests(analysis)
    held_back = ""
    if comparing.has_too_many_scores(analysis) and not comparing.reference(analysis):
        text = _("More than {count} scores are compared only on request: choose a reference score, or every pair.")
        held_back = text.format(count=paired_scores.MOST_SCORES)
    if not (tests or held_back):
        return None
    several = len(tests) > 1
    rows: list[list[Value]] = []
    for test in tests:
        outcome = test.outcome
        rows.append(
            [
                *(test.a.name, test.b.name, _rows(test), *test.aucs),
                *(outcome.difference, outcome.low, outcome.high, outcome.z, outcome.p),
                *([test.p_holm] if several else []),
                Term(outcome.method, _("Not tested")) if test.is_undecided else method_term(outcome.method),
            ]
        )
    notes = [_("{method}.").format(method=name) for name in dict.fromkeys(str(row[-1]) for row in rows)]
    notes += [
        _("{a} and {b} are compared on the {count} rows that have both.").format(
            a=test.a.name, b=test.b.name, count=numbers.count(test.shared_rows)
        )
        for test in tests
        if test.partners is None and test.shared_rows is not None and any(test.without_partner or ())
    ][:_MOST_NOTES]
    notes += list(dict.fromkeys(_pairing_notes(tests)))[: 2 * _MOST_NOTES]
    notes += dict.fromkeys(_(test.outcome.undefined) for test in tests if test.outcome.undefined)
    if several:
        notes.append(_("Holm's p allows for all {count} comparisons.").format(count=numbers.count(len(tests))))
    return Sheet(
        "comparisons",
        _("Differences in AUC"),
        [
            Field("a", _("Curve A")),
            Field("b", _("Curve B")),
            Field("n", _("n"), "count"),
            Field("auc_a", _("AUC of A"), "rate"),
            Field("auc_b", _("AUC of B"), "rate"),
            Field("difference", _("A − B"), "rate"),
            *interval_fields(analysis),
            Field("z", "z", "number"),
            Field("p", "p", "p"),
            *([Field("p_holm", _("Holm's p"), "p")] if several else []),
            Field("method", _("Test")),
        ],
        rows,
        joining.sentences([*notes, held_back]),
        name_columns=2,
        ways_out=next((test.ways_out for test in tests if test.ways_out), _ASK_FOR_PAIRS if held_back else ()),
    )


def _rows(test: comparing.AreaTest) -> int:
    return test.a.sample.account.used + test.b.sample.account.used if test.shared_rows is None else test.shared_rows


def _pairing_notes(tests: Sequence[comparing.AreaTest]) -> Iterator[str]:
    """How the cases of different models, groups or files were paired, or why they were not."""
    for test in tests:
        found, alone = test.partners, test.without_partner
        if found is None:
            continue
        values = {"a": test.a.name, "b": test.b.name, "id": joining.items(found.by)}
        if alone is None:
            if reason := _why_unpaired(found.verdict):
                yield reason.format(count=numbers.count(found.shared), **values)
            continue
        yield (_("Cases were paired by “{id}”.") if found.by else _("Cases were paired by position.")).format(**values)
        if any(alone):
            text = _("{count} cases were compared; {only_a} of {a} and {only_b} of {b} have no partner.")
            counts = {"count": test.shared_rows or 0, "only_a": alone[0], "only_b": alone[1]}
            yield text.format(**values, **{name: numbers.count(count) for name, count in counts.items()})
        if found.conflicts:
            text = _("Ids whose truth differs between {a} and {b} were not paired: {count}.")
            yield text.format(count=numbers.count(found.conflicts), **values)


def _why_unpaired(verdict: str) -> str:
    return {
        "few": _("{a} and {b} have too few cases in common ({count}) for a paired test."),
        "other-truth": _("{a} and {b} give their cases different truths, so they were not paired."),
        "other-weights": _("{a} and {b} weigh or count their cases differently, so they were not paired."),
        "repeated": _("{a} and {b} share values of “{id}”, but those repeat, so they cannot pair the cases."),
    }.get(verdict, "")


def why_not(analysis: Analysis) -> str | None:
    if comparing.has_too_many_scores(analysis) or any(comparing.curve_pairs(analysis)):
        return None
    return _("Tick a second score, group the rows or add a file, and the curves are compared here.")


def _smallest_p_first(analysis: Analysis, most: int | None = None) -> Sheet | None:
    """Among many pairs, nobody would find those that differ."""
    sheet = comparisons(analysis)
    if sheet is None or len(sheet.rows) <= _MOST_PRINTED:
        return sheet
    ps = [test.outcome.p for test in comparing.area_tests(analysis)]
    order = sorted(range(len(ps)), key=lambda row: (math.isnan(ps[row]), ps[row]))[:most]
    note = _("These are the {count} pairs with the smallest p; the exported table has all.")
    notes = [sheet.note, note.format(count=most)] if most else [sheet.note]
    return replace(sheet, rows=[sheet.rows[row] for row in order], note=joining.sentences(notes))


def _printed(analysis: Analysis) -> Sheet | None:
    sheet = _smallest_p_first(analysis, _FEW_PRINTED)
    return sheet and sheet.only("a", "b", "n", "auc_a", "auc_b", "difference", "low", "z", "p", "p_holm")


def _json(analysis: Analysis) -> Json:
    return {
        "comparisons": [
            {
                "a": test.a.name,
                "b": test.b.name,
                **outcome_json(test.outcome),
                "p_holm": test.p_holm,
                "rows": test.shared_rows,
                "auc_a": test.aucs[0],
                "auc_b": test.aucs[1],
                "paired_by": None if test.is_undecided else test.paired_by,
                "without_partner": test.without_partner and list(test.without_partner),
            }
            for test in comparing.area_tests(analysis)
        ],
    }


def _methods(analysis: Analysis, *, in_paper: bool = False) -> Iterator[str]:
    tests = comparing.area_tests(analysis)
    if names := dict.fromkeys(method_term(test.outcome.method) for test in tests if not test.is_undecided):
        text = _("AUCs were compared by two-sided tests: {methods}.")
        text = text.format(methods=joining.clauses(map(joining.within_sentence, names) if in_paper else names))
        yield Sentence(text, *works_of(str(name.key) for name in names))
    if chosen := comparing.reference(analysis):
        yield _("Each score was compared with {score} only.").format(score=chosen.name)
    if any(test.shared_rows is not None for test in tests):
        yield _("A paired test used the rows that have both scores.")
    yield from dict.fromkeys(_pairing_notes(tests))
    unpaired = [test for test in tests if test.shared_rows is None and not test.is_undecided]
    if any(test.a.key.source != test.b.key.source for test in unpaired):
        yield _("An unpaired test treated different files as independent samples.")
    if any(test.is_undecided for test in tests):
        yield _("Curves that may or may not hold the same cases were not tested against each other.")
    if len(tests) > 1:
        text = _("Holm's method adjusted the p values for all {count} comparisons.")
        yield Sentence(text.format(count=len(tests)), "holm")


def _in_paper(analysis: Analysis) -> Sheet | None:
    sheet = _smallest_p_first(analysis, _MOST_PRINTED)
    if not (sheet and sheet.rows):
        return None
    sheet = sheet.only("a", "b", "n", "auc_a", "auc_b", "difference", "low", "p", "p_holm")
    return estimates.for_paper(sheet, analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    """Every test or none, so that the text does not pick the ones that came out well."""
    tests = [test for test in comparing.area_tests(analysis) if not math.isnan(test.outcome.p)]
    if len(tests) > _MOST_IN_WORDS:
        alpha = 1 - analysis.settings.methods.level
        text = _("Of {count} comparisons of AUCs, {found} had an adjusted p below {alpha:.3g}.")
        yield text.format(
            count=len(tests), found=sum(cast("float", test.p_holm) < alpha for test in tests), alpha=alpha
        )
        return
    for test in tests:
        found = test.outcome
        text = (
            _("The AUC of {a} minus that of {b} was {difference}, {p}.")
            if test.p_holm is None
            else _("The AUC of {a} minus that of {b} was {difference}, adjusted {p}.")
        )
        difference = estimates.in_words(found.difference, found.low, found.high, analysis.settings.methods.level)
        p = estimates.p_in_words(found.p if test.p_holm is None else test.p_holm)
        yield text.format(a=test.a.name, b=test.b.name, difference=difference, p=p)


SECTION = Section(
    "comparisons",
    N_("Compare"),
    (
        Table(
            "comparisons",
            N_("Differences in AUC"),
            comparisons,
            "with-curves",
            in_window=_smallest_p_first,
            printed=_printed,
        ),
    ),
    why_not=why_not,
    json=_json,
    methods=_methods,
    paper=Paper((_in_paper,), _results, partial(_methods, in_paper=True)),
)
