"""A predicted class with its confidence. Read as a plain score, a confident "no" would rank as a confident "yes"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.guess import names
from roccore.data.guess.profiles import FEW
from roccore.data.question.conversion import Cell, spellings
from roccore.data.question.scores import Values, may_be_confidence, span
from roccore.data.question.truth import Labels, Truth, usual_positive
from roccore.data.samples.account import Rows, exclude_where
from roccore.data.table.categories import Categories, categories, recode
from roccore.data.table.column_names import listed
from roccore.data.table.table import Column
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.labels import as_number, label_key, polarity


@dataclass(frozen=True, eq=False)
class Predictions:
    """The predicted class in the truth's codes, for each row and for each different cell; -1 for none."""

    rows: Rows
    cells: Mapping[Cell, int]


def read_predictions(column: Column, labels: Labels, truth: Truth) -> Predictions | None:
    """`None` if the column does not hold the truth's classes."""
    found = categories(column, max(FEW, len(truth.classes)))
    classes = _classes_of(found, labels, truth) if found and found.values else None
    if found is None or classes is None:
        return None
    class_of = dict(zip(map(label_key, found.values), classes, strict=True))
    cells = {cell: class_of.get(label_key(value), -1) for cell, value in spellings(column, found.values)}
    return Predictions(recode(found.codes, classes), cells)


def _classes_of(found: Categories, labels: Labels, truth: Truth) -> list[int] | None:
    codes = [labels.found.find(value) for value in found.values]
    if None in codes:  # "LABEL_1" for 1
        codes = [labels.found.find(names.words(value)[-1]) if names.words(value) else None for value in found.values]
    if None not in codes:
        return [truth.class_of[code] for code in codes if code is not None]
    # "POSITIVE" and "NEGATIVE" for 1 and 0.
    ours = truth.name_of(labels.means_yes) if labels.means_yes else usual_positive(labels.found, truth.classes)
    theirs = usual_positive(found, found.values)
    sides = [polarity(value) if theirs is None else value == theirs for value in found.values]
    if ours is None or None in sides or any(as_number(value) not in (None, 0, 1) for value in found.values):
        return None
    positive = truth.classes.index(ours)
    return [positive if side else 1 - positive for side in sides]


def is_confidence(score: str, numbers: NDArray[Any], predicted: str, codes: Rows, classes: int) -> bool:
    """Whether the score is the confidence in the predicted class. Asks where that is likely but not safe."""
    low, high = span(numbers)
    if not may_be_confidence(score, low, high):
        return False
    if classes == 2:
        (low_0, high_0), (low_1, high_1) = (span(numbers[codes == code]) for code in (0, 1))
        overlap = low_0 < high_1 and low_1 < high_0  # a plain score would split the two predictions cleanly
        if certainty(low, high) and (overlap or (score in names.CONFIDENCE and high <= 1)):
            return True
        if not overlap:
            return False
    message = _("Is “{score}” the confidence in the class that “{column}” predicts, or a plain score?")
    raise ChoiceNeeded(
        message.format(score=score, column=predicted),
        field="predicted",
        candidates=[predicted],
        column=score,
        ways_out=[WayOut("predicted", predicted), WayOut("predicted", "")],
    )


def certainty(low: float, high: float) -> int | None:
    """The value that means certain, if the numbers are a winner's probabilities."""
    return next((one for one in (1, 100) if one / 2 <= low and high <= one), None)


def convert(
    values: Values, score: str, predicted: str, found: Predictions | None, truth: Truth, positive: str
) -> Values:
    """The confidence in the positive class."""
    if len(truth.classes) > 2:
        message = _(
            "With more than two classes, the confidence in the predicted class says too little about the others. "
            "Save a probability column for each class."
        )
        raise ChoiceNeeded(message, field="predicted", column=score)
    if found is None:
        message = _("“{column}” does not hold the classes {classes}, so it cannot be the predicted class.")
        raise ChoiceNeeded(
            message.format(column=predicted, classes=listed(truth.classes)), field="predicted", column=score
        )

    numbers, words = values.numbers, values.conversion.words
    if values.levels:  # the lowest word is still some confidence
        numbers, words = numbers + 1, {cell: None if rank is None else rank + 1 for cell, rank in words.items()}
    numbers = numbers if numbers.dtype.kind == "f" else numbers.astype(np.float64)
    low, high = span(numbers)
    if low < 0:
        message = _("“{score}” has values below zero, so it cannot be a confidence.")
        raise ChoiceNeeded(
            message.format(score=score), field="predicted", column=score, ways_out=[WayOut("predicted", "")]
        )
    if one := certainty(low, high):
        notice = _(
            "“{score}” is the confidence in the class that “{column}” predicts. "
            "Where that is not “{positive}”, the score is {one} minus the confidence."
        )
    else:
        notice = _(
            "“{score}” is the confidence in the class that “{column}” predicts. "
            "Where that is not “{positive}”, the score is minus the confidence."
        )
    code, certain = truth.classes.index(positive), one or 0
    sides = {cell: each == code for cell, each in found.cells.items() if each >= 0}
    return replace(
        values,
        conversion=replace(values.conversion, words=words, predicted=predicted, predictions=sides, certain=certain),
        numbers=np.where(found.rows == code, numbers, certain - numbers),
        exclusions=values.exclusions + exclude_where(found.rows < 0, "no-prediction"),
        levels=(),
        notices=(*values.notices, notice.format(score=score, column=predicted, positive=positive, one=one)),
        key=(values.key, predicted, positive),
    )
