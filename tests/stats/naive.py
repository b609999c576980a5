"""Slow, obvious versions of the statistics, and the data to try them on."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from roccore import Curve

REFERENCE = Path(__file__).parents[1] / "reference"
EXPECTED = json.loads((REFERENCE / "expected.json").read_text())
CUTOFFS = json.loads((REFERENCE / "cutoffs.json").read_text())
CLINIC = pd.read_csv(REFERENCE / "clinic.csv")


def clinic(column, rows=CLINIC, **options):
    rows = rows.dropna(subset=column)
    direction = "lower" if column == "albumin" else "higher"
    return Curve.build(rows.disease.to_numpy() == 1, rows[column].to_numpy(), direction, **options)


@dataclass
class Rows:
    truth: np.ndarray
    scores: np.ndarray
    direction: str = "higher"
    weights: np.ndarray | None = None
    frequencies: np.ndarray | None = None
    clusters: np.ndarray | None = None

    @property
    def structure(self):
        return {"weights": self.weights, "frequencies": self.frequencies, "clusters": self.clusters}

    def curve(self):
        return Curve.build(self.truth, self.scores, self.direction, **self.structure)

    @property
    def masses(self):
        ones = np.ones(len(self.truth), int)
        return (ones if self.weights is None else self.weights) * (
            ones if self.frequencies is None else self.frequencies
        )

    @property
    def ranks(self):
        """Higher is more positive, whatever the direction and the type."""
        ranks = np.unique(self.scores, return_inverse=True)[1]
        return ranks if self.direction == "higher" else -ranks

    def repeated(self):
        rows = np.arange(len(self.truth)).repeat(1 if self.frequencies is None else self.frequencies)
        weights, clusters = (None if column is None else column[rows] for column in (self.weights, self.clusters))
        return Rows(self.truth[rows], self.scores[rows], self.direction, weights, None, clusters)

    def called(self, threshold):
        if self.scores.dtype == np.float32:
            threshold = float(np.float32(threshold))
        higher = self.direction == "higher"
        return np.array([score >= threshold if higher else score <= threshold for score in self.scores.tolist()])

    def in_cells(self, threshold):
        called = self.called(threshold)
        return [called & self.truth, called & ~self.truth, ~called & ~self.truth, ~called & self.truth]

    def recount(self, threshold):
        return tuple(self.masses[rows].sum().item() for rows in self.in_cells(threshold))

    def thresholds(self):
        return [math.nan, *sorted(set(self.scores.tolist()), reverse=self.direction == "higher")]

    def deviations(self):
        """The AUC, and each row's share of its class times its placement's distance from the AUC."""
        ranks, shares = self.ranks, self.masses / np.where(self.truth, *self.recount_totals())
        wins = (np.sign(ranks[self.truth][:, None] - ranks[~self.truth]) + 1) / 2
        auc = shares[self.truth] @ wins @ shares[~self.truth]
        places = np.empty(len(ranks))
        places[self.truth], places[~self.truth] = wins @ shares[~self.truth], shares[self.truth] @ wins
        return auc, shares * (places - auc)

    def recount_totals(self):
        return self.masses[self.truth].sum(), self.masses[~self.truth].sum()

    def variance(self, deviations):
        """Obuchowski's formula, which is DeLong's when each row is a cluster."""
        units = np.arange(len(self.truth)) if self.clusters is None else self.clusters
        sums = [np.bincount(units[rows], deviations[rows], units.max() + 1) for rows in (self.truth, ~self.truth)]
        counts = [len(set(units[rows])) for rows in (self.truth, ~self.truth, slice(None))]
        if min(counts) < 2:
            return math.nan
        factors = [count / (count - 1) for count in counts]
        return factors[0] * sums[0] @ sums[0] + factors[1] * sums[1] @ sums[1] + 2 * factors[2] * sums[0] @ sums[1]


def cells(point):
    return point.tp, point.fp, point.tn, point.fn


def listed(counts):
    return list(zip(*(column.tolist() for column in cells(counts)), strict=True))


POOLS = [
    np.array([-np.inf, -1e300, -1.5, -0.0, 0.0, 5e-324, 0.1, np.nextafter(0.1, 1), 0.3, 7, np.inf]),
    np.array([-2.5, 0, 7.038531e-26, 0.1, 0.2, 0.3, 1 / 3, 16777216, np.inf], np.float32),
    np.array([-(2**63), -3, 0, 1, 2, 2**53, 2**53 + 1, 2**63 - 1], np.int64),
    np.array([0, 1, 2**63, 2**64 - 2, 2**64 - 1], np.uint64),
    np.array([-128, -1, 0, 3, 4, 127], np.int8),
    np.arange(40) / 40,
]


@st.composite
def rows(draw, kinds=("weights", "frequencies"), pools=POOLS):
    size = draw(st.integers(2, 30))

    def column(values):
        return np.array(draw(st.lists(values, min_size=size, max_size=size)))

    pool = draw(st.sampled_from(pools))
    truth = column(st.booleans())
    truth[:2] = True, False
    extras = {
        "weights": st.sampled_from([0.25, 1.0, 1.5, 100.0]),  # exact in binary, so sums can be compared exactly
        "frequencies": st.integers(1, 4),
        "clusters": st.integers(0, 7),
    }
    chosen = {kind: column(extras[kind]) for kind in kinds if draw(st.booleans())}
    direction = draw(st.sampled_from(["higher", "lower"]))
    return Rows(truth, pool[column(st.integers(0, len(pool) - 1))], direction, **chosen)


SHAPES = ["plain", "ties", "some ties", "one long tie", "sorted", "reversed", "rare", "common", "close", "tails", "int"]


def large(shape, direction="higher", size=150_000, **kinds):
    """Enough rows for several blocks and for every fast path."""
    random = np.random.default_rng(size)
    truth = random.random(size) < {"rare": 0.002, "common": 0.9}.get(shape, 0.5)
    scores = random.normal(size=size) + truth
    if shape in ("sorted", "reversed"):
        order = scores.argsort()[:: 1 if shape == "sorted" else -1]
        truth, scores = truth[order], scores[order]
    scores = {
        "ties": lambda: scores.round(1),
        "some ties": lambda: scores.round(4).astype(np.float32),
        "one long tie": lambda: np.where(abs(scores - 0.5) < 1, 0.5, scores),
        "close": lambda: 1 + (scores * 1e5).round() * 2.0**-52,
        "tails": lambda: np.where(abs(scores) > 3.5, scores * np.inf, scores**31),
        "int": lambda: (scores * 1e5).astype(np.int64) + 2**60,
    }.get(shape, lambda: scores)()
    if direction == "lower":
        scores = -scores
    return Rows(truth, scores, direction, **{kind: random.integers(1, most, size) for kind, most in kinds.items()})
