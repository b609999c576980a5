"""The slices of the rows where the active score does worst. Slow."""

from dataclasses import dataclass
from itertools import islice

from roccore.analysis.results import Analysis, Result
from roccore.condition import Condition
from roccore.data.question.slice_factors import SliceFactor, other_columns, slice_factor
from roccore.i18n import _
from roccore.settings import Costs, Methods, cache_key
from roccore.stats.core.curve import Curve, Threshold
from roccore.stats.inference.auc_intervals import auc_interval
from roccore.stats.inference.intervals import Interval, fixed_interval
from roccore.stats.models.slices import Findings, Slice, SliceSearch
from roccore.tasks import checkpoint, stage

MOST_COLUMNS = 200
_FEWEST_LISTED, _MOST_LISTED = 10, 50  # past the first, only significant slices are listed


@dataclass(frozen=True)
class WeakSpot:
    slice: Slice
    conditions: tuple[Condition, ...]
    texts: tuple[str, ...]  # one for each column
    interval: Interval  # of its weakest measure; it holds for everything that was searched at once


@dataclass(frozen=True)
class WeakSpots:
    spots: list[WeakSpot]
    findings: Findings
    columns: list[str]  # that were searched
    uncut: list[str]  # that could not be
    has_more_columns: bool  # than `MOST_COLUMNS`


def weak_spots(analysis: Analysis) -> WeakSpots:
    """At the present threshold. Only the latest answer is kept, since a drag can ask for any number."""
    result, threshold = analysis.active, analysis.point.threshold
    key = "weak spots", result.key, repr(threshold), cache_key(analysis.settings, "statistics")
    analysis.cache.retain(lambda other: other == key or not (isinstance(other, tuple) and other[0] == key[0]))
    return analysis.cache.get(key, lambda: _weak_spots(result, threshold, analysis.settings.methods))


def _weak_spots(result: Result, threshold: Threshold, methods: Methods) -> WeakSpots:
    dataset = result.dataset
    names = tuple(islice(other_columns(dataset.layout, dataset.by_column), MOST_COLUMNS + 1))
    key = "slice search", names, dataset.source.date_order, result.direction, result.sample.positive
    search, factors, uncut = result.curve.cache.get(key, lambda: _search(result, names[:MOST_COLUMNS]))
    if search is None:
        return WeakSpots([], Findings([], 0, 0, {}), [], uncut, len(names) > MOST_COLUMNS)
    findings = search.at(threshold, _MOST_LISTED)
    listed = [one for place, one in enumerate(findings.slices) if one.significant or place < _FEWEST_LISTED]
    level = 1 - (1 - methods.level) / max(1, findings.tests)
    sample = result.sample
    is_positive, scores, design = sample.is_positive, sample.scores, sample.design

    def spot(found: Slice) -> WeakSpot:
        checkpoint()
        rows = search.rows_of(found.levels)
        own = {name: None if column is None else column[rows] for name, column in design.items()}
        curve = Curve.build(
            is_positive[rows], scores[rows], result.direction, variance_factor=sample.variance_factor, **own
        )
        return WeakSpot(
            found,
            tuple(one for factor, code in found.levels for one in factors[factor].conditions[code]),
            tuple(factors[factor].texts[code] for factor, code in found.levels),
            auc_interval(curve, "default", level, 0, 0)
            if found.weakest == "auc"
            else fixed_interval(found.weakest, curve, curve.at(threshold), Methods(level, "clopper-pearson"), Costs()),
        )

    columns = [factor.column for factor in factors]
    return WeakSpots([*map(spot, listed)], findings, columns, uncut, len(names) > MOST_COLUMNS)


def _search(result: Result, names: tuple[str, ...]) -> tuple[SliceSearch | None, list[SliceFactor], list[str]]:
    stage(_("Searching for weak spots"))
    dataset, sample = result.dataset, result.sample
    rows, order = sample.rows, dataset.source.date_order
    cut = {column.name: slice_factor(column, rows, order) for column in dataset.table.fetch(names)}
    factors = [factor for factor in cut.values() if factor and len(factor.texts) > 1]
    uncut = [name for name, factor in cut.items() if factor is None]
    if not factors:
        return None, [], uncut
    levels = [(factor.codes, len(factor.texts)) for factor in factors]
    return SliceSearch(sample.is_positive, sample.scores, result.direction, levels, **sample.design), factors, uncut
