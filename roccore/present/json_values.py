"""Parts of the JSON that several sections share."""

import math
from dataclasses import asdict
from typing import Any

from roccore.analysis import Analysis, OperatingPoint, Result, point_intervals
from roccore.i18n import _
from roccore.present.fields import interval_kind
from roccore.stats.core.measures import MEASURES, TARGET_PREVALENCE
from roccore.stats.core.thresholds import Threshold
from roccore.stats.operating.cutoffs import Choice

Json = dict[str, Any]


def sample_json(result: Result) -> Json:
    sample = result.sample
    return {
        "file": result.dataset.name,
        "score": sample.score,
        "model": sample.model,
        "label": sample.truth_name,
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


def point_json(analysis: Analysis, at: OperatingPoint, choice: Choice | None) -> Json:
    point = at.point
    values = {key: float(measure.value(point, analysis.settings.costs)) for key, measure in MEASURES.items()}
    intervals = point_intervals.intervals(analysis, at, MEASURES, choice)
    classic = point_intervals.intervals(analysis, at, MEASURES, None)
    return {
        "threshold": threshold_json(at.result, point.threshold),
        **{key: getattr(point, key) for key in ("tp", "fp", "tn", "fn", "flagged", "tpr")},
        **values,
        TARGET_PREVALENCE: analysis.settings.costs.prevalence,
        "ci": {key: [each.low, each.high] for key, each in intervals.items() if not each.undefined},
        "ci_kind": interval_kind(analysis, choice).key,
        "ci_undefined": {key: _(each.undefined) for key, each in intervals.items() if each.undefined},
        "ci_fixed": {key: [each.low, each.high] for key, each in classic.items() if not each.undefined},
        "undefined": {key: _(MEASURES[key].undefined) for key, value in values.items() if math.isnan(value)},
    }


def threshold_json(result: Result, threshold: Threshold) -> Threshold | str:
    return threshold if math.isfinite(threshold) and not result.sample.levels else result.threshold_text(threshold)


def outcome_json(outcome: Any) -> Json:
    return asdict(outcome) | {"undefined": _(outcome.undefined) or None}
