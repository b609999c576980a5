"""`roccore analyze --json` as a whole process, against the scripts that people would write instead."""

import json
import sys
from pathlib import Path

from roccore import Curve
from roccore.analysis import Analyzer
from roccore.export import export
from roccore.settings import File, Settings, Source
from tests.benchmarks.measuring import (
    HEADER,
    at_most,
    count,
    faster,
    race,
    race_processes,
    script,
    seconds,
    size,
    times,
    verdict,
)

HERE = Path(__file__).parent
FILE_SHAPES = {
    "distinct scores": [],
    "heavy ties": [],
    "sorted up": [],
    "sorted down": [],
    "1:10,000 classes": [],
    "text labels": [],
    "weights": ["--weight", "weight"],
    "50 groups": ["--group", "site"],
    "200 unused columns": [],
    "semicolons, decimal commas": [],
    "Parquet": [],
}


def analyze(path, *options):
    return [script("roccore"), "analyze", path, "--json", *options]


def _pandas(path):
    return [sys.executable, "-P", HERE / "peer_pandas.py", path]


def polars_script(path, shape):
    return [sys.executable, "-P", HERE / "peer_polars.py", path, shape]


def _agreeing(ours, *peers):
    found = json.loads(ours.output)
    auc = (found["overall"] or found["curves"])[0]["auc"]
    assert all(abs(auc - float(peer.output.split()[0])) < 1e-7 for peer in peers)
    return ours, *peers


def command(inputs):
    yield HEADER
    path, work = inputs.file("distinct scores", inputs.large), f"{count(inputs.large)}-row CSV"
    ours, pandas, polars = _agreeing(*race_processes(analyze(path), _pandas(path), polars_script(path, ""), rounds=5))
    yield faster(f"{work} ({size(path.stat().st_size)})", ours.seconds, "pandas + scikit-learn", pandas.seconds, 6)
    yield faster(work, ours.seconds, "polars + rapidstats", polars.seconds, 2.5)
    yield at_most(f"{work}, peak memory", ours.memory, "polars + rapidstats", polars.memory, 0.5, size)
    path = inputs.file("distinct scores", 1000)
    ours, pandas = _agreeing(*race_processes(analyze(path), _pandas(path), rounds=9))
    yield faster("1,000-row CSV", ours.seconds, "pandas + scikit-learn", pandas.seconds, 3)
    yield _table_export(inputs.file("distinct scores", 1_000_000), inputs.folder / "table.csv")


def _table_export(path, destination):
    analysis = Analyzer().run(Settings((Source(File(str(path))),)))
    table = Curve(*analysis.active.curve.classes).table()
    spent, _answers = race(
        {"ours": lambda: export(analysis, destination), "peer": lambda: table.to_csv(destination, index=False)}, 2
    )
    return faster("writing the table of 1M thresholds, in process", spent["ours"], "`to_csv`", spent["peer"], 3)


def _against_polars(path, shape, rounds):
    """The table's cell, and how many times as fast."""
    ours, peer = _agreeing(
        *race_processes(analyze(path, *FILE_SHAPES.get(shape, [])), polars_script(path, shape), rounds=rounds)
    )
    ratio = peer.seconds / ours.seconds
    return f"{seconds(ours.seconds)}, {times(ratio)}, memory {times(ours.memory / peer.memory)}", ratio


def files(inputs):
    """The large files run once, unless they have a target."""
    sizes = (1000, 100_000, inputs.large)
    yield ("shape", *(f"{count(rows)} rows" for rows in sizes), "target for the largest")
    for shape in FILE_SHAPES:
        *small, path = (inputs.file(shape, rows, ".parquet" if shape == "Parquet" else ".csv") for rows in sizes)
        has_target = shape == "200 unused columns"
        cells = [_against_polars(each, shape, 3)[0] for each in small]
        large, ratio = _against_polars(path, shape, 3 if has_target else 1)
        yield shape, *cells, large, verdict("≥ 1×", ratio >= 1) if has_target else ""
    books = (inputs.file("workbook", rows, ".xlsx") for rows in (1000, 200_000))
    (small, _ratio), (large, ratio) = (_against_polars(path, "workbook", 5) for path in books)
    yield "workbook", small, f"200,000 rows: {large}", "", verdict("≥ 1.2×", ratio >= 1.2)


def scale(inputs):
    yield HEADER
    rows, more = count(inputs.large), count(10 * inputs.large)
    large, largest = race_processes(*(analyze(inputs.file("one score", inputs.large * each)) for each in (1, 10)))
    yield at_most(f"{more}-row CSV, time", largest.seconds, f"{rows} rows", large.seconds, 12)
    yield at_most(f"{more}-row CSV, peak memory", largest.memory, f"{rows} rows", large.memory, 11, size)
    yield f"{more}-row CSV, peak memory", size(largest.memory), "", "", verdict("< 3 GB", largest.memory < 3e9)
    path = inputs.file("one score", 10 * inputs.large)
    (window,) = race_processes([sys.executable, "-m", "tests.benchmarks.window", path], rounds=1)
    work = f"the same in the window, with the band and the row list ({seconds(window.seconds)})"
    yield work, size(window.memory), "", "", verdict("< 3 GB", window.memory < 3e9)
