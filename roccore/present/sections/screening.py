"""Screen: every numeric column ranked by its AUC."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roccore.analysis import Analysis, edits
from roccore.analysis.screening import Screening, why_not_screened
from roccore.data.table.column_names import listed
from roccore.i18n import N_, _
from roccore.present.fields import interval_fields
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import estimates, joining, numbers
from roccore.present.text.references import Sentence
from roccore.settings import Direction, ScoreKey, Settings

_PRINTED = 20
_IN_REPORT = 100
_FALSE_DISCOVERIES = 0.05


def _screening(analysis: Analysis) -> Screening | None:
    return analysis.screenings.get(analysis.active.key.source)


def _why_not(analysis: Analysis) -> str | None:
    return None if _screening(analysis) else why_not_screened(analysis.active.dataset) or _("Nothing was screened.")


def _switch_on(analysis: Analysis) -> Settings | None:
    if why_not_screened(analysis.active.dataset):
        return None
    return edits.with_source(analysis.settings, analysis.active.key.source, screen=True)


def _drawn(settings: Settings, key: ScoreKey, direction: Direction) -> Settings:
    """It takes the place of the active score, so that going down the list does not pile up curves."""
    source = settings.sources[key.source]
    if key.score not in source.scores:
        active = settings.active.score if settings.active else ""
        kept = [score for score in source.scores if score != active or score in source.combinations]
        directions = {key.score: direction, **source.directions}
        settings = edits.with_source(settings, key.source, scores=(*kept, key.score), directions=directions)
    return replace(settings, active=key)


def _columns(analysis: Analysis, found: Screening) -> list[list[float]]:
    low, high = analysis.remember(("screening", found), lambda: found.ends(analysis.settings.methods.level))
    return [each.tolist() for each in (found.rows.astype(int), found.auc, low, high, found.p, found.q)]


def screening(analysis: Analysis, most: int | None = None) -> Sheet | None:
    if not (found := _screening(analysis)):
        return None
    names, columns, source = found.names[:most], _columns(analysis, found), analysis.active.key.source
    rows: list[list[Value]] = [[*row] for row in zip(names, *columns, strict=False)]
    notes = [
        _("Columns screened: {count}. With q below 0.05: {found}.").format(
            count=numbers.count(found.tests), found=numbers.count(int((found.q < _FALSE_DISCOVERIES).sum()))
        ),
        _("The first {count} rows.").format(count=len(rows)) if len(rows) < len(found.names) else "",
        _("Below 0.5, lower values go with the positive class. q is the false discovery rate."),
        _("Each interval here is for a marker named in advance; a drawn curve's allows for the selection."),
    ]
    if found.unread:
        text = _("Not screened, since they hold text or a code for a missing value: {columns}.")
        notes.append(text.format(columns=listed(found.unread)))
    fields = [Field("score", _("Score")), Field("n", _("n"), "count"), Field("auc", _("AUC"), "rate")]
    fields += [*interval_fields(analysis, "auc_"), Field("p", "p", "p"), Field("q", "q", "p")]
    clicks = [
        partial(_drawn, key=ScoreKey(source, name), direction="lower" if auc < 0.5 else "higher")
        for name, auc in zip(names, columns[1], strict=False)
    ]
    return Sheet("screening", _("Screen many markers"), fields, rows, joining.sentences(notes), edits=clicks)


def _json(analysis: Analysis) -> Json:
    found = _screening(analysis)
    rows = zip(found.names, *_columns(analysis, found), strict=True) if found else ()
    return {
        "screening": [
            {"score": name, "n": n, "auc": auc, "auc_ci": [low, high], "p": p, "q": q}
            for name, n, auc, low, high, p, q in rows
        ],
        "not_screened": list(found.unread) if found else [],
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    for found in analysis.screenings.values():
        text = _(
            "{count} markers were screened by their AUC, each on the rows that have it. The Mann–Whitney p values "
            "were adjusted for false discoveries by the method of Benjamini and Hochberg."
        )
        yield Sentence(text.format(count=numbers.count(found.tests)), "benjamini")
        yield _(
            "The scores shown were selected on the same rows, so their AUCs and rates are optimistic. A single "
            "marker's AUC interval holds for all screened markers at once (Bonferroni); the other intervals and "
            "tests do not allow for the selection."
        )


def _in_paper(analysis: Analysis) -> Sheet | None:
    sheet = screening(analysis, _PRINTED)
    return sheet and estimates.for_paper(replace(sheet, title=_("Screened markers")), analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    if found := _screening(analysis):
        text = _("Of {count} markers screened, {found} had a false discovery rate (q) below 0.05.")
        yield text.format(
            count=numbers.count(found.tests), found=numbers.count(int((found.q < _FALSE_DISCOVERIES).sum()))
        )


SECTION = Section(
    "screening",
    N_("Screen many markers"),
    (
        Table(
            "screening",
            N_("Screen many markers"),
            screening,
            "with-curves",
            printed=partial(screening, most=_PRINTED),
            in_report=partial(screening, most=_IN_REPORT),
            click_hint=N_("Click a row to draw that marker's curve."),
        ),
    ),
    why_not=_why_not,
    json=_json,
    methods=_methods,
    switch_on=_switch_on,
    paper=Paper((_in_paper,), _results),
)
