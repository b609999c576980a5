"""The account of rows: how many were read, used and left out, and why."""

from collections.abc import Iterator

from roccore.analysis import Analysis, Result
from roccore.i18n import N_, _, ngettext
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import joining, numbers


def account(analysis: Analysis) -> Sheet:
    rows: list[list[Value]] = []
    for result in (*analysis.results, *(each for each in analysis.validation if each.group is None)):
        counted, positive = result.sample.account, result.sample.positive
        parts = [(Term("used", _("Used")), counted.used, counted.used_by_class)]
        parts += [(Term(reason.key, reason.text), reason.count, reason.by_class) for reason in counted.reasons]
        classes = [(each.get(positive, 0), sum(each.values()) - each.get(positive, 0)) for *_rest, each in parts]
        rows.append([result.name, Term("read", _("Read")), counted.read, *map(sum, zip(*classes, strict=True))])
        rows += [[result.name, text, count, *split] for (text, count, _by), split in zip(parts, classes, strict=True)]
    return Sheet(
        "account",
        _("Account of rows"),
        [
            Field("curve", _("Curve")),
            Field("status", _("Rows")),
            Field("rows", _("Count"), "count"),
            Field("positives", _("Positives"), "count"),
            Field("negatives", _("Negatives"), "count"),
        ],
        rows,
    )


def rows_used(result: Result) -> Iterator[str]:
    """One curve's account in sentences, for the methods text."""
    sample, account = result.sample, result.sample.account
    text = (
        _("For “{score}”, {used} of {read} rows were used ({positives} positive, {negatives} negative).")
        if account.left_out
        else _("For “{score}”, all {read} rows were used ({positives} positive, {negatives} negative).")
    )
    counts = {"used": account.used, "read": account.read, "positives": sample.positives, "negatives": sample.negatives}
    yield text.format(score=result.name, **{name: numbers.count(count) for name, count in counts.items()})
    if kept := account.kept_for_validation:
        text = ngettext(
            "Another {count} row was kept for validation.", "Another {count} rows were kept for validation.", kept
        )
        yield text.format(count=numbers.count(kept))
    if left_out := [each for each in account.reasons if each.key != "validation"]:
        reasons = joining.clauses(
            _("{reason}: {count}").format(reason=each.text, count=numbers.count(each.count)) for each in left_out
        )
        yield _("The others were left out, and nothing was imputed ({reasons}).").format(reasons=reasons)
    yield from ranked_words(result)


def ranked_words(result: Result) -> Iterator[str]:
    if levels := result.sample.levels:
        text = _("The words of “{score}” were ranked from lowest to highest as: {words}.")
        yield text.format(score=result.name, words=joining.items(levels))


SECTION = Section(
    "account",
    N_("Account of rows"),
    # The window has a dialog for it, which can also list the rows.
    (Table("account", N_("Account of rows"), account, "with-curves", outputs=("files", "report")),),
)
