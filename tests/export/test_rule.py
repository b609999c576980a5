"""The Python and the SQL are run on the data, and must decide every row as the analysis does."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
import sqlglot
from pyarrow import parquet

from roccore.analysis import edits
from roccore.data.table.table import Table
from roccore.present.rule.forms import RULE_FORMS
from roccore.present.rule.sql import DIALECTS
from roccore.settings import File
from roccore.stats.core.thresholds import calls
from tests import databases

database = databases.database
RANDOM = np.random.default_rng(0)
WORDS = ("low", "it's fair", "高")
CASES = {
    "doubles": ({"s": [*RANDOM.random(6), 0.1 + 0.2, 0.3, 1e-300, -2.5e17]}, {}),
    "float32": ({"s": np.array([0.1, 0.7, 0.3, 0.30000004, 1e-8, 16777216], np.float32)}, {}),
    "large integers": ({"s": np.array([1, 2, 3, -5]) + 2**60}, {}),
    "small integers": ({"s": [1, 2, 2, 5]}, {}),
    "infinite": ({"s": [-np.inf, 1, 2, np.inf]}, {}),
    "missing": ({"s": [0.0, 0.2, None, np.nan, 0.5, 0.9]}, {}),
    "words": (
        {"s": ["low", "Low ", "it's fair", "高", None, "unsure"]},
        {"levels": {"s": WORDS}, "text_rules": {"unsure": "omit"}},
    ),
    "text among numbers": (
        {"s": ["<0.01", "0.5", "2", ">100", "failed", "10", None, "9"]},
        {"text_rules": {"<0.01": "lowest", ">100": "highest", "*": "omit"}},
    ),
    "codes": ({"s": [0.5, 999, 2.0, np.nan, -99, 3.5, 1.0, 0.7]}, {"text_rules": {"999": "omit", "-99": "lowest"}}),
    "codes and text": ({"s": ["0.5", "999", "2", "<0.1", "3", "1"]}, {"text_rules": {"999": "omit", "*": "lowest"}}),
    "decimal codes": ({"s": [0.5, 999.9, 2.0, 3.5]}, {"text_rules": {"999.9": "omit"}}),
    "float32 codes": ({"s": np.array([0.5, 999.9, 2.0, 3.5], np.float32)}, {"text_rules": {"999.9": "omit"}}),
    "percent signs": ({"s": ["7%", "58.3%", "10 %", None, "0", "100%"]}, {}),
    "percent signs and commas": ({"s": ["7,5%", "58,3\u00a0%", "<1%", "10%"]}, {"text_rules": {"<1%": "lowest"}}),
    "percent signs ignored": ({"s": ["7%", "20", "10%", "999"]}, {"percent": "ignore", "text_rules": {"999": "omit"}}),
    "true or false": ({"s": [True, False, True, True]}, {}),
    "confidence": ({"s": [0.9, 0.8, 0.55, 0.7, 0.6, 0.99], "p": [0, 1, 1, 0, None, 1]}, {"predicted": "p"}),
    "percent confidence": (
        {"s": [90, 80, 55, 70], "p": ["NEGATIVE", "POSITIVE", "POSITIVE", "NEGATIVE"]},
        {"predicted": "p"},
    ),
    "true or false predicted": ({"s": [0.9, 0.8, 0.55, 0.7], "p": [False, True, True, False]}, {"predicted": "p"}),
    "margin": ({"s": [3.5, 0.1, 2.0, 7.0], "p": [0, 1, 1, 0]}, {"predicted": "p"}),
    "worded confidence": (
        {"s": ["low", "高", "高", "low"], "p": [0, 1, 0, 1]},
        {"predicted": "p", "levels": {"s": WORDS}},
    ),
}


def decisions(analysis):
    result = analysis.active
    expected = np.full(len(result.sample.all_scores), None)
    used = slice(None) if result.sample.rows is None else result.sample.rows
    expected[used] = calls(result.sample.scores, analysis.point.threshold, result.direction).tolist()
    assert sum(each is True for each in expected) == analysis.point.tp + analysis.point.fp
    return expected.tolist()


def run_python(analysis, *columns):
    names = {}
    exec(RULE_FORMS["python"].write(analysis).encode(), names)
    return list(map(names["is_positive"], *columns))


def run_sql(analysis, database):
    """The dialect's own rule, which standard SQL must agree with wherever it runs."""
    forms = [database.dialect, *(["sql"] if database.dialect != "spark" else [])]
    rules = ", ".join(RULE_FORMS[form].write(analysis) for form in forms)
    own, *standard = zip(*database.run(f"SELECT {rules} FROM scores"), strict=True)
    assert standard in ([], [own])
    return list(own)


@pytest.fixture
def at_every_threshold(analyse, tmp_path):
    def analyses(case, direction):
        columns, choices = CASES[case]
        table = pa.table({**columns, "y": [0, 1] * (len(columns["s"]) // 2)})
        parquet.write_table(table, tmp_path / "in.parquet")
        first = analyse(tmp_path / "in.parquet", label="y", scores=("s",), direction=direction, **choices)
        result = first.active
        steps = (result.curve.step(result.curve.strictest.threshold, n).threshold for n in range(11))
        texts = {*map(result.threshold_text, steps), "inf", "-inf", *([] if result.sample.levels else ["0.25", "2.5"])}
        return table, [
            replace(first, settings=edits.with_threshold(first.settings, result.key, text)) for text in texts
        ]

    return analyses


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("case", CASES)
def test_python_decides_every_row_alike(at_every_threshold, case, direction):
    columns = CASES[case][0]
    table, analyses = at_every_threshold(case, direction)
    for analysis in analyses:
        expected = decisions(analysis)
        assert run_python(analysis, *(table[name].to_pylist() for name in columns)) == expected, analysis.point
        if case == "float32":
            assert run_python(analysis, columns["s"]) == expected
            assert run_python(analysis, [float(str(each)) for each in columns["s"]]) == expected


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("case", CASES)
def test_sql_decides_every_row_alike(at_every_threshold, database, case, direction):
    table, analyses = at_every_threshold(case, direction)
    database.load("scores", table)
    for analysis in analyses:
        assert run_sql(analysis, database) == decisions(analysis), analysis.point


def test_text_that_the_rule_has_not_seen_gets_no_decision(analyse, table_file, database):
    path = table_file({"s": ["<0.01", "0.5", "2", "9"], "y": [0, 0, 1, 1]})
    analysis = analyse(path, label="y", scores=("s",), text_rules={"<0.01": "lowest"})
    database.load("scores", pa.table({"s": ["lost", "", "NaN", "3 or 4", " 3 ", "1e-3", "<0.01"]}))
    found = database.run(f"SELECT {RULE_FORMS[database.dialect].write(analysis)} FROM scores")
    assert [each for (each,) in found] == [None, None, None, None, True, False, False]


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_softmax_is_worked_out_in_the_sql(analyse, tmp_path, database, kind):
    logits = np.random.default_rng(1).normal(0, 3, (2, 12)).astype(kind)
    table = pa.table({"label": [0, 1] * 6, "logit_0": logits[0], "logit_1": logits[1]})
    parquet.write_table(table, tmp_path / "in.parquet")
    first = analyse(tmp_path / "in.parquet")
    assert "softmax(logit_1) is the softmax of logit_1, logit_0" in RULE_FORMS["sentence"].write(first)
    database.load("scores", table)
    for threshold in first.active.curve.points().thresholds.tolist():
        text = first.active.threshold_setting(threshold, typed=False)
        analysis = replace(first, settings=edits.with_threshold(first.settings, first.active.key, text))
        assert run_sql(analysis, database) == decisions(analysis)


def test_a_score_from_a_list_is_said_to_be_one(analyse, table_file):
    analysis = analyse(table_file({"label": [0, 1, 1], "probs": ["[0.8, 0.2]", "[0.3, 0.7]", "[0.4, 0.6]"]}))
    assert "-- First take probs.1 out of the lists in probs.\n" in RULE_FORMS["sql"].write(analysis)


def test_writing_a_rule_reads_no_column(at_every_threshold, monkeypatch):
    analyses = [at_every_threshold(case, "higher")[1][0] for case in CASES]
    monkeypatch.delattr(Table, "fetch")
    assert all(form.write(analysis) for analysis in analyses for form in RULE_FORMS.values())


ODD = ('x"; DROP TABLE scores; --', "coding: utf-7 +AAo-raise", "order", "risk\n(%)", "two  spaces ", "`it's` a\\")


def test_odd_names_stay_names(analyse, tmp_path, database, hostile_names):
    for name in (*hostile_names, *ODD):
        table = pa.table({name: [0.1, 0.4, 0.35, 0.8], "y": ["no", "no", name, name]})
        parquet.write_table(table, tmp_path / "in.parquet")
        analysis = analyse(tmp_path / "in.parquet", label="y", positive=name, scores=("1",), threshold="0.35")
        assert run_python(analysis, table[name].to_pylist()) == [False, True, True, True]
        database.load("scores", table)
        assert run_sql(analysis, database) == [False, True, True, True]


@pytest.mark.parametrize("layout", ["one file", "labels", "negatives"])
def test_a_heading_keeps_its_line_break(analyse, table_file, layout):
    path = table_file({"id": list("abcd"), "risk\n(%)": [0.1, 0.4, 0.35, 0.8], "y": [0, 0, 1, 1]})
    choices = {
        "one file": {"label": "y"},
        "labels": {"label": "ill", "labels": File(str(table_file({"id": list("abcd"), "ill": [0, 0, 1, 1]}, "l.csv")))},
        "negatives": {"negatives": File(str(table_file({"id": ["e", "f"], "risk\n(%)": [0.2, 0.3]}, "n.csv")))},
    }
    analysis = analyse(path, scores=("risk (%)",), threshold="0.35", **choices[layout])
    assert RULE_FORMS["postgresql"].write(analysis).endswith('\n"risk\n(%)" >= 0.35\n')


@pytest.mark.parametrize("dialect", ["mysql", "spark", "bigquery"])
def test_dialects_without_a_server_parse(at_every_threshold, dialect):
    for case in CASES:
        for analysis in at_every_threshold(case, "higher")[1]:
            rule = sqlglot.parse_one(RULE_FORMS[dialect].write(analysis), read=dialect)
            assert {column.name for column in rule.find_all(sqlglot.exp.Column)} == set(CASES[case][0])
    for text in ODD:
        assert sqlglot.parse_one(DIALECTS[dialect].literal(text), read=dialect).name == text
        assert sqlglot.parse_one(DIALECTS[dialect].column(text), read=dialect).name == text


@pytest.mark.parametrize(
    ("direction", "condition", "same", "sql"),
    [("higher", "s ≥ 0.4", "0.35 < t ≤ 0.4", '"s" >= 0.4'), ("lower", "s ≤ 0.4", "0.4 ≤ t < 0.8", '"s" <= 0.4')],
)
def test_the_worked_example_in_words(analyse, table_file, direction, condition, same, sql):
    path = table_file({"y": [1, 1, 2, 2], "s": [0.1, 0.4, 0.35, 0.8]})
    analysis = analyse(path, label="y", scores=("s",), threshold="0.4", direction=direction)
    assert RULE_FORMS["sentence"].write(analysis) == (
        f"Call a row positive (“2”) when {condition}. "
        f"On this data, every threshold t with {same} gives the same counts."
    )
    assert RULE_FORMS["sql"].write(analysis).splitlines()[-1] == sql
