"""Many classes, or several truths, taken together. Slow, and kept when another class is shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from roccore.analysis.results import Analysis, Result
from roccore.data.dataset import Dataset
from roccore.data.question.class_table import ClassTable
from roccore.data.samples.account import Rows
from roccore.settings import ScoreKey, Settings
from roccore.stats.core.curve import Curve
from roccore.stats.core.sorted_class import row_masses

if TYPE_CHECKING:
    from roccore.stats.models.averages import AverageCurves
    from roccore.stats.models.multiclass import Multiclass

T = TypeVar("T")


@dataclass(frozen=True)
class ClassCell:
    """A cell of the active source's confusion matrix of classes."""

    true: str
    predicted: str


def summary(dataset: Dataset) -> "Multiclass":
    """For a data set that has `scores_by_class`."""
    from roccore.stats.models.multiclass import multiclass

    def compute(table: ClassTable) -> "Multiclass":
        return multiclass(table.codes, table.columns, table.classes, row_masses(table.weights, table.frequencies))

    return _once(dataset, "summary", compute)


def summaries(analysis: Analysis) -> "dict[int, Multiclass]":
    """By source."""
    return {index: summary(each) for index, each in enumerate(analysis.datasets) if each.scores_by_class}


def confusions(found: "Multiclass") -> tuple[Rows, Rows]:
    """The true and the predicted class of each kind of mistake, the commonest first."""
    true, predicted = found.matrix.nonzero()
    order = np.argsort(-found.matrix[true, predicted], kind="stable")
    order = order[true[order] != predicted[order]]
    return true[order], predicted[order]


def rows_in_cell(dataset: Dataset, cell: ClassCell) -> Rows:
    """The most confident first."""
    table = _table(dataset)
    if cell.true not in table.classes or cell.predicted not in table.classes[: len(table.columns)]:
        return np.empty(0, np.int64)
    from roccore.stats.models.multiclass import predict, reversed_scores

    rows, column = np.flatnonzero(table.codes == table.classes.index(cell.true)), table.classes.index(cell.predicted)
    if len(rows):
        rows = rows[predict(table.codes[rows], [one[rows] for one in table.columns])[0] == column]
    return rows[reversed_scores(table.columns[column][rows]).argsort(kind="stable")]


def at_class(settings: Settings, index: int, score: str) -> Settings:
    """With this class's curve active. Where one class is on show, it takes that one's place."""
    source = settings.sources[index]
    if score not in source.scores:
        source = replace(source, scores=(*source.scores, score) if len(source.scores) > 1 else (score,))
    sources = (*settings.sources[:index], source, *settings.sources[index + 1 :])
    return replace(settings, sources=sources, active=ScoreKey(index, score))


def truth_results(analysis: Analysis) -> list[Result]:
    """The active source's curves, if each has a truth of its own."""
    results = [each for each in analysis.results if each.key.source == analysis.active.key.source]
    return results if len({each.sample.truth_name for each in results}) == len(results) > 1 else []


def truth_aucs(analysis: Analysis) -> tuple[float, float]:
    """The macro and the micro AUC of `truth_results`."""
    from roccore.stats.models.averages import pooled_auc

    curves = [each.curve for each in truth_results(analysis)]
    micro = analysis.cache.get(("micro AUC", analysis.active.key.source), lambda: pooled_auc(curves))
    return float(np.mean([curve.auc for curve in curves])), micro


def has_averages(analysis: Analysis) -> bool:
    directions = {each.direction for each in truth_results(analysis)}
    return bool(analysis.active.dataset.scores_by_class) or len(directions) == 1


def averages(analysis: Analysis) -> "tuple[AverageCurves, float, float]":
    """The active source's average curves, with the macro and the micro AUC."""
    dataset = analysis.active.dataset
    if dataset.scores_by_class:
        found = summary(dataset)
        return _once(dataset, "averages", _class_averages), found.macro_auc, found.micro_auc
    from roccore.stats.models.averages import average_curves

    curves = [each.curve for each in truth_results(analysis)]
    return average_curves(curves, np.concatenate([each.positive.values for each in curves])), *truth_aucs(analysis)


def _class_averages(table: ClassTable) -> "AverageCurves":
    from roccore.stats.models.averages import average_curves

    masses, used = row_masses(table.weights, table.frequencies), table.codes >= 0

    def curves() -> Iterator[Curve]:
        for code, scores in enumerate(table.columns):
            rows = used & (scores == scores)
            yield Curve.build(table.codes[rows] == code, scores[rows], weights=None if masses is None else masses[rows])

    own = np.concatenate([scores[table.codes == code] for code, scores in enumerate(table.columns)])
    return average_curves(curves(), own[own == own])


def _lower(dataset: Dataset) -> tuple[bool, ...]:
    return tuple(dataset.source.direction_of(score) == "lower" for score in dataset.scores_by_class.values())


def _table(dataset: Dataset) -> ClassTable:
    """With every column turned so that higher is likelier."""
    from roccore.stats.models.multiclass import reversed_scores

    table = dataset.for_all_classes("table", dataset.class_table)
    columns = zip(table.columns, _lower(dataset), strict=True)
    return replace(table, columns=[reversed_scores(one) if lower else one for one, lower in columns])


def _once(dataset: Dataset, key: str, compute: Callable[[ClassTable], T]) -> T:
    return dataset.for_all_classes((key, _lower(dataset)), lambda: compute(_table(dataset)))
