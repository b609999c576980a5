"""Options are obeyed in full or refused, and what is printed arrives intact."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from roccore.options.table import OUTPUT_OPTIONS, SETTINGS_OPTIONS


@pytest.fixture
def data(analyze, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    grade = np.resize([1, 1, 2, 2, 2, 3, 4], 140)
    y = (grade > 2).astype(int)
    a = (grade + random.normal(size=140)).round(2)
    frame = pd.DataFrame({"y": y, "a": a, "b": (-2 * y + random.normal(size=140)).round(2), "grade": grade})
    frame = frame.assign(died=2 - y, label=2 - y)
    frame.to_csv("d.csv", index=False)
    return frame


def command(*words, **how):
    start = "import sys; from roccore.cli import main; sys.exit(main())"
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
    return subprocess.run([sys.executable, "-c", start, *words], check=False, **how)


@pytest.mark.parametrize(
    "options",
    [
        "--cutoff f1 --cutoff mcc",
        "--positive 0 --positive 1",
        "--threshold 1 --threshold 2",
        "--threshold a=1 --threshold a=2",
        "--threshold a=1 --threshold 2=2",
        "--direction lower --direction higher",
        "--direction a=lower --direction A=higher",
        "--levels x,y --levels y,x",
        "--label-as 1=positive --label-as 1.0=omit",
        "--text x=omit --text x=lowest",
        "--name a=one --name a=two",
        "--weight a --weight b",
        "--level 0.9 --level 0.95",
        "--apply d.csv --apply e.csv",
        "--title one --title two",
        "--rule sql --rule python",
        "--table rows --table pins --export t.csv",
        "--at 1 --at 2 --export t.csv",
        "--leave-out 3 --leave-out 4",
        "--preset slide --preset single-column",
        "--language en --language zh_CN",
        "--cutoff f1 --and d.csv --cutoff mcc",
        "--leave-out 3 --and d.csv --leave-out 4",
    ],
)
def test_an_option_that_takes_one_value_refuses_a_second(analyze, data, options):
    refusal = analyze.refusal(f"d.csv --label y --score a {options}")
    assert options.split()[0] in refusal and "takes one value" in refusal
    assert not Path("t.csv").exists()


def test_no_analysis_figure_or_output_option_drops_a_value(analyze, data):
    for option in (*SETTINGS_OPTIONS, *OUTPUT_OPTIONS):
        if option.type is not bool and not option.repeats:
            refusal = analyze.refusal(f"d.csv {option.flag} 1 {option.flag} 2")
            assert f"{option.flag} 1 {option.flag} 2:" in refusal


def test_repeats_that_agree_or_belong_to_other_files_are_obeyed(analyze, data):
    line = "d.csv --label y --score a --level 90% --level 0.9 --json --no-band --no-band"
    found = analyze.json(f"{line} --and=d.csv --label y --score b")
    assert (found["level"], [curve["score"] for curve in found["curves"]]) == (0.9, ["a", "b"])


@pytest.mark.parametrize(
    "options",
    [
        "--pin low,{b},-1",
        "--pin low,1:{b},-1 --score b",
        "--score b --active {b} --rule sql",
        "--apply d.csv --apply-score {b}",
        "--score b --threshold {b}=-1 --direction {b}=lower",
    ],
)
@pytest.mark.parametrize("spelling", ["3", "B"])
def test_a_column_by_number_or_in_another_case(analyze, data, options, spelling):
    line = f"d.csv --label y --score a {options}"
    by_name = analyze.run(line.format(b="b"))
    assert by_name[0] == 0 and by_name != analyze.run("d.csv --label y --score a")
    assert analyze.run(line.format(b=spelling)) == by_name


@pytest.mark.parametrize(
    "options",
    [
        "--label {y} --score {a} --group {grade}",
        "--label y --score a --weight {grade}",
        "--label y --score a --frequency {grade} --cluster {b}",
        "--same {grade},{died} --score a",
        "--counts {y},{grade} --score a",
        "--class-columns {a},{b}",
    ],
)
def test_data_options_take_numbers(analyze, data, options):
    by_name = analyze.json("d.csv " + options.format(**{name: name for name in data}))
    assert analyze.json("d.csv " + options.format(**{name: n for n, name in enumerate(data, 1)})) == by_name


def test_the_methods_text_says_how_swapped_values_were_counted(analyze, data):
    marked = "--label-as 3=positive --label-as 4=positive"
    analyze.text(f"d.csv --label grade --score b {marked} --positive 1,2 --export r.html")
    assert "“3” were counted as negative" in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("column", ["9", "1"])
def test_a_pin_on_no_score_is_refused(analyze, data, column):
    assert "not a score" in analyze.refusal(f"d.csv --label y --score a --pin low,{column},1")


def test_the_saved_truth_by_its_number_keeps_its_positive_class(analyze, data):
    analyze.text("d.csv --label label --positive 1 --score a --export p.rocproj")
    assert analyze.json("p.rocproj --label 6")["curves"][0]["positive"] == "1"


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ("--label y --label-as unsure=omit", "unsure"),
        ("--label grade --label-as 4=positive --label-as 5=positive", "5"),
        ("--label grade --positive 4,5", "5"),
    ],
)
def test_a_label_value_that_does_not_occur_is_refused(analyze, data, options, value):
    assert f"no value “{value}”" in analyze.refusal(f"d.csv --score a {options}")


def test_a_label_value_may_occur_in_only_one_file(analyze, data):
    data.assign(y=data.y.where(data.index > 3, 9)).to_csv("e.csv", index=False)
    line = "--label y --score a --label-as 9=omit"
    assert [curve["excluded"] for curve in analyze.json(f"d.csv e.csv {line}")["curves"]] == [0, 4]
    assert analyze.json(f"d.csv --apply e.csv {line}")["notices"][0]["text"].startswith("4 rows")
    assert "no value “9”" in analyze.refusal(f"d.csv {line} --and e.csv {line}")


def test_a_merged_class_goes_on_to_new_data_and_projects(analyze, data):
    data.query("grade != 3").to_csv("e.csv", index=False)
    line = "d.csv --label grade --score a --label-as 3=positive --label-as 4=positive --apply e.csv"
    found = analyze.json(f"{line} --export p.rocproj")
    assert (found["curves"][0]["positive"], found["applied"]["positives"]) == ("3, 4", 20)
    assert analyze.json("p.rocproj")["curves"] == found["curves"]
    for option, name in (("2=positive", "2, 3, 4"), ("3=negative", "4")):
        assert analyze.json(f"p.rocproj --label-as {option}")["curves"][0]["positive"] == name


@pytest.mark.parametrize(
    "line",
    [
        "d.csv --label label --score a",
        "d.csv --label y --score b --score a",
        "d.csv --label grade --label-as 3=positive --label-as 4=positive --score b",
        "d.csv --label grade --label-as 1=negative --label-as 2=negative --label-as 3=positive --label-as 4=positive "
        "--score b",
        "low.csv --negatives high.csv",
    ],
)
def test_both_cures_for_a_backwards_score_work(analyze, data, line):
    for name, y in (("low.csv", 0), ("high.csv", 1)):
        data.a[data.y == y].to_csv(name, index=False)
    before = analyze.json(line)["curves"][0]["auc"]
    cures = re.findall("try: (.*)", analyze.text(line))
    assert [shlex.split(cure)[0] for cure in cures] == ["--direction", "--positive"]
    for cure in cures:
        assert analyze.json(f"{line} {cure}")["curves"][0]["auc"] == pytest.approx(1 - before)


def test_a_score_that_follows_its_class_is_not_cured_by_the_other_class(analyze, data):
    p = 1 / (1 + np.exp(-data.b))
    pd.DataFrame({"y": data.y, "prob_0": 1 - p, "prob_1": p}).to_csv("e.csv", index=False)
    assert re.findall("try: (.*)", analyze.text("e.csv")) == ["--direction lower"]


def test_no_cure_is_offered_where_the_interval_includes_a_half(analyze, data):
    few = data.assign(a=np.random.default_rng(2).normal(size=len(data)))
    few["a"] *= np.sign(0.5 - roc_auc_score(few.y, few.a))
    few.to_csv("e.csv", index=False)
    curve = analyze.json("e.csv --label y --score a")["curves"][0]
    assert curve["auc"] < 0.5 < curve["auc_ci"][1]
    text = analyze.text("e.csv --label y --score a")
    assert "may be chance" in text and "--direction" not in text and "--positive" not in text


def test_a_rule_sends_its_notices_to_standard_error(analyze, data):
    code, out, err = analyze.run("d.csv --label y --score b --rule python")
    assert code == 0 and "runs backwards" in err and "--direction lower" in err
    assert "backwards" not in out and compile(out, "rule", "exec")


@pytest.mark.parametrize("output", ["--rule=sql", "--rule=python", "--rule=sentence", "--json", "--seed=0"])
def test_redirected_output_keeps_names_in_a_legacy_code_page(analyze, data, output):
    data[["y", "a"]].rename(columns={"a": "风险é"}).to_csv("e.csv", index=False)
    done = command("analyze", "e.csv", output, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    text = done.stdout.decode("utf-8")
    assert "风险é" in (json.loads(text)["curves"][0]["score"] if output == "--json" else text)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["analyze d.csv --label y --score a", "--version", "analyze --help"])
def test_output_to_a_full_device(data, line):
    with Path("/dev/full").open("w") as full:
        done = command(*line.split(), stdout=full)
        assert command(*line.split(), stdout=full, stderr=full).returncode == 2
    assert done.returncode == 2
    assert done.stderr.startswith(b"roccore: The output could not be written") and done.stderr.count(b"\n") == 1
