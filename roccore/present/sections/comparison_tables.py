"""Tables that set curves, calls and classes against each other. All are slow."""

from collections.abc import Iterator, Sequence

from roccore.analysis import Analysis, Operating, comparing
from roccore.i18n import _
from roccore.present.fields import interval_fields, method_term
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import joining, numbers

_MOST_NOTES = 3


def pairing_notes(tests: Sequence[comparing.AreaTest]) -> Iterator[str]:
    """How the cases of different models, groups or files met, or why they did not."""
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


def comparisons(analysis: Analysis) -> Sheet | None:
    tests = comparing.area_tests(analysis)
    if not tests:
        return None
    several = len(tests) > 1
    rows: list[list[Value]] = []
    for test in tests:
        outcome = test.outcome
        rows.append(
            [
                *(test.a.name, test.b.name, outcome.difference, outcome.low, outcome.high, outcome.z, outcome.p),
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
    notes += list(dict.fromkeys(pairing_notes(tests)))[: 2 * _MOST_NOTES]
    notes += dict.fromkeys(_(test.outcome.undefined) for test in tests if test.outcome.undefined)
    if several:
        notes.append(_("Holm's p allows for all {count} comparisons.").format(count=numbers.count(len(tests))))
    return Sheet(
        "comparisons",
        _("Differences in AUC"),
        [
            Field("a", _("Curve A")),
            Field("b", _("Curve B")),
            Field("difference", _("A − B"), "rate"),
            *interval_fields(analysis),
            Field("z", "z", "number"),
            Field("p", "p", "p"),
            *([Field("p_holm", _("Holm's p"), "p")] if several else []),
            Field("method", _("Test")),
        ],
        rows,
        joining.sentences(notes),
    )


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


def _rule(at: Operating) -> str:
    """Under the curve's name, since two files or groups may call their scores alike."""
    return f"{at.result.name} {at.result.operator} {at.threshold_text}"


def multiclass(analysis: Analysis) -> Sheet | None:
    found = comparing.class_summaries(analysis)
    if not found:
        return None
    measures = {
        Term("macro_auc", _("Macro AUC")): _("The plain mean of the AUCs of each class against the rest."),
        Term("weighted_auc", _("Weighted AUC")): _(
            "The mean of the AUCs of each class against the rest, weighted by the classes' sizes."
        ),
        Term("hand_till", _("Hand and Till's M")): _(
            "The mean AUC over all pairs of classes; also one-against-one AUC."
        ),
    }
    several = len(analysis.datasets) > 1
    return Sheet(
        "multiclass",
        _("All classes together"),
        [*[Field("file", _("File"))] * several, Field("measure", _("Measure")), Field("value", _("Value"), "rate")],
        [
            [*[analysis.datasets[index].name] * several, term, getattr(summary, str(term.key))]
            for index, summary in found.items()
            for term in measures
        ],
        hints=list(measures.values()) * len(found),
    )
