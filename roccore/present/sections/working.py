"""A worked example of one point: the scores nearest its threshold, and each formula with the counts filled in."""

from dataclasses import dataclass
from itertools import pairwise

from roccore.analysis import OperatingPoint
from roccore.i18n import _
from roccore.present.matrix_cells import CELLS
from roccore.present.text import numbers
from roccore.stats.core.curve import Point
from roccore.stats.core.measures import MEASURES

_RUNGS = 10
_SHORT_NAMES = {"fpr": "FPR", "sensitivity": "TPR", "ppv": "PPV", "npv": "NPV"}
WORKED = ("fpr", "sensitivity", "specificity", "ppv", "npv", "accuracy")


@dataclass(frozen=True)
class Rung:
    """One distinct score and its rows. Without a score it stands for all the rows further out."""

    score: str
    marks: tuple[tuple[str, str], ...]  # a cell's key, and text such as "TP" or "FP ×3"

    def __str__(self) -> str:
        return " ".join([self.score or "…", *(text for _cell, text in self.marks)])


def ladder(operating: OperatingPoint) -> tuple[list[Rung], list[Rung]]:
    """The nearest distinct scores above the threshold and those below it, highest first."""
    result, here = operating.result, operating.point
    curve = result.curve
    start = curve.step(here.threshold, 0)
    stricter, looser = [start], [start]
    while len(stricter) + len(looser) - 2 < _RUNGS:
        can_tighten, can_loosen = stricter[-1].tp + stricter[-1].fp > 0, looser[-1].tn + looser[-1].fn > 0
        if can_tighten and (len(stricter) <= len(looser) or not can_loosen):
            stricter.append(curve.step(stricter[-1].threshold, -1))
        elif can_loosen:
            looser.append(curve.step(looser[-1].threshold, 1))
        else:
            break

    def rungs(points: list[Point], cells: tuple[str, str]) -> list[Rung]:
        """Nearest to the threshold first."""
        found = []
        for near, far in pairwise(points):
            score = (near if cells[0] == "tp" else far).threshold
            found.append(Rung(result.threshold_text(score), _marks(cells, near, far)))
        rest = _marks(cells, points[-1], None)
        if rest and len(found) > 1:  # replaces the last score, so that the list keeps its length
            return [*found[:-1], Rung("", _marks(cells, points[-2], None))]
        return found

    called, uncalled = rungs(stricter, ("tp", "fp")), rungs(looser, ("fn", "tn"))
    return (called[::-1], uncalled) if result.direction == "higher" else (uncalled[::-1], called)


def _marks(cells: tuple[str, str], near: Point, far: Point | None) -> tuple[tuple[str, str], ...]:
    amounts = {key: CELLS[key].count(near) - (CELLS[key].count(far) if far else 0) for key in cells}
    return tuple(
        (key, CELLS[key].letters + ("" if amount == 1 else f" ×{numbers.count(amount)}"))
        for key, amount in amounts.items()
        if amount
    )


def formula(key: str, point: Point) -> tuple[str, str]:
    """Such as "FPR = FP / (FP + TN)" and "= 1 / (1 + 1) = 0.5"."""
    measure = MEASURES[key]
    letters = measure.formula.format(**{name: cell.letters for name, cell in CELLS.items()})
    counts = measure.formula.format(**{name: numbers.count(cell.count(point)) for name, cell in CELLS.items()})
    value = numbers.rate(measure.value(point))
    short = value.rstrip("0").rstrip(".") if "." in value and "e" not in value else value
    return f"{_SHORT_NAMES.get(key) or _(measure.name)} = {letters}", f"= {counts} = {short}"
