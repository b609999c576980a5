"""Zones between thresholds: their counts, likelihood ratios and post-test probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from roccore.settings import Costs, Methods
from roccore.stats.core.clusters import cluster_slots
from roccore.stats.core.curve import Curve, Point, Threshold
from roccore.stats.core.interval_kinds import FN, FP, TN, TP
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference import optimism
from roccore.stats.inference.cell_variance import Design
from roccore.stats.inference.intervals import Interval, design_interval
from roccore.stats.operating.cutoffs import Choice

# A zone's measures are those of a test that calls its rows positive, and no others.
LIKELIHOOD_RATIO, PROBABILITY = "lr_positive", "ppv"


@dataclass(frozen=True)
class Zone:
    """The rows that `lenient` calls positive and `strict` does not."""

    lenient: Point
    strict: Point

    @property
    def positives(self) -> float:
        return self.lenient.tp - self.strict.tp

    @property
    def negatives(self) -> float:
        return self.lenient.fp - self.strict.fp

    @property
    def cells(self) -> Point:
        outside = self.lenient.tn + self.strict.fp, self.lenient.fn + self.strict.tp
        return Point(self.lenient.threshold, self.positives, self.negatives, *outside)

    @property
    def share(self) -> float:
        cells = self.cells
        total = cells.tp + cells.fp + cells.tn + cells.fn
        return (cells.tp + cells.fp) / total if total else math.nan

    def value(self, key: str, costs: Costs) -> float:
        return float(MEASURES[key].value(self.cells, costs))


def zones(curve: Curve, thresholds: Sequence[Threshold]) -> list[Zone]:
    """From the least to the most positive. The thresholds come least strict first."""
    points = [curve.most_lenient, *map(curve.at, thresholds), curve.strictest]
    return [Zone(*pair) for pair in pairwise(points)]


def zone_interval(
    curve: Curve, zone: Zone, key: str, choices: Sequence[Choice | None], methods: Methods, costs: Costs
) -> Interval:
    """`choices` gave the zone its lenient and its strict edge, if rules did. Slow with those, and with clusters.

    The classic interval is widened to cover those of the counts with either edge's optimism taken off.
    """
    design = _zone_design(curve, zone)
    classic = design_interval(key, design, methods, costs)
    if classic.undefined or not any(choices):
        return classic
    found = [classic]
    for choice, sign in zip(choices, (1, -1), strict=True):
        if choice is None:
            continue
        corrected = optimism.corrected_designs(choice, methods.seed)
        if corrected is None:
            return Interval(math.nan, math.nan, optimism.METHOD, optimism.BARELY_MET)
        for each in corrected:
            cells = list(design.cells)
            for inside, outside, observed, total, whole in (
                (TP, FN, choice.point.tp, curve.positives, choice.curve.positives),
                (FP, TN, choice.point.fp, curve.negatives, choice.curve.negatives),
            ):
                gain = sign * (each.cells[inside] - observed) * total / whole
                gain = min(max(gain, -0.9 * cells[inside]), 0.9 * cells[outside])  # no cell is emptied
                cells[inside] += gain
                cells[outside] -= gain
            found.append(design_interval(key, design.moved(cells), methods, costs))
    found = [each for each in found if not each.undefined]
    return Interval(min(each.low for each in found), max(each.high for each in found), optimism.METHOD)


def _zone_design(curve: Curve, zone: Zone) -> Design:
    """The design of the zone against all other rows."""
    design = Design(curve, zone.cells, zone.lenient.threshold)
    if not (curve.weighted or curve.clustered):
        return design
    called = zip(*(curve.rows_called(point.threshold) for point in (zone.lenient, zone.strict)), strict=True)
    sums = {}
    for side, rows, (inside, outside) in zip(curve.classes, called, ((TP, FN), (FP, TN)), strict=True):
        start, stop = sorted(int(len(side) - each if curve.direction == "higher" else each) for each in rows)
        if curve.weighted and len(side):
            squares = side.squares_below(stop) - side.squares_below(start)
            for cell, amount in ((inside, squares), (outside, side.squares_below(len(side)) - squares)):
                design.row_weights[cell] = side.typical_weight(amount, design.cells[cell])
        if side.clusters is not None:
            masses, slots = side.masses(), cluster_slots(*curve.classes)
            sums[inside] = np.bincount(side.clusters[start:stop], None if masses is None else masses[start:stop], slots)
            sums[outside] = np.bincount(side.clusters, masses, slots) - sums[inside]
    if curve.clustered:
        design.products = [[0.0] * 4 for _cell in range(4)]
        for row, column in product(sums, sums):
            design.products[row][column] = float(sums[row].astype(float) @ sums[column])
    return design
