"""An analysis as strict JSON: an undefined value is null, and an infinite one the text "inf" or "-inf"."""

import math
from dataclasses import asdict
from typing import Any

from roccore.analysis import Analysis, Operating, Result, comparing, point_intervals
from roccore.i18n import _
from roccore.present.fields import interval_kind
from roccore.present.sections import curve_tables
from roccore.stats.core.measures import MEASURES, TARGET_PREVALENCE
from roccore.stats.core.thresholds import Threshold
from roccore.stats.inference.fixed_rates import tpr_at_fpr
from roccore.stats.inference.partial import partial_auc
from roccore.stats.models.calibration import calibration
from roccore.stats.operating.cutoffs import Choice
from roccore.version import VERSION

Json = dict[str, Any]


def document(analysis: Analysis, *, validated: bool = False) -> Any:
    def curves(results: list[Result]) -> list[Json]:
        return [_curve(analysis, result, validated) for result in results]

    grouped = [result for result in analysis.results if result.key in analysis.groups]
    classes, frozen = comparing.class_summaries(analysis), analysis.frozen
    return _strict(
        {
            "version": VERSION,
            "level": analysis.settings.methods.level,
            "curves": curves([result for result in analysis.with_groups if result not in grouped]),
            "overall": curves(grouped),
            "comparisons": [
                {
                    "a": test.a.name,
                    "b": test.b.name,
                    **_plain(test.outcome),
                    "p_holm": test.p_holm,
                    "rows": test.shared_rows,
                    "paired_by": None if test.is_undecided else test.paired_by,
                    "without_partner": test.without_partner and list(test.without_partner),
                }
                for test in comparing.area_tests(analysis)
            ],
            "mcnemar": [
                {"a": test.a.result.name, "b": test.b.result.name, **asdict(test.outcome)}
                for test in comparing.call_tests(analysis)
            ],
            "multiclass": asdict(classes[0]) if 0 in classes else None,
            "multiclass_by_file": [
                {"file": analysis.datasets[index].name, **asdict(each)} for index, each in classes.items()
            ],
            "applied": frozen and {**_rows(frozen[1].result), "point": _point(analysis, frozen[1], None)},
            "pins": [
                {
                    "name": pin.name,
                    "score": pin.key.score,
                    **_point(analysis, at, point_intervals.kept_choice(analysis, at)),
                }
                for pin, at in analysis.pins
            ],
            "notices": [{"text": notice.text} for notice in analysis.notices],
        }
    )


def _rows(result: Result) -> Json:
    sample = result.sample
    return {
        "file": result.dataset.name,
        "score": sample.score,
        "model": sample.model,
        "label": result.dataset.truth_name,
        "positive": sample.positive,
        "direction": result.direction,
        "group": result.group,
        "positives": sample.positives,
        "negatives": sample.negatives,
        "excluded": sample.account.left_out,
        "excluded_by_reason": [
            {"reason": reason.key, "rows": reason.count, "by_class": dict(reason.by_class)}
            for reason in sample.account.reasons
        ],
    }


def _curve(analysis: Analysis, result: Result, validated: bool) -> Json:
    settings, curve = analysis.settings, result.curve
    chosen, classic = analysis.auc_interval(result), analysis.auc_interval(result, "delong")
    choice = analysis.choice_of(result.key)
    found = {
        "name": result.name,
        **_rows(result),
        "auc": curve.auc,
        "auc_se": curve.auc_se,
        "auc_ci": [chosen.low, chosen.high],
        "auc_ci_method": chosen.method,
        "auc_ci_delong": [classic.low, classic.high],
        "average_precision": curve.average_precision,
        "eer": curve.eer,
        "cutoff": choice and settings.cutoff,
        "equally_good": [_threshold(result, each) for each in (choice.ties if choice else ())],
        "point": _point(analysis, Operating(result, analysis.point_of(result)), choice),
    }
    if chosen.undefined:
        found["undefined"] = _(chosen.undefined)
    if not result.has_both_classes:
        return found
    if settings.partial:
        found["partial_auc"] = asdict(settings.partial) | asdict(partial_auc(curve, settings.partial))
    if validated and choice and result.group is None:
        found["validation"] = {
            key: _threshold(result, value) if key.startswith("threshold") else value
            for key, value in _plain(curve_tables.validated(analysis, result)).items()
        }
    if settings.display.has_small_rates:
        found["tpr_at_fpr"] = [
            {
                "fpr": row.fpr,
                "threshold": _threshold(result, row.threshold),
                "tpr": row.tpr,
                "ci": row.interval and [row.interval.low, row.interval.high],
                "too_few_errors": row.too_few_errors,
            }
            for row in tpr_at_fpr(curve, methods=settings.methods)
        ]
    if settings.display.view == "calibration":
        fit = calibration(curve, settings.methods.level)
        found["calibration"] = {key: _plain(fit)[key] for key in ("brier", "slope", "intercept", "undefined")}
    return found


def _point(analysis: Analysis, at: Operating, choice: Choice | None) -> Json:
    point = at.point
    values = {key: float(measure.value(point, analysis.settings.costs)) for key, measure in MEASURES.items()}
    intervals = point_intervals.intervals(analysis, at, MEASURES, choice)
    classic = point_intervals.intervals(analysis, at, MEASURES, None)
    return {
        **asdict(point),
        "threshold": _threshold(at.result, point.threshold),
        "tpr": point.tpr,
        **values,
        TARGET_PREVALENCE: analysis.settings.costs.prevalence,
        "ci": {key: [each.low, each.high] for key, each in intervals.items() if not each.undefined},
        "ci_kind": interval_kind(analysis, choice).key,
        "ci_undefined": {key: _(each.undefined) for key, each in intervals.items() if each.undefined},
        "ci_fixed": {key: [each.low, each.high] for key, each in classic.items() if not each.undefined},
        "undefined": {key: _(MEASURES[key].undefined) for key, value in values.items() if math.isnan(value)},
    }


def _threshold(result: Result, threshold: Threshold) -> Threshold | str:
    return threshold if math.isfinite(threshold) and not result.sample.levels else result.threshold_text(threshold)


def _plain(outcome: Any) -> Json:
    return asdict(outcome) | {"undefined": _(outcome.undefined) or None}


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value.item() if hasattr(value, "item") else value
