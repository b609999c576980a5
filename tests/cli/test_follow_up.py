"""Follow-up from the command line, alone and with the other parts of a question."""

from pathlib import Path

import pandas as pd
import pytest

import roccore

COHORT = pd.read_csv(Path(__file__).parents[1] / "reference" / "cohort.csv")
FOLLOWED = "../reference/cohort.csv --label relapse --time months"


def expected(rows, score="enzyme", horizon=36, **design):
    curve = roccore.roc_at_time(rows.months, rows.relapse, rows[score], horizon, **design)
    return pytest.approx((curve.auc, curve.auc_se))


def found(curve):
    return curve["auc"], curve["auc_se"]


def test_each_score_has_a_curve_at_each_horizon_and_is_compared_within_it(analyze):
    result = analyze.json(
        f"{FOLLOWED} --horizon 12 --horizon 36 --score enzyme --score protein --direction protein=lower "
        "--threshold 'enzyme @ 36=20'"
    )
    complete = COHORT.dropna()
    assert [found(curve) for curve in result["curves"]] == [
        *(expected(COHORT, horizon=horizon) for horizon in (12, 36)),
        *(expected(complete, "protein", horizon, direction="lower") for horizon in (12, 36)),
    ]
    assert [curve["cutoff"] for curve in result["curves"]] == ["youden", None, "youden", "youden"]
    on_shared = [
        roccore.roc_at_time(complete.months, complete.relapse, s, 36) for s in (complete.enzyme, -complete.protein)
    ]
    assert len(result["comparisons"]) == 2
    assert result["comparisons"][1]["difference"] == pytest.approx(on_shared[0].auc - on_shared[1].auc)


def test_each_group_has_its_own_censoring(analyze):
    curves = analyze.json(f"{FOLLOWED} --horizon 36 --score enzyme --group sex")["curves"]
    assert [found(curve) for curve in curves[-2:]] == [expected(rows) for _sex, rows in COHORT.groupby("sex")]


def test_filters_weights_and_clusters_apply(analyze):
    [curve] = analyze.json(f"{FOLLOWED} --horizon 36 --score enzyme --where age>=50 --weight stage --cluster age")[
        "curves"
    ]
    rows = COHORT[COHORT.age >= 50]
    assert found(curve) == expected(rows, weights=rows.stage, clusters=rows.age)


def test_validation_rows_have_their_own_censoring(analyze):
    result = analyze.json(f"{FOLLOWED} --horizon 12 --horizon 36 --score enzyme --develop-on cohort=derivation")
    assert found(result["curves"][1]) == expected(COHORT[COHORT.cohort == "derivation"])
    assert found(result["frozen"][1]) == expected(COHORT[COHORT.cohort == "validation"])


def test_the_summary_says_that_counts_are_estimates_and_accounts_for_the_censored(analyze):
    text = analyze.text(f"{FOLLOWED} --horizon 36 --score enzyme")
    early = ((COHORT.months <= 36) & (COHORT.relapse == 0)).sum()
    assert "counts are estimates" in text and f"Censored by 36 months: {early}" in text


def test_a_time_beside_a_status_is_asked_about_unless_something_was_named(analyze):
    assert "--horizon" in analyze.refusal("censored.csv")
    assert "looks like follow-up" in analyze.text("censored.csv --label status")
    assert "follow-up" not in analyze.text('censored.csv --time ""')


@pytest.mark.parametrize("header", ["Time,Class,score", "age_years,died,score", "days,death_30d,score"])
def test_other_times_are_not_taken_for_follow_up(analyze, tmp_path, header):
    (tmp_path / "a.csv").write_text(header + "\n" + "".join(f"{3 * i + 0.5},{i % 2},0.{i}\n" for i in range(9)))
    assert "follow-up" not in analyze.text(f"{tmp_path / 'a.csv'}")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--horizon 500", "beyond the follow-up"),
        ("--horizon 0.001", "Too few events"),
        ("--horizon 0", "above 0"),
        ("", "--horizon"),
        ("--horizon 36 --censored 7", "no class “7”"),
        ("--horizon 36 --censored 1 --positive 1", "both the event and censoring"),
    ],
)
def test_bad_options_are_named(analyze, options, words):
    assert words in analyze.refusal(f"{FOLLOWED} --score enzyme {options}")


@pytest.mark.parametrize(
    ("times", "words"), [("1 -2 3 9", "“-2” on line 3"), ("1 soon 3 9", "soon"), ("4 4 4 4", "constant")]
)
def test_bad_times_are_named(analyze, tmp_path, times, words):
    rows = [f"{time},{int(place < 2)},0.{place}" for place, time in enumerate(times.split())]
    (tmp_path / "a.csv").write_text("\n".join(["t,event,score", *rows]))
    assert words in analyze.refusal(f"{tmp_path / 'a.csv'} --label event --time t --horizon 3")


def test_a_third_status_is_asked_about(analyze):
    line = "../reference/cohort.csv --label status --positive 1 --time months --horizon 36 --score enzyme"
    assert "--censored 0|2" in analyze.refusal(line)


def test_a_project_keeps_it_and_every_file_is_written(analyze, tmp_path):
    line = f"{FOLLOWED} --horizon 12 --horizon 36 --score enzyme --view time"
    names = ("a.rocproj", "a.html", "a.xlsx", "a.svg")
    first = analyze.json(line + "".join(f" --export {tmp_path / name}" for name in names))
    assert analyze.json(f"{tmp_path / 'a.rocproj'}")["curves"] == first["curves"]
    assert "counts are estimates" in (tmp_path / "a.html").read_text(encoding="utf-8")
    later = analyze.json(f"{tmp_path / 'a.rocproj'} --horizon 12 --horizon 36 --horizon 60")
    assert [curve["horizon"] for curve in later["curves"]] == [12, 36, 60]
