"""Changing the bands of a loaded table, against a plain analysis of its loaded columns."""

from dataclasses import replace
from statistics import median
from time import perf_counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from roccore.analysis import Analyzer, edits
from roccore.settings import File, Settings, Source
from tests.benchmarks.measuring import at_most, count

CHANGES = {
    "three bands": ("age", ("50", "65")),
    "quartiles": ("age", ("quartiles",)),
    "60 months": ("day", ("month",)),
}


def _synthetic(inputs):
    random, rows = np.random.default_rng(inputs.seed), inputs.large
    label = (random.random(rows) < 0.3).view(np.int8)
    days = pa.array(np.arange("2020-01-01", "2025-01-01", dtype="datetime64[D]").astype(str))
    columns = {
        "label": label,
        "score": random.normal(label),
        "age": random.uniform(18, 90, rows).round(1),
        "day": pa.DictionaryArray.from_arrays(random.integers(0, len(days), rows, np.int32), days),
    }
    pq.write_table(pa.table(columns), path := inputs.folder / "bands.parquet", compression="none")
    return File(str(path))


def groups(inputs, clock=perf_counter):
    source = Source(_synthetic(inputs), "label", scores=("score",))
    plain = Settings((source,))

    def timed(analyzer, settings):
        start = clock()
        analysis = analyzer.run(settings)
        return clock() - start, analysis

    def one_round():
        analyzer = Analyzer(interactive=True)
        analyzer.store.table(source.file).fetch(["label", "score", "age", "day"])
        seconds, analysis = timed(analyzer, plain)
        yield seconds
        for column, bins in CHANGES.values():
            analyzer.keep(analysis)
            grouped = replace(source, group=column, bins={column: bins})
            seconds, analysis = timed(analyzer, edits.with_source_replaced(plain, 0, grouped))
            yield seconds

    base, *changes = map(median, zip(*(list(one_round()) for _round in range(3)), strict=True))
    yield f"change, {count(inputs.large)} rows", "time", "against", "ratio", "target"
    for name, seconds in zip(CHANGES, changes, strict=True):
        yield at_most(name, seconds, "plain analysis", base, 1.5)
