"""Features together, on synthetic data."""

import html
import re
import shlex
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import roccore

BOTH = "--score a --score b --direction b=lower --resamples 100"
GRADES = ["-", "+", "++", ">=3"]


@pytest.fixture
def data(analyze, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random, rows = np.random.default_rng(5), 150
    y = random.integers(0, 2, rows)
    frame = pd.DataFrame(
        {
            "y": y,
            "a": (random.normal(size=rows) + y).round(2),
            "b": (random.normal(size=rows) - y).round(1),
            "grade": np.array(GRADES)[random.integers(0, 3, rows) + y],
            "site": random.choice(["n", "s"], rows),
            "patient": random.integers(0, 50, rows),
            "times": random.integers(0, 4, rows),
            "shifted": y + 1,
        }
    )
    frame.loc[:7, "a"] = frame.loc[5:12, "b"] = np.nan
    frame.to_csv("d.csv", index=False)
    return frame


def flat(value, path=""):
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            name: leaf for key, item in pairs if key != "file" for name, leaf in flat(item, f"{path}/{key}").items()
        }
    return {path: value}


def command_in(path):
    return shlex.split(html.unescape(re.search("<pre>(.*)</pre>", Path(path).read_text(encoding="utf-8"))[1]))[2:]


@pytest.mark.parametrize(
    "more",
    [
        "--group site --view det --partial specificity=0.8,1 --cutoff max-fpr=0.2 --guarantee 0.9",
        "--group site --cluster patient --cutoff mcc",
        "--validate --auc-interval bootstrap",
    ],
)
def test_frequencies_equal_repeated_rows(analyze, data, more):
    data.loc[data.index.repeat(data.times)].to_csv("long.csv", index=False)
    short = analyze.json(f"d.csv --label y --frequency times {BOTH} {more}")
    assert flat(short) == pytest.approx(flat(analyze.json(f"long.csv --label y {BOTH} {more}")))


@pytest.fixture
def classes(data):
    random = np.random.default_rng(1)
    truth = random.choice(["cat", "dog", "fox"], 90)
    frame = pd.DataFrame({"label": truth})
    for model in ("p", "q"):
        odds = np.exp(random.normal(size=(90, 3)) + (truth[:, None] == ["cat", "dog", "fox"]))
        frame[[f"{model}_cat", f"{model}_dog", f"{model}_fox"]] = odds / odds.sum(axis=1, keepdims=True)
    frame.to_csv("models.csv", index=False)
    frame.iloc[:, :4].to_csv("p.csv", index=False)
    frame.iloc[:, [0, 4, 5, 6]].to_csv("q.csv", index=False)
    return frame


def test_two_models_of_three_classes_are_compared_class_by_class(analyze, classes):
    found = analyze.json("models.csv --label label " + " ".join(f"--score {name}" for name in classes.columns[1:]))
    expected = {
        (a, b): roccore.compare(classes.label == a[2:], classes[a], classes[b]).z
        for a, b in combinations(classes.columns[1:], 2)
        if a[2:] == b[2:]
    }
    assert {(test["a"], test["b"]): test["z"] for test in found["comparisons"]} == pytest.approx(expected)
    assert found["multiclass"] is None  # it would be of neither model


def test_two_files_of_three_classes_are_compared_class_by_class(analyze, classes):
    found = analyze.json("p.csv q.csv")
    assert [(test["a"], test["b"]) for test in found["comparisons"]] == [
        (f"p.csv: {name}", f"q.csv: {name}") for name in ("cat", "dog", "fox")
    ]
    assert found["multiclass_by_file"][1] == {"file": "q.csv", **analyze.json("q.csv")["multiclass"]}


def test_new_data_may_have_another_order_and_type_and_its_losses_are_told(analyze, data):
    data[data.columns[::-1]].astype({"y": float}).to_parquet("new.parquet")
    found = analyze.json("d.csv --label y --score b --direction lower --apply new.parquet --classic-intervals")
    assert found["applied"]["point"] == found["curves"][0]["point"]
    assert "8 rows of the new data, new.parquet, are left out" in found["notices"][0]["text"]


@pytest.mark.parametrize(
    ("labels", "words"),
    [([1, 2], "Name the classes alike"), ([0, 1, 9], "--label-as 9=omit"), (["no", "yes"], "no class “1”")],
)
def test_new_data_with_other_classes_is_refused(analyze, data, labels, words):
    data.assign(y=np.resize(labels, len(data))).to_csv("new.csv", index=False)
    refusal = analyze.refusal("d.csv --label y --score a --apply new.csv")
    assert "cannot be applied to new.csv" in refusal
    assert words in refusal


def test_new_data_has_reading_options_of_its_own(analyze, data):
    Path("new.csv").write_text("y;a\n1;1,500\n0;1,250\n1;1,125\n")
    line = "d.csv --label y --score a --threshold 1.2 --apply new.csv"
    point = analyze.json(f"{line} --apply-decimal ,")["applied"]["point"]
    assert (point["tp"], point["fp"], point["fn"]) == (1, 1, 1)


def test_new_confidences_must_be_on_the_same_scale(analyze, data):
    Path("one.csv").write_text("label,pred,confidence\n1,1,0.9\n0,0,0.8\n1,0,0.6\n0,1,0.7\n")
    Path("two.csv").write_text("label,pred,confidence\n1,1,90\n0,0,80\n1,0,60\n0,1,70\n")
    assert "another scale" in analyze.refusal("one.csv --score confidence --predicted pred --apply two.csv")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("--table summary", "--export"),
        ("--report-rows --export a.csv", "report.html"),
        ("--table summary --intervals --export a.csv", "threshold table only"),
        ("--threshold a=1 --cutoff f1", "either"),
        ("--direction b=lower", "“b” is not a score"),
        ("--pin p,b,1 --active b", "“b” is not a score"),
        ("--name c=Model", "no such curve"),
        ("--apply d.csv --apply-second d.csv", "in one file"),
        ("--rule sql --validate", "--validate"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(analyze, data, more, words):
    assert words in analyze.refusal(f"d.csv --label y --score a {more}")


def test_a_rules_limit_may_be_a_percentage(analyze, data):
    line = "d.csv --label y --score a --cutoff max-fpr="
    assert analyze.json(line + "7%") == analyze.json(line + "0.07")


def test_a_name_may_hold_an_equals_sign(analyze, data):
    analyze.text("d.csv --label y --score a --no-band --name 'a=Model (n=142)' --export a.svg")
    assert "Model (n=142)" in Path("a.svg").read_text(encoding="utf-8")


def test_the_way_out_flips_only_the_score_that_runs_backwards(analyze, data):
    assert "--direction b=lower" in " ".join(analyze.text("d.csv --label y --score a --score b").split())


def test_every_word_in_the_threshold_table_can_be_typed_back(analyze, data):
    line = f"d.csv --label y --score grade --score a --levels '{','.join(GRADES)}'"
    analyze.text(f"{line} --export t.csv")
    table = pd.read_csv("t.csv", dtype={"threshold": str}).query("curve == 'grade'")
    assert len(table) == 5
    for row in table.itertuples():
        point = analyze.json(f"{line} --threshold {shlex.quote(f'grade={row.threshold}')}")["curves"][0]["point"]
        assert (point["tp"], point["fp"]) == (row.tp, row.fp)


def test_options_on_top_of_a_project(analyze, data):
    analyze.text("d.csv --label y --score a --leave-out 20 --export p.rocproj")
    assert analyze.json("p.rocproj --score b")["curves"][0]["score"] == "b"
    assert "--positive" in analyze.refusal("p.rocproj --label shifted")  # the saved 1 does not pass to 1 and 2
    other_truth = analyze.json("p.rocproj --label shifted --positive 2")["curves"][0]
    assert (other_truth["positive"], other_truth["auc"]) == ("2", analyze.json("p.rocproj")["curves"][0]["auc"])
    assert "other rows" in analyze.refusal("p.rocproj --header 1")
    assert analyze.json("p.rocproj --header 1 --leave-out-rows ''")["curves"][0]["excluded"] == 8


def test_the_reports_command_after_a_rule_gave_way_to_a_threshold(analyze, data):
    analyze.text(f"d.csv --label y {BOTH} --score grade --levels '{','.join(GRADES)}' --cutoff f1 --export p.rocproj")
    first = analyze.json("p.rocproj --score grade --threshold '>=3' --no-band --export r.html")
    assert analyze.json(*command_in("r.html")) == first


def test_the_reports_command_keeps_files_of_one_name_apart(analyze, data):
    for folder, rows in (("ward7", data[:80]), ("ward8", data[80:])):
        Path(folder).mkdir()
        rows.to_csv(f"{folder}/d.csv", index=False)
    first = analyze.json("ward7/d.csv --label y --score a --apply ward8/d.csv --resamples 100 --export r.html")
    assert "ward" not in " ".join(command_in("r.html"))
    Path("ward7").rename("1")
    Path("ward8").rename("2")
    assert analyze.json(*command_in("r.html")) == first


@pytest.mark.parametrize(
    "table", ["summary", "measures", "comparisons", "mcnemar", "validation", "fixed-rates", "account"]
)
def test_tables_for_programs_are_the_same_in_every_language(analyze, data, table):
    for language in ("en", "zh_CN"):
        analyze.text(f"d.csv --label y {BOTH} --table {table} --export {language}.csv --language {language}")
    assert Path("en.csv").read_bytes() == Path("zh_CN.csv").read_bytes()


def test_the_validation_table_has_the_thresholds_spread(analyze, data):
    found = analyze.json(f"d.csv --label y {BOTH} --validate --table validation --export v.parquet")
    table, keys = pd.read_parquet("v.parquet"), ["threshold", "threshold_low", "threshold_median", "threshold_high"]
    assert table.measure.tolist() == ["sensitivity", "specificity"]
    assert table.loc[0, keys].tolist() == [found["curves"][0]["validation"][key] for key in keys]


def test_chinese_methods_have_chinese_punctuation(analyze, data):
    analyze.text(f"d.csv --label y {BOTH} --no-band --language zh_CN --export r.html")
    text = Path("r.html").read_text(encoding="utf-8").partition('id="methods"')[2].partition("</section>")[0]
    assert not re.search(r"。 |[\u4e00-\u9fff）][,;] |\d; ", text)
