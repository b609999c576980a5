"""The documented GROUP BY, run on real engines, gives what the raw rows give."""

import re

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from roccore.analysis import Analyzer
from roccore.present.json_document import document
from roccore.resources import manual_folder
from roccore.settings import File, Settings, Source
from roccore.stats.operating.cutoffs import choose
from tests import databases

database = databases.database
ROUNDED, BOUND = re.findall(r"```sql\n(.*?)```", (manual_folder() / "warehouse.md").read_text("utf-8"), re.DOTALL)
EXACT = ROUNDED.replace("ROUND(scores.score * 10000)", "scores.score")
SAME = ("positives", "negatives", "excluded", "auc", "auc_se", "auc_ci", "average_precision", "eer")


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    random = np.random.default_rng(7)
    label = (random.random(60_000) < 0.2).astype(int)
    score = (1 / (1 + np.exp(1 - random.normal(size=len(label)) - 1.5 * label))).round(6)
    score[::997] = np.nan
    path = tmp_path_factory.mktemp("warehouse") / "scores.parquet"
    pd.DataFrame({"label": label, "score": score}).to_parquet(path)
    return path


def analysis_of(path, **source):
    return Analyzer().run(Settings((Source(File(str(path)), **source),)))


def run(database, query, raw, folder):
    """Saves the counts as a folder of parts, and gives the bound."""
    database.load("scores", parquet.read_table(raw))
    counts = pa.table(list(zip(*database.run(query), strict=True)), names=["score", "positives", "negatives"])
    folder.mkdir()
    for part, rows in enumerate((counts[: len(counts) // 2], counts[len(counts) // 2 :])):
        parquet.write_table(rows, folder / f"part-{part}.parquet")
    database.load("counts", counts)
    return float(database.run(BOUND)[0][0])


def test_counts_give_the_results_of_the_raw_rows(database, raw, tmp_path):
    run(database, EXACT, raw, tmp_path / "counts")
    wanted = document(analysis_of(raw))["curves"][0]
    for source in ({"counts": ("positives", "negatives")}, {}):
        found = document(analysis_of(tmp_path / "counts", **source))["curves"][0]
        assert found["point"] == wanted["point"]
        for key in SAME:
            assert found[key] == pytest.approx(wanted[key], rel=1e-12), key


def test_rounding_keeps_real_points_and_stays_within_the_bound(database, raw, tmp_path):
    bound = run(database, ROUNDED, raw, tmp_path / "counts")
    exact = analysis_of(raw).active.curve
    rounded = analysis_of(tmp_path / "counts", counts=("positives", "negatives")).active.curve
    points = rounded.points()
    again = exact.counts(points.thresholds)
    assert len(points) <= 10_002 < len(exact.points())
    assert np.array_equal(points.tp, again.tp) and np.array_equal(points.fp, again.fp)
    assert 0 < abs(rounded.auc - exact.auc) <= bound < 1e-4
    for limit in (0.001, 0.01, 0.1):
        loss = choose(exact, f"max-fpr={limit}").point.tp - choose(rounded, f"max-fpr={limit}").point.tp
        assert 0 <= loss <= np.diff(points.tp).max()


def test_the_folder_that_duckdb_saves_opens(raw, tmp_path):
    with duckdb.connect() as connection:
        connection.read_parquet(str(raw)).create_view("scores")
        connection.sql(f"COPY ({EXACT}) TO '{tmp_path / 'counts'}' (FORMAT parquet, PER_THREAD_OUTPUT)")
    assert analysis_of(tmp_path / "counts").point == analysis_of(raw).point


def test_the_bound_is_reached(database, tmp_path):
    raw = tmp_path / "scores.parquet"
    pd.DataFrame({"label": [0, 1, 0, 1], "score": [0.10001, 0.10002, 0.20001, 0.20002]}).to_parquet(raw)
    bound = run(database, ROUNDED, raw, tmp_path / "counts")
    rounded = analysis_of(tmp_path / "counts", counts=("positives", "negatives")).active.curve
    assert analysis_of(raw).active.curve.auc - rounded.auc == bound == 0.25
