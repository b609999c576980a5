"""The four cells of the confusion matrix, in reading order."""

import math
from dataclasses import dataclass

from roccore.i18n import N_
from roccore.stats.core.curve import Point


@dataclass(frozen=True)
class Cell:
    key: str  # the name of its count on a Point, and of its colour in a Palette
    name: str
    truly_positive: bool
    called_positive: bool

    @property
    def letters(self) -> str:
        return self.key.upper()

    def count(self, point: Point) -> float:
        value: float = getattr(point, self.key)
        return value

    def share(self, point: Point) -> float:
        """Its share of the rows of its true class, such as the sensitivity for TP."""
        total = point.tp + point.fn if self.truly_positive else point.fp + point.tn
        return self.count(point) / total if total else math.nan


CELLS = {
    cell.key: cell
    for cell in (
        Cell("tp", N_("True positives"), True, True),
        Cell("fn", N_("False negatives"), True, False),
        Cell("fp", N_("False positives"), False, True),
        Cell("tn", N_("True negatives"), False, False),
    )
}
