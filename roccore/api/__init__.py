"""The Python API. Labels and scores may be lists, arrays or data frame columns, and are paired by position."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from roccore.api import inputs
from roccore.api.curve import Curve, choose
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Costs, Direction, Methods, PartialRange
from roccore.stats.core.arrays import Array
from roccore.stats.core.curve import Counts, Point, Threshold
from roccore.stats.core.measures import EQUAL_COSTS, MEASURES
from roccore.stats.core.thresholds import calls
from roccore.stats.inference import compare as tests
from roccore.stats.inference import partial as areas
from roccore.stats.inference.band import analytic_band, bootstrap_band
from roccore.stats.inference.compare import Comparison, McNemar, holm
from roccore.stats.inference.fixed_rates import tpr_at_fpr
from roccore.stats.inference.intervals import USUAL_METHODS, Interval, fixed_interval
from roccore.stats.inference.validation import validate
from roccore.stats.models import multiclass as classes
from roccore.stats.models.calibration import calibration, net_benefit
from roccore.stats.operating.hull import convex_hull, iso_cost_slope

__all__ = [
    "MEASURES",
    "Comparison",
    "Costs",
    "Counts",
    "Curve",
    "InputError",
    "Interval",
    "Methods",
    "Point",
    "analytic_band",
    "bootstrap_band",
    "calibration",
    "choose",
    "compare",
    "compare_unpaired",
    "convex_hull",
    "holm",
    "interval",
    "iso_cost_slope",
    "mcnemar",
    "multiclass",
    "net_benefit",
    "partial_auc",
    "roc",
    "roc_by_group",
    "tpr_at_fpr",
    "validate",
]

Directions = Direction | tuple[Direction, Direction]

compare_unpaired = tests.unpaired_delong


def _direction(direction: Any) -> Direction:
    if direction not in ("higher", "lower"):
        raise InputError(_("The direction must be “higher” or “lower”, not “{direction}”.").format(direction=direction))
    return "higher" if direction == "higher" else "lower"


def _directions(direction: Directions) -> tuple[Direction, Direction]:
    a, b = direction if isinstance(direction, tuple | list) and len(direction) == 2 else (direction, direction)
    return _direction(a), _direction(b)


def _structure(rows: int, weights: Any, frequencies: Any, clusters: Any = None) -> dict[str, Any]:
    return {
        "weights": inputs.amounts(weights, "weights", rows),
        "frequencies": inputs.amounts(frequencies, "frequencies", rows, whole=True),
    } | ({} if clusters is None else {"clusters": inputs.categories(clusters, "clusters", rows)[0]})


def _scores(values: Any, name: str, rows: int) -> Array:
    return inputs.complete(inputs.numbers(values, name, rows), name)


def roc(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    positive: Any = None,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> Curve:
    """The exact ROC curve. A row is called positive when `score >= threshold`, or `<=` with direction "lower".

    `positive` may be left out for two numbers (the larger is positive) or a known pair of words. Of sampling
    `weights` only the proportions matter; `frequencies` equal repeated rows; `clusters` name rows that belong together.
    """
    truth = inputs.truth(labels, positive)
    values = inputs.numbers(scores, "scores", len(truth))
    structure = _structure(len(truth), weights, frequencies, clusters)
    curve = Curve.build(truth, values, _direction(direction), **structure)
    if not curve.has_both_classes:
        raise InputError(_("All rows of one class have a weight or frequency of 0. A curve needs both classes."))
    # NaN sorts to an end, which saves a pass over the scores.
    if not all(side.values[0] <= side.values[-1] for side in curve.classes):
        inputs.complete(values, "scores")
    return curve


def roc_by_group(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    positive: Any = None,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> dict[Any, Curve]:
    """A curve for each group, in sorted order. A group with one class has counts, and NaN for its AUC."""
    truth = inputs.truth(labels, positive)
    values = _scores(scores, "scores", len(truth))
    structure = _structure(len(truth), weights, frequencies, clusters)
    codes, names = inputs.categories(groups, "groups", len(truth))
    return {
        name: Curve.build(
            truth[rows],
            values[rows],
            _direction(direction),
            **{key: None if column is None else column[rows] for key, column in structure.items()},
        )
        for name, rows in zip(names, inputs.rows_by_code(codes, len(names)), strict=True)
    }


def compare(
    labels: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    positive: Any = None,
    direction: Directions = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    level: float = 0.95,
) -> Comparison:
    """The paired DeLong test of AUC a minus AUC b. `direction` is for both scores, or a pair."""
    truth = inputs.truth(labels, positive)
    a, b = _scores(scores_a, "scores_a", len(truth)), _scores(scores_b, "scores_b", len(truth))
    structure = _structure(len(truth), weights, frequencies, clusters)
    return tests.paired_tests(truth, (a, b), _directions(direction), level=level, **structure)[0]


def mcnemar(
    labels: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    threshold_a: Threshold,
    threshold_b: Threshold,
    *,
    positive: Any = None,
    direction: Directions = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> McNemar:
    """McNemar's test between two scores of the same rows, each at its own threshold."""
    truth = inputs.truth(labels, positive)
    direction_a, direction_b = _directions(direction)
    called_a = calls(_scores(scores_a, "scores_a", len(truth)), threshold_a, direction_a)
    called_b = calls(_scores(scores_b, "scores_b", len(truth)), threshold_b, direction_b)
    return tests.mcnemar(truth, called_a, called_b, **_structure(len(truth), weights, frequencies, clusters))


def multiclass(
    labels: ArrayLike,
    scores: Mapping[Any, ArrayLike],
    *,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
) -> classes.Multiclass:
    """Hand and Till's measure and the mean AUCs against the rest. `scores` maps each class to its column."""
    codes, names = inputs.categories(labels, "labels")
    if len(names) < 2 or not hasattr(scores, "keys") or any(name not in scores for name in names):
        message = _("scores must map each of two or more classes to its column. The classes are: {classes}.")
        raise InputError(message.format(classes=inputs.listed(names)))
    columns = [_scores(scores[name], f"scores[{name!r}]", len(codes)) for name in names]
    directions = [_direction(direction)] * len(names)
    return classes.multiclass(codes, columns, directions, **_structure(len(codes), weights, frequencies))


def interval(
    curve: Curve, measure: str, threshold: Threshold, *, methods: Methods = USUAL_METHODS, costs: Costs = EQUAL_COSTS
) -> Interval:
    """The confidence interval of one of `MEASURES` at a threshold that was fixed in advance.

    Where there is none, the ends are NaN and `.undefined` says why. For a threshold that a rule chose from the same
    rows, use `choose(curve, rule).interval(measure)`.
    """
    return fixed_interval(measure, curve, curve.at(threshold), methods, costs)


def partial_auc(
    curve: Curve, *, specificity: tuple[float, float] | None = None, sensitivity: tuple[float, float] | None = None
) -> areas.PartialArea:
    """The area over one range, such as `specificity=(0.8, 1)`: `.raw`, and `.standardised` after McClish."""
    if specificity is not None and sensitivity is None:
        return areas.partial_auc(curve, PartialRange("specificity", *specificity))
    if sensitivity is not None and specificity is None:
        return areas.partial_auc(curve, PartialRange("sensitivity", *sensitivity))
    raise InputError(_("Give one range: specificity=(low, high) or sensitivity=(low, high)."))
