import json
import shlex
import subprocess
import sys

import pytest

from roccore.analysis import Analyzer
from roccore.cli.arguments import Parser
from roccore.options.command import arguments, reproducing_command
from tests.support import CLINIC, REFERENCE, WORKED_EXAMPLE, read_rows, recount

EXPECTED = json.loads((REFERENCE / "expected.json").read_text())
C = "../reference/clinic.csv --label disease"


def cells(point):
    return {key: point[key] for key in ("tp", "fp", "tn", "fn")}


def test_summary_reads_as_the_worked_example(analyze):
    lines = [" ".join(line.split()) for line in analyze.text("four_pairs.csv --threshold 0.4").splitlines()]
    assert lines[0] == "four_pairs.csv: score against label, positive class 2"
    assert "Positive when score ≥ 0.4 (Set by hand)" in lines
    assert "Truly positive 1 1" in lines
    assert any(line.startswith("AUC 0.750") for line in lines)


def test_equally_good_thresholds_are_listed(analyze):
    assert analyze.json("four_pairs.csv")["curves"][0]["equally_good"] == [0.35]
    assert "Equally good: 0.35" in analyze.text("four_pairs.csv")


def test_an_undefined_value_is_null_with_its_reason(analyze):
    point = analyze.json("four_pairs.csv --threshold 0.9")["curves"][0]["point"]
    assert point["ppv"] is None
    assert point["undefined"]["ppv"] == "Nothing is called positive."


@pytest.mark.parametrize("threshold", ["inf", "-inf", "none", "-1e-3", "0.3", "30%", "0,3"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_printed_threshold_gives_the_same_counts(analyze, threshold, direction):
    first = analyze.json("infinite.csv", "--direction", direction, "--threshold", threshold)["curves"][0]["point"]
    again = analyze.json("infinite.csv", "--direction", direction, "--threshold", first["threshold"])
    assert again["curves"][0]["point"] == first


def test_a_backwards_score_gets_a_notice(analyze):
    assert "may be chance" in analyze.json("backwards.csv")["notices"][0]["text"]
    assert analyze.json("backwards.csv --direction lower")["notices"] == []


def test_each_score_can_have_its_own_threshold(analyze):
    found = analyze.json(f"{C} --score risk --score marker --threshold marker=4 --threshold 0.5")
    rows = read_rows(CLINIC)
    for curve, rule in zip(found["curves"], (("risk", 0.5), ("marker", 4)), strict=True):
        assert cells(curve["point"]) == recount(rows, "disease", "1", *rule)


def test_mcnemar_counts_the_rows_that_one_score_alone_gets_right(analyze):
    found = analyze.json(f"{C} --score risk --score marker --threshold marker=4 --threshold 0.5")["mcnemar"][0]
    right = [
        [(float(row[score]) >= cut) == (row["disease"] == "1") for row in read_rows(CLINIC)]
        for score, cut in (("risk", 0.5), ("marker", 4))
    ]
    assert found["overall"]["only_a"] == sum(a and not b for a, b in zip(*right, strict=True))
    assert found["overall"]["only_b"] == sum(b and not a for a, b in zip(*right, strict=True))


def test_groups_share_the_threshold_chosen_on_all_rows(analyze):
    found = analyze.json(f"{C} --score risk --group site")
    threshold = found["overall"][0]["point"]["threshold"]
    assert [curve["group"] for curve in found["curves"]] == ["north", "south"]
    for curve in found["curves"]:
        rows = [row for row in read_rows(CLINIC) if row["site"] == curve["group"]]
        assert cells(curve["point"]) == recount(rows, "disease", "1", "risk", threshold)


def test_a_group_with_one_class_is_reported_beside_the_rest(analyze, tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text("label,score,site\n0,1,a\n1,2,a\n0,3,a\n1,4,a\n0,5,b\n0,1,b\n")
    found = analyze.json(path, "--group", "site", "--threshold", "2")
    assert [curve["auc"] for curve in found["curves"]] == [0.75, None]
    assert cells(found["curves"][1]["point"]) == {"tp": 0, "fp": 1, "tn": 1, "fn": 0}
    assert "one class" in found["notices"][-1]["text"]
    assert "undefined" in analyze.text(path, "--group", "site")


def test_holm_adjusts_over_all_comparisons(analyze):
    tests = analyze.json(f"{C} --score marker --score risk --score rating")["comparisons"]
    assert [(test["a"], test["b"]) for test in tests] == [("marker", "risk"), ("marker", "rating"), ("risk", "rating")]
    assert tests[1]["p"] == pytest.approx(EXPECTED["paired_delong"]["marker_vs_rating"]["p"])
    assert tests[0]["p_holm"] == pytest.approx(3 * EXPECTED["paired_delong"]["marker_vs_risk"]["p"])


def test_files_overlay_and_are_compared_unpaired(analyze):
    found = analyze.json("four_pairs.csv --and backwards.csv --direction lower --id ''")
    assert [(curve["name"], curve["auc"]) for curve in found["curves"]] == [
        ("four_pairs.csv: score", 0.75),
        ("backwards.csv: score", 0.75),
    ]
    assert found["comparisons"][0]["method"] == "unpaired-delong"


def test_partial_auc_and_exact_intervals_match_r(analyze):
    line = f"{C} --score marker --threshold 4 --partial specificity=0.8,1 --proportions clopper-pearson"
    curve = analyze.json(line)["curves"][0]
    partial, exact = EXPECTED["curves"]["marker"]["partial_auc_specificity_above_0.8"], EXPECTED["marker_at_least_4"]
    assert curve["partial_auc"]["raw"] == pytest.approx(partial["raw"])
    assert curve["partial_auc"]["standardised"] == pytest.approx(partial["mcclish"])
    assert curve["point"]["ci"]["sensitivity"] == pytest.approx(
        [exact["exact"][0]["lower"], exact["exact"][0]["upper"]]
    )


def test_a_frozen_threshold_is_not_chosen_again_on_the_new_file(analyze, tmp_path):
    new = tmp_path / "new.csv"
    new.write_text("score,label\n0.9,1\n0.85,2\n0.5,2\n0.2,1\n")
    applied = analyze.json(WORKED_EXAMPLE, "--apply", new)["applied"]["point"]
    assert (applied["threshold"], cells(applied)) == (0.8, {"tp": 1, "fp": 1, "tn": 1, "fn": 1})


def test_validation_is_seeded(analyze):
    def run(seed):
        return analyze.json(f"{C} --score risk --validate --resamples 200 --seed {seed}")["curves"][0]["validation"]

    assert run(1) == run(1) != run(2)
    assert run(1)["apparent_sensitivity"] == 71 / 89


@pytest.mark.parametrize("option", ["--leave-out 3", "--leave-out-rows 2"])
def test_rows_can_be_left_out(analyze, option):
    curve = analyze.json(f"four_pairs.csv {option}")["curves"][0]
    assert (curve["auc"], curve["excluded"], curve["excluded_by_reason"][0]["reason"]) == (1, 1, "user")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Name a file"),
        ("nowhere.csv", "nowhere.csv"),
        ("four_pairs.csv --scor x", "--scor"),
        ("four_pairs.csv --threshold high", "not a number"),
        ("four_pairs.csv --threshold 1,234", "1234 or 1.234"),
        ("four_pairs.csv --threshold 0.4 --cutoff f1", "either"),
        ("four_pairs.csv --threshold 0.4 --guarantee 0.95", "guarantee"),
        ("four_pairs.csv --cutoff best", "youden"),
        ("four_pairs.csv --direction up", "higher, lower"),
        ("four_pairs.csv --level 95", "0.95"),
        ("four_pairs.csv --resamples 5", "100"),
        ("four_pairs.csv --partial specificity=1,1", "range"),
        ("four_pairs.csv --cost-fp 0", "above 0"),
        ("four_pairs.csv --view pie", "roc"),
        ("four_pairs.csv --pin a,nothing,1", "nothing"),
        ("four_pairs.csv --same 1", "two values"),
        ("four_pairs.csv --export four_pairs.csv", "four_pairs.csv"),
        ("four_pairs.csv --export plot.bmp", ".png"),
    ],
)
def test_bad_options_get_one_message(analyze, line, words):
    assert words in analyze.refusal(line)


def test_names_cannot_send_control_codes_to_the_terminal(analyze, tmp_path):
    path = tmp_path / "codes.csv"
    path.write_text("label,score,site\n0,1,\x1b[2Ja\n1,2,\x1b[2Ja\n0,1,b\n1,0,b\n1,3,b\n")
    assert "\x1b" not in analyze.text(path, "--group", "site")
    assert "\x1b" not in analyze.refusal(path, "--label", "site")


@pytest.mark.parametrize(
    "line",
    [
        "four_pairs.csv",
        "excel_german.csv --cutoff max-fpr=0.2 --level 0.9",
        "genuine.csv --negatives impostor.csv --threshold -1e-3",
        "scores.jsonl --labels truth.jsonl --join id",
        "counts.csv --score rating --counts ill,well",
        "detection_limit.csv --score score --text '<0.01=lowest'",
        "workbook.xlsx --leave-out-rows 2,5 --view det --no-band",
        "trials.txt --and savetxt.txt --direction lower --active '2:score'",
        "../reference/three_classes.csv",
        f"{C} --score risk --score albumin --direction albumin=lower --group site --weight weight --prevalence 5%",
        f"{C} --score risk --pin 'a b,marker,4' --apply ../reference/clinic.csv --partial sensitivity=0.9,1",
    ],
)
def test_the_reproducing_command_gives_the_same_settings(analyze, line):
    def run(words):
        return Analyzer().run(Parser("test", "").read(words).settings())

    first = run(shlex.split(line))
    assert run(arguments(first, folders=True)).settings == first.settings
    assert shlex.split(reproducing_command(first, folders=True))[2:] == arguments(first, folders=True)
    assert "reference" not in reproducing_command(first, folders=False)


def test_a_clean_file_needs_none_of_the_slow_imports():
    script = (
        "import sys; from roccore.cli import main; main(['analyze', sys.argv[1], '--json']);"
        "print(*{'pandas', 'scipy', 'matplotlib', 'PySide6', 'chardet'} & set(sys.modules), file=sys.stderr)"
    )
    run = subprocess.run([sys.executable, "-c", script, CLINIC], capture_output=True, text=True, check=True)
    assert run.stderr.strip() == ""
