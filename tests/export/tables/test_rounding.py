"""People read a threshold with the fewest digits that keep its counts; programs get all of them."""

import csv
import json
import math
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roccore.analysis import edits
from roccore.export import ExportOptions, export
from roccore.present.json_document import document
from roccore.present.rule.forms import RULE_FORMS
from roccore.present.sections import TABLES
from roccore.settings import File, Holdout
from roccore.stats.core.curve import Curve
from roccore.stats.operating.rounding import rounded

EXACT = 0.4722987654321012
COLUMNS = {"y": [0, 0, 1, 1], "s": [0.1234567890123456, 0.4658111111111111, EXACT, 0.9], "site": list("abba")}
SCORES = st.one_of(
    st.lists(st.floats(allow_nan=False), min_size=2, max_size=8).map(np.array),
    st.lists(st.floats(0.5, 0.5001), min_size=2, max_size=8).map(np.array),
    st.lists(st.floats(allow_nan=False, width=32), min_size=2, max_size=8).map(lambda x: np.array(x, np.float32)),
    st.lists(st.floats(1, 1.0078125, width=32), min_size=2, max_size=8).map(lambda x: np.array(x, np.float32)),
    st.lists(st.integers(-(2**63), 2**63 - 1), min_size=2, max_size=8).map(np.array),
    st.lists(st.integers(2**60, 2**60 + 5000), min_size=2, max_size=8).map(np.array),
)


def digits(number):
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(SCORES, st.sampled_from(["higher", "lower"]))
def test_rounding_keeps_every_call_with_the_fewest_digits(scores, direction):
    curve = Curve.build(np.arange(len(scores)) % 2 == 0, scores, direction)
    kind = float if scores.dtype.kind == "f" else int

    def called(threshold):
        with np.errstate(over="ignore"):
            bound = threshold if kind is int else float(scores.dtype.type(threshold))
        return [score >= bound if direction == "higher" else score <= bound for score in scores.tolist()]

    exact = [curve.at(score).threshold for score in scores]
    for threshold, shown in zip(exact, rounded(exact, [curve]), strict=True):
        assert called(shown) == called(threshold)
        if not math.isfinite(threshold) or digits(threshold) <= 4:
            assert shown == threshold
            continue
        assert shown == pytest.approx(threshold, rel=1e-3, abs=1e-322)
        for fewer in range(4, digits(shown)):
            for way in (ROUND_FLOOR, ROUND_CEILING):
                rival = kind(Context(fewer, way).plus(Decimal(repr(threshold))))
                assert math.isinf(rival) or called(rival) != called(threshold)


def dragged(analysis, threshold):
    text = analysis.active.threshold_setting(threshold, typed=False)
    return analysis.adjusted(edits.with_threshold(analysis.settings, analysis.active.key, text))


@pytest.mark.parametrize("drag", [False, True])
def test_people_read_it_rounded_and_programs_get_it_whole(analyse, table_file, tmp_path, drag):
    analysis = analyse(table_file(COLUMNS), label="y", scores=("s",), group="site")
    analysis = dragged(analysis, EXACT) if drag else analysis
    analysis = analysis.adjusted(edits.pinned(analysis.settings, analysis.operating))
    assert analysis.operating.condition == "s ≥ 0.4722"
    assert "when s ≥ 0.4722. On this data, every threshold t with 0.4659 < t ≤ 0.4722 " in RULE_FORMS["sentence"].write(
        analysis
    )
    for key in ("summary", "groups", "pins"):
        assert {row[0] for row in TABLES[key].make(analysis).shown(["threshold"])[1]} == {"0.4722"}
        export(analysis, tmp_path / "table.csv", ExportOptions(table=key))
        with (tmp_path / "table.csv").open() as stream:
            assert {row["threshold"] for row in csv.DictReader(stream)} == {repr(EXACT)}
    assert json.loads(json.dumps(document(analysis)))["curves"][0]["point"]["threshold"] == EXACT
    for form in ("python", "sql"):
        assert f">= {EXACT}" in RULE_FORMS[form].write(analysis)


def test_a_typed_threshold_stays_as_typed(analyse, table_file):
    analysis = analyse(table_file(COLUMNS), label="y", scores=("s",), threshold=repr(EXACT))
    analysis = analysis.adjusted(edits.pinned(analysis.settings, analysis.operating))
    assert analysis.operating.threshold_text == analysis.pins[0][1].threshold_text == repr(EXACT)


def test_a_frozen_threshold_keeps_the_counts_of_the_second_file(analyse, table_file):
    new = table_file({"y": [0, 0, 1], "s": [0.47225, 0.1, 0.47229999]}, "new.csv")
    analysis = analyse(table_file(COLUMNS), label="y", scores=("s",), settings={"holdout": Holdout(File(str(new)))})
    assert [at.threshold_text for at in (analysis.operating, *analysis.frozen)] == ["0.47229"] * 3
    assert analysis.frozen[1].point.threshold == EXACT
    assert replace(analysis, validation=()).operating.threshold_text == "0.4722"


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    "scores", [[*np.random.default_rng(0).random(40), 0.3, 0.1 + 0.2, 0.3 + 1e-16, 1e-7 / 3], np.arange(4) + 2**60]
)
def test_a_workbook_cut_to_15_digits_gives_its_own_counts(analyse, table_file, tmp_path, scores, direction):
    path = table_file({"y": [0, 1] * (len(scores) // 2), "s": scores})
    analysis = analyse(path, label="y", scores=("s",), direction=direction)
    export(analysis, tmp_path / "all.xlsx", ExportOptions())
    header, *rows = openpyxl.load_workbook(tmp_path / "all.xlsx")["Thresholds"].values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert len(rows) == len(scores) + 1
    for row in rows:
        kept = row["threshold"] if isinstance(row["threshold"], str) else f"{row['threshold']:.15g}"
        for text in (kept, row["threshold_exact"]):
            point = analysis.active.at(text)
            assert (point.tp, point.fp) == (row["tp"], row["fp"])
    assert sum(isinstance(row["threshold"], str) for row in rows) <= 5
