"""Classes: averages over three or more classes, each class by itself, and which are taken for which."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from roccore.analysis import Analysis, classes
from roccore.data.dataset import Dataset
from roccore.data.table.column_names import listed
from roccore.i18n import N_, _
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import joining
from roccore.present.text.references import Sentence
from roccore.settings import Settings
from roccore.stats.core.arrays import ratio

if TYPE_CHECKING:
    from roccore.stats.models.multiclass import Multiclass

_IN_WINDOW, _IN_REPORT, _PRINTED = 1000, 20, 5  # confused pairs
_READABLE = 20  # classes of a matrix in a document


def _measures(found: "Multiclass") -> Iterator[tuple[Term, float, str]]:
    hint = _("The plain mean of the AUCs of each class against the rest.")
    yield Term("macro_auc", _("Macro AUC")), found.macro_auc, hint
    hint = _("The mean of the AUCs of each class against the rest, weighted by the classes' sizes.")
    yield Term("weighted_auc", _("Weighted AUC")), found.weighted_auc, hint
    hint = _("The mean AUC over all pairs of classes; also one-against-one AUC.")
    yield Term("hand_till", _("Hand and Till's M")), found.hand_till, hint
    yield Term("micro_auc", _("Micro AUC")), found.micro_auc, _("The AUC of all the scores pooled.")
    yield Term("accuracy", _("Accuracy")), found.accuracy, _("The share of rows whose own class has the best score.")
    for k, share in found.top_k.items():
        hint = _("The share of rows whose own class is among the {count} best scores.").format(count=k)
        yield Term(f"top_{k}", _("Top-{count} accuracy").format(count=k)), share, hint


def _left_out(dataset: Dataset, found: "Multiclass") -> tuple[list[str], list[str]]:
    """The classes with no rows, and those with no column."""
    undefined = [name for name, auc in zip(found.classes, found.aucs, strict=True) if math.isnan(auc)]
    columns = dataset.scores_by_class
    return [name for name in undefined if name in columns], [name for name in undefined if name not in columns]


def _left_out_notes(analysis: Analysis) -> Iterator[str]:
    texts = (
        _("The mean AUCs leave out the classes with no rows: {classes}."),
        _("The AUCs leave out the classes with no column, whose rows count as mistakes: {classes}."),
    )
    for index, found in classes.summaries(analysis).items():
        for text, names in zip(texts, _left_out(analysis.datasets[index], found), strict=True):
            if names:
                yield text.format(classes=listed(names))


def multiclass(analysis: Analysis) -> Sheet | None:
    rows = [(index, *row) for index, found in classes.summaries(analysis).items() for row in _measures(found)]
    if not rows:
        return None
    several = len(analysis.datasets) > 1
    return Sheet(
        "multiclass",
        _("All classes together"),
        [*[Field("file", _("File"))] * several, Field("measure", _("Measure")), Field("value", _("Value"), "rate")],
        [[*[analysis.datasets[index].name] * several, term, value] for index, term, value, _hint in rows],
        joining.sentences(dict.fromkeys(_left_out_notes(analysis))),
        hints=[row[-1] for row in rows],
    )


def shown_source(analysis: Analysis) -> int | None:
    """The source whose classes are listed: the active one if it has any, or else the first that does."""
    indices = (analysis.active.key.source, *range(len(analysis.datasets)))
    return next((index for index in indices if analysis.datasets[index].scores_by_class), None)


def _title(analysis: Analysis, index: int, title: str) -> str:
    return f"{analysis.datasets[index].name}: {title}" if len(analysis.datasets) > 1 else title


def _class_rows(found: "Multiclass") -> list[list[Value]]:
    sizes, called, right = found.matrix.sum(axis=1), found.matrix.sum(axis=0), found.matrix.diagonal()
    columns = sizes, found.aucs, ratio(right, sizes), ratio(right, called), ratio(2 * right, sizes + called)
    return [[*row] for row in zip(found.classes, *(each.tolist() for each in columns), strict=True)]


def _unchanged(settings: Settings) -> Settings:
    return settings


def each_class(analysis: Analysis) -> Sheet | None:
    if (index := shown_source(analysis)) is None:
        return None
    found, scores = classes.summary(analysis.datasets[index]), analysis.datasets[index].scores_by_class
    rates = {"auc": _("AUC"), "recall": _("Recall"), "precision": _("Precision"), "f1": _("F1")}
    return Sheet(
        "classes",
        _title(analysis, index, _("Each class")),
        [
            Field("class", _("Class")),
            Field("rows", _("Rows"), "count"),
            *(Field(*one, "rate") for one in rates.items()),
        ],
        _class_rows(found),
        _("Recall, precision and F1 are for predicting the class with the best score, not for a threshold."),
        edits=[
            _unchanged if math.isnan(auc) else partial(classes.at_class, index=index, score=scores[name])
            for name, auc in zip(found.classes, found.aucs, strict=True)
        ],
    )


def confusions(analysis: Analysis, most: int | None = None) -> Sheet | None:
    if (index := shown_source(analysis)) is None:
        return None
    found = classes.summary(analysis.datasets[index])
    true, predicted = classes.confusions(found)
    if not len(true):
        return None
    counts, names = found.matrix[true, predicted], np.array(found.classes, object)
    columns = names[true], names[predicted], counts, counts / found.matrix.sum(axis=1)[true]
    fields = [Field("true", _("True class")), Field("predicted", _("Predicted class"))]
    note = _("The first {shown:,} of {count:,} pairs.").format(shown=most or 0, count=len(true))
    return Sheet(
        "confusions",
        _title(analysis, index, _("Most confused pairs")),
        [*fields, Field("rows", _("Rows"), "count"), Field("share", _("Share of the true class"), "rate")],
        [[*row] for row in zip(*(each[:most].tolist() for each in columns), strict=True)],
        note if most and len(true) > most else "",
        name_columns=2,
    )


def matrix(analysis: Analysis, most: float = math.inf) -> Sheet | None:
    if (index := shown_source(analysis)) is None:
        return None
    found = classes.summary(analysis.datasets[index])
    if len(found.classes) > most:
        return None
    return Sheet(
        "class-matrix",
        _title(analysis, index, _("Confusion matrix of the classes")),
        [Field("true", _("True class")), *(Field(f"predicted_{name}", name, "count") for name in found.classes)],
        [[name, *row] for name, row in zip(found.classes, found.matrix.tolist(), strict=True)],
        _("A row for each true class, and a column for each predicted class."),
    )


def _why_not(analysis: Analysis) -> str | None:
    return _("This needs three or more classes, and a score for each.") if shown_source(analysis) is None else None


def _summary_json(dataset: Dataset, found: "Multiclass") -> Json:
    keys, (no_rows, no_column) = ("class", "rows", "auc", "recall", "precision", "f1"), _left_out(dataset, found)
    return {
        **{str(term.key): value for term, value, _hint in _measures(found)},
        "classes": [dict(zip(keys, row, strict=True)) for row in _class_rows(found)],
        "without_rows": no_rows,
        "without_column": no_column,
        "matrix": found.matrix.tolist(),
    }


def _json(analysis: Analysis) -> Json:
    datasets = analysis.datasets
    found = {index: _summary_json(datasets[index], each) for index, each in classes.summaries(analysis).items()}
    return {
        "multiclass": found.get(0),
        "multiclass_by_file": [{"file": datasets[index].name, **each} for index, each in found.items()],
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    text = _("The classes were summarised by the plain and the weighted mean AUC, and by Hand and Till's measure.")
    yield Sentence(text, "hand")
    yield _("The micro AUC pooled the scores of all classes. The predicted class was the first with the best score.")
    yield from _left_out_notes(analysis)


SECTION = Section(
    "multiclass",
    N_("Classes"),
    (
        Table("multiclass", N_("All classes together"), multiclass, "with-curves", printed=multiclass),
        Table("classes", N_("Each class"), each_class, "with-curves", click_hint=N_("Click a class to see its curve.")),
    ),
    why_not=_why_not,
    json=_json,
    methods=_methods,
    paper=Paper((multiclass,)),
)

_MATRIX = Table("class-matrix", N_("Matrix of classes"), matrix, "with-curves", outputs=("files", "report"))
CONFUSIONS = Section(
    "confusions",
    N_("Confusions"),
    (
        Table(
            "confusions",
            N_("Most confused pairs"),
            confusions,
            "with-curves",
            in_window=partial(confusions, most=_IN_WINDOW),
            printed=partial(confusions, most=_PRINTED),
            in_report=partial(confusions, most=_IN_REPORT),
        ),
        replace(_MATRIX, in_report=partial(matrix, most=_READABLE)),
    ),
    why_not=_why_not,
    paper=Paper((partial(confusions, most=_IN_REPORT),)),
)
