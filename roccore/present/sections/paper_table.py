"""The table that papers print: a row for each score, with each estimate and its interval in one cell."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from roccore.analysis import Analysis, Result, edits, point_intervals
from roccore.analysis.notices import selection_notes
from roccore.i18n import N_, _, language
from roccore.present.fields import method_names
from roccore.present.matrix_cells import CELLS
from roccore.present.sheet import Field, Kind, Sheet, Term, Value
from roccore.present.text import estimates, joining, numbers, phrases, prevalence
from roccore.stats.core.interval_kinds import Proportion
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.chance import auc_p
from roccore.stats.inference.intervals import Interval

_OWN: dict[str, tuple[str, Kind]] = {
    "n": (N_("n"), "count"),
    "positives": (N_("Positives"), "count"),
    "negatives": (N_("Negatives"), "count"),
    "auc": (N_("AUC"), "number"),
    "auc_p": (N_("p"), "p"),
    "threshold": (N_("Positive when"), "threshold"),
}
_SHORT_NAMES = {
    "sensitivity": N_("Sensitivity"),
    "ppv": N_("PPV"),
    "npv": N_("NPV"),
    "lr_positive": N_("LR+"),
    "lr_negative": N_("LR−"),
}
COLUMNS = (*_OWN, *CELLS, *MEASURES)
_AREA = "paper area"


def column_name(key: str) -> str:
    if key in CELLS:
        return CELLS[key].letters
    return _(_OWN[key][0] if key in _OWN else _SHORT_NAMES.get(key, MEASURES[key].name))


def paper_table(analysis: Analysis, *, waiting: bool = False) -> Sheet:
    """With `waiting`, cells whose slow work is not done yet are left without it."""
    keys = [key for key in COLUMNS if key in analysis.settings.display.columns]
    results = analysis.with_groups
    rows = [[result.name, *_row(analysis, result, tuple(keys), waiting)] for result in results]
    return Sheet(
        "paper",
        _("Diagnostic accuracy"),
        [Field("curve", _("Score")), *(_field(analysis, key) for key in keys)],
        rows,
        _note(analysis, keys, waiting),
        edits=[partial(edits.activated, key=result.key) for result in results],
    )


def _is_percent(key: str) -> bool:
    return isinstance(MEASURES[key].interval, Proportion)


def _field(analysis: Analysis, key: str) -> Field:
    name, settings = column_name(key), analysis.settings
    if key == "auc":
        name = _("AUC ({level} CI)").format(level=numbers.level(settings.methods.level))
    if key not in MEASURES:
        return Field(key, name, _OWN[key][1] if key in _OWN else "count")
    name = prevalence.measure_name(key, settings.costs, name)
    return Field(key, _("{measure}, %").format(measure=name) if _is_percent(key) else name, "number")


def _row(analysis: Analysis, result: Result, keys: tuple[str, ...], waiting: bool) -> list[Value]:
    """A drag works out only the rows of the score that it moves."""
    is_ready = analysis.remembers((_AREA, result)) and point_intervals.ready(analysis, result.key)
    cells = partial(_cells, analysis, result, keys, waiting and not is_ready)
    if result.key == analysis.active.key or (waiting and not is_ready):
        return cells()
    return analysis.remember(("paper row", result, keys, analysis.typed_threshold(result.key), language()), cells)


def _area(analysis: Analysis, result: Result) -> tuple[float, Interval, float]:
    def compute() -> tuple[float, Interval, float]:
        interval, p = analysis.auc_interval(result), auc_p(result.curve)
        if interval.method == "selected" and not math.isnan(p):
            p = min(1.0, p * analysis.selected_from(result))
        return result.curve.auc, interval, p

    return analysis.remember((_AREA, result), compute)


def _cells(analysis: Analysis, result: Result, keys: Sequence[str], waiting: bool) -> list[Value]:
    at, choice, sample = analysis.operating_of(result), analysis.choice_of(result.key), result.sample
    found: dict[str, Value] = {key: cell.count(at.point) for key, cell in CELLS.items()}
    found |= {"n": sample.account.used, "positives": sample.positives, "negatives": sample.negatives}
    found |= {"threshold": f"{result.operator} {at.threshold_with_unit}", "auc": "…", "auc_p": "…"}
    if not waiting or analysis.remembers((_AREA, result)):
        auc, interval, p = _area(analysis, result)
        found |= {"auc": estimate(auc, interval, numbers.rate), "auc_p": p}
    if not waiting:
        point_intervals.interval(analysis, at, "sensitivity", choice)  # so that the row is ready whatever its columns
    for key in MEASURES.keys() & keys:
        reach = None if waiting else point_intervals.interval(analysis, at, key, choice)
        value = float(MEASURES[key].value(at.point, analysis.settings.costs))
        found[key] = estimate(value, reach, estimates.bare_percent if _is_percent(key) else estimates.ratio)
    return [found[key] for key in keys]


def estimate(value: float, interval: Interval | None, write: Callable[[float], str]) -> Value:
    """Such as "79.2 (70.0–86.1)". It sorts by its value, and files hold the whole text."""
    if math.isnan(value):
        return value
    text = write(value)
    if interval and not interval.undefined and not math.isnan(interval.low):
        text = f"{text} ({estimates.span(interval.low, interval.high, write)})"
    cell = Term(text, text)
    cell.order = value
    return cell


def _note(analysis: Analysis, keys: Sequence[str], waiting: bool) -> str:
    measures, notes = [key for key in keys if key in MEASURES], []
    if any(source.develop_on for source in analysis.settings.sources):
        notes.append(_("Development rows only."))
    if measures or "auc" in keys:
        level = numbers.level(analysis.settings.methods.level)
        notes.append(_("In brackets: {level} confidence intervals.").format(level=level))
    ready = [each for each in analysis.with_groups if not waiting or analysis.remembers((_AREA, each))]
    if "auc" in keys and ready:
        notes.append(_("AUC interval: {method}.").format(method=method_names(_area(analysis, r)[1] for r in ready)))
    if "auc_p" in keys:
        notes.append(_("p tests the AUC against 0.5."))
    notes += selection_notes(analysis)
    if "auc_p" in keys and any(_area(analysis, each)[1].method == "selected" for each in ready):
        notes.append(_("A selected marker's p is multiplied by the number screened."))
    sources = analysis.settings.sources
    is_zoned = any(sources[each.key.source].zones_of(each.key.score) for each in analysis.results)
    if is_zoned and any(key in (*MEASURES, *CELLS, "threshold") for key in keys):
        notes.insert(0, _("Each row is at a single threshold with no grey zone; the zones have their own table."))
    chosen = [result for result in analysis.results if analysis.choice_of(result.key)]
    if chosen and (measures or "threshold" in keys):
        text = (
            _("Thresholds were chosen on these rows ({rule}), which their intervals ignore.")
            if analysis.settings.classic_intervals
            else _("Thresholds were chosen on these rows ({rule}), which their intervals allow for.")
        )
        notes.append(text.format(rule=phrases.rule(analysis.settings)))
        if by_hand := [result.name for result in analysis.results if not analysis.choice_of(result.key)]:
            notes.append(_("Set by hand: {scores}.").format(scores=joining.items(by_hand)))
    return joining.sentences(filter(None, [*notes, prevalence.note(measures, analysis.settings.costs)]))
