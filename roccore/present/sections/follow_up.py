"""Follow-up: what became of each curve's rows by its horizon, and the AUC over time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roccore.analysis import Analysis, Result, edits
from roccore.data.guess.follow_up import time_text
from roccore.i18n import N_, _
from roccore.present.fields import ends, interval_fields
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import estimates, joining, numbers
from roccore.present.text.references import Sentence
from roccore.stats.core.censoring import CENSORED, COMPETING, EVENT, FOLLOWED

STATES = {
    "events": (N_("Events"), EVENT),
    "competing": (N_("Competing events"), COMPETING),
    "followed": (N_("Followed further"), FOLLOWED),
    "censored": (N_("Censored earlier"), CENSORED),
}


def _outcomes(result: Result) -> dict[str, float]:
    """The observed rows in each state, and the estimated risk of the event by the horizon."""
    censoring, curve = result.sample.censoring, result.curve
    assert censoring
    counts: dict[str, float] = {key: censoring.count(state) for key, (_name, state) in STATES.items()}
    total = curve.positives + curve.negatives
    return counts | {"risk": curve.positives / total if total and censoring.is_estimable else float("nan")}


def follow_up(analysis: Analysis) -> Sheet | None:
    results = [(result, horizon) for result in analysis.with_groups if (horizon := result.sample.horizon)]
    if not results:
        return None
    rows: list[list[Value]] = [
        [result.name, horizon.time, *_outcomes(result).values(), result.curve.auc, *ends(analysis.auc_interval(result))]
        for result, horizon in results
    ]
    fields = [
        Field("curve", _("Curve")),
        Field("horizon", _("Horizon"), "threshold"),
        *(Field(key, _(name), "count") for key, (name, _state) in STATES.items()),
        Field("risk", _("Estimated risk"), "rate"),
        Field("auc", _("AUC"), "rate"),
        *interval_fields(analysis, "auc_"),
    ]
    note = _("These are the rows as observed. The confusion matrix has estimates, weighted for censoring.")
    clicks = [partial(edits.activated, key=result.key) for result, _horizon in results]
    return Sheet("follow-up", _("Follow-up to the horizon"), fields, rows, note, edits=clicks)


def auc_over_time(analysis: Analysis) -> Sheet | None:
    from roccore.analysis import over_time

    rows: list[list[Value]] = []
    for result in over_time.distinct_curves(analysis.with_groups):
        found = over_time.over_time(analysis, result)
        columns = (column.tolist() for column in (found.horizons, found.aucs, found.low, found.high))
        rows += [[result.timeless_name, *point] for point in zip(*columns, strict=True)]
    fields = [Field("curve", _("Curve")), Field("horizon", _("Horizon"), "threshold"), Field("auc", _("AUC"), "rate")]
    fields += interval_fields(analysis, "auc_")
    return Sheet("auc-over-time", _("AUC over time"), fields, rows, name_columns=2) if rows else None


def _curve_json(_analysis: Analysis, result: Result) -> Json:
    horizon = result.sample.horizon
    return {"horizon": horizon.time, "follow_up": _outcomes(result)} if horizon else {}


def _methods(analysis: Analysis) -> Iterator[str]:
    for dataset in analysis.datasets:
        source = dataset.source
        if not source.time:
            continue
        yield _(
            "ROC curves were time-dependent, with the follow-up in “{column}”: cases had the event by the horizon "
            "({horizons}), and controls had not."
        ).format(column=source.time, horizons=joining.items([time_text(source.time, at) for at in source.horizons]))
        if source.censored is not None and len(dataset.classes) > 2:
            text = _("“{value}” meant censored. Any other ending was a competing event, and made the row a control.")
            yield text.format(value=source.censored)
    text = _(
        "Rows censored by the horizon were allowed for by inverse probability of censoring weights, from the "
        "Kaplan–Meier estimate on each curve's rows, which assumes that censoring is unrelated to the score and the "
        "event. Counts at a threshold are therefore estimates. The AUC's standard error and its tests used the "
        "influence function that allows for the weights being estimated; other intervals treated the weights as known."
    )
    yield Sentence(text, "blanche")


def why_not(analysis: Analysis) -> str | None:
    has_time = any(source.time for source in analysis.settings.sources)
    return None if has_time else _("Add follow-up, a column of times, in the left panel.")


def _in_paper(analysis: Analysis) -> Sheet | None:
    sheet = follow_up(analysis)
    note = _("Counts are as observed. The risk and the AUC are weighted for censoring.")
    return sheet and estimates.for_paper(replace(sheet, note=note), analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    if horizon := analysis.active.sample.horizon:
        found = _outcomes(analysis.active)
        text = _(
            "By {horizon}, {events} had the event and {censored} had been censored; the estimated risk was {risk}."
        )
        counts = {key: numbers.count(found[key]) for key in ("events", "censored")}
        at = time_text(horizon.follow_up.column, horizon.time)
        yield text.format(horizon=at, risk=numbers.percent(found["risk"]), **counts)


SECTION = Section(
    "follow-up",
    N_("Follow-up"),
    (
        Table(
            "follow-up",
            N_("Follow-up"),
            follow_up,
            "with-curves",
            printed=follow_up,
            click_hint=N_("Click a row to put the marker on that score."),
        ),
        Table("auc-over-time", N_("AUC over time"), auc_over_time, "with-curves", outputs=("files",)),
    ),
    why_not=why_not,
    curve_json=_curve_json,
    methods=_methods,
    view="time",
    paper=Paper((_in_paper,), _results),
)
