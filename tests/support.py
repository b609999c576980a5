"""Paths, synthetic files and the naive recount that tests of several layers share."""

import csv
from pathlib import Path

import numpy as np

CASES = Path(__file__).parent / "cases"
REFERENCE = Path(__file__).parent / "reference"
CLINIC = REFERENCE / "clinic.csv"
WORKED_EXAMPLE = CASES / "four_pairs.csv"


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def cell_of(row, label, positive, score, threshold, direction="higher"):
    """A row's cell, or None if it has no score."""
    if row[score] in ("", "NA"):
        return None
    value = float(row[score])
    called = value >= threshold if direction == "higher" else value <= threshold
    return ("tp" if called else "fn") if row[label] == positive else ("fp" if called else "tn")


def recount(rows, *rule):
    cells = [cell_of(row, *rule) for row in rows]
    return {cell: cells.count(cell) for cell in ("tp", "fp", "tn", "fn")}


def write_synthetic(path, rows, seed=0):
    """Two scores with ties, the second with gaps, and three sites."""
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.35
    first, second = (np.round(random.normal(size=rows) + shift * truth, 3) for shift in (1.4, 0.7))
    lines = ["label,score,other,site"]
    for row in range(rows):
        lines.append(f"{int(truth[row])},{first[row]},{'' if row % 17 == 3 else second[row]},{'abc'[row % 3]}")
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
