"""Compare: McNemar's test of two scores' decisions about the same cases."""

from collections.abc import Iterator
from dataclasses import asdict

from roccore.analysis import Analysis, OperatingPoint, comparing
from roccore.i18n import N_, _
from roccore.present.fields import method_term
from roccore.present.json_values import Json
from roccore.present.sections import comparisons
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value


def mcnemar(analysis: Analysis) -> Sheet | None:
    tests = comparing.call_tests(analysis)
    if not tests:
        return None
    rows: list[list[Value]] = [
        [_rule(test.a), _rule(test.b), among, found.only_a, found.only_b, found.p]
        for test in tests
        for among, found in (
            (Term("positives", _("positives")), test.outcome.sensitivity),
            (Term("negatives", _("negatives")), test.outcome.specificity),
            (Term("all", _("all rows")), test.outcome.overall),
        )
    ]
    return Sheet(
        "mcnemar",
        _("Decisions at the thresholds"),
        [
            Field("a", _("Rule A")),
            Field("b", _("Rule B")),
            Field("rows", _("Among")),
            Field("only_a", _("A right"), "count"),
            Field("only_b", _("B right"), "count"),
            Field("p", "p", "p"),
        ],
        rows,
        _("{method} on the rows where the two disagree, each score at its own threshold.").format(
            method=method_term(tests[0].outcome.overall.method)
        ),
    )


def _rule(at: OperatingPoint) -> str:
    """With the curve's name and not the score's, which two files or groups may share."""
    return f"{at.result.name} {at.result.operator} {at.threshold_with_unit}"


def _json(analysis: Analysis) -> Json:
    return {
        "mcnemar": [
            {"a": test.a.result.name, "b": test.b.result.name, **asdict(test.outcome)}
            for test in comparing.call_tests(analysis)
        ],
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    if calls := comparing.call_tests(analysis):
        name = method_term(calls[0].outcome.overall.method)
        yield _("Decisions at the thresholds were compared by {method}, without adjustment.").format(method=name)


SECTION = Section(
    "mcnemar",
    N_("Compare"),
    (Table("mcnemar", N_("Decisions at the thresholds"), mcnemar, "after-drag", printed=mcnemar),),
    why_not=comparisons.why_not,
    json=_json,
    methods=_methods,
)
