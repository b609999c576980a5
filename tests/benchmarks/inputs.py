"""Synthetic scores in many shapes, as arrays and as files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import xlsxwriter

_CHUNK = 2_000_000


def binormal(rows, seed, share=0.3):
    """Labels, and probabilities with an AUC near 0.85."""
    random = np.random.default_rng(seed)
    labels = random.random(rows) < share
    return labels.astype(np.int64), 1 / (1 + np.exp(0.8 - random.normal(size=rows) - 1.45 * labels))


def _rare(rows, seed):
    labels, scores = binormal(rows, seed, 1e-4)
    labels[:2] = 1
    return labels, scores


def _in_order(rows, seed, step):
    labels, scores = binormal(rows, seed)
    order = scores.argsort()[::step]
    return labels[order], scores[order]


def _changed(change):
    return lambda rows, seed: change(*binormal(rows, seed))


ARRAY_SHAPES = {
    "distinct scores": binormal,
    "heavy ties": _changed(lambda labels, scores: (labels, scores.round(2))),
    "sorted up": lambda rows, seed: _in_order(rows, seed, 1),
    "sorted down": lambda rows, seed: _in_order(rows, seed, -1),
    "1:10,000 classes": _rare,
    "float32": _changed(lambda labels, scores: (labels, scores.astype(np.float32))),
    "boolean labels": _changed(lambda labels, scores: (labels.astype(bool), scores)),
    "text labels": _changed(lambda labels, scores: (np.array(["no", "yes"])[labels], scores)),
    "weights": _changed(lambda labels, scores: (labels, scores, np.random.default_rng(1).uniform(1, 4, len(labels)))),
}


def _frame(shape, rows, seed):
    labels, scores = ARRAY_SHAPES.get(shape, binormal)(rows, seed)[:2]
    random = np.random.default_rng([seed, 1])
    columns = {"label": labels, "score": scores}
    if shape == "200 unused columns":
        columns |= {f"x{number}": random.integers(0, 10, rows, np.int8) for number in range(200)}
    elif shape == "20 scores":
        columns |= {f"score{number}": (scores + random.normal(0, 0.2, rows)).round(7) for number in range(2, 21)}
    elif shape == "50 groups":
        columns["site"] = pl.Series([f"site {number}" for number in range(50)]).gather(random.integers(0, 50, rows))
    elif shape == "weights":
        columns["weight"] = random.uniform(1, 4, rows).round(3)
    elif shape == "everything":
        columns |= {
            "rival": scores + random.normal(0, 0.2, rows),
            "site": pl.Series(["north", "south", "east", "west"]).gather(random.integers(0, 4, rows)),
            "weight": random.uniform(1, 4, rows).round(3),
            "patient": random.integers(0, max(2, rows // 5), rows),
        }
    elif shape == "4 groups":
        columns["site"] = pl.Series(["north", "south", "east", "west"]).gather(random.integers(0, 4, rows))
    elif shape != "one score":
        columns["other"] = random.random(rows)
    return pl.DataFrame(columns)


@dataclass(frozen=True)
class Inputs:
    folder: Path
    large: int
    seed: int

    def file(self, shape, rows, ending=".csv"):
        """Written once. The plain shape has a label, a score and one unused column, about 41 bytes a row."""
        path = self.folder / f"{''.join(filter(str.isalnum, shape))}-{rows}-{self.seed}{ending}"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            part = path.with_name("part" + ending)
            self._write(part, shape, rows)
            part.rename(path)
        return path

    def _write(self, path, shape, rows):
        if path.suffix == ".parquet":
            _frame(shape, rows, self.seed).write_parquet(path)
        elif path.suffix == ".xlsx":
            with xlsxwriter.Workbook(path) as book:
                sheet, frame = book.add_worksheet(), _frame(shape, rows, self.seed)
                for row, cells in enumerate([frame.columns, *frame.rows()]):
                    sheet.write_row(row, 0, cells)
        else:
            style = {"separator": ";", "decimal_comma": True} if shape == "semicolons, decimal commas" else {}
            step = rows if shape.startswith("sorted") else _CHUNK
            with path.open("wb") as stream:
                for start in range(0, rows, step):
                    frame = _frame(shape, min(step, rows - start), self.seed * 1000 + start // step)
                    frame.write_csv(stream, include_header=not start, **style)
