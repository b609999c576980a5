"""Long tables, and files or groups that hold the same cases. The oracle is the same data as one wide table."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import roccore


def cohort(rows=80, seed=1, ids="scattered", sort=False):
    random = np.random.default_rng(seed)
    label = np.arange(rows) < rows // 2 if sort else random.random(rows) < 0.45
    common = random.normal(size=rows)
    names = {
        "scattered": [f"r{number}" for number in random.choice(10**6, rows, replace=False)],
        "numbered": np.arange(1, rows + 1),
        "lettered": [f"P{number:03}" for number in range(1, rows + 1)],
    }
    scores = {
        name: (gain * label + common + random.normal(size=rows) / 2).round(4) for name, gain in (("a", 1), ("b", 1.6))
    }
    return pd.DataFrame({"id": names[ids], "label": label.astype(int), **scores})


def one_model(wide, name):
    return wide[["id", "label", name]].rename(columns={name: "score"})


def long(wide, column="model"):
    return wide.melt(["id", "label"], var_name=column, value_name="score")


def shuffled(frame):
    return frame.sample(frac=1, random_state=3)


def paired_p(wide):
    return pytest.approx(roccore.compare(wide.label, wide.a, wide.b).p, rel=1e-9)


@pytest.fixture
def save(tmp_path):
    def save(frame, name="data.csv", **options):
        frame.to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return save


@pytest.mark.parametrize("ids", ["scattered", "numbered", "lettered"])
@pytest.mark.parametrize("column", ["model", "Classifier", "reader"])
@pytest.mark.parametrize("grouped", [False, True])
def test_a_long_table_gives_what_the_wide_one_does(analyze, save, ids, column, grouped):
    wide = cohort(ids=ids)
    found = analyze.json(save(shuffled(long(wide, column))), *["--group", column] * grouped)
    right = analyze.json(save(wide, "wide.csv"), "--score", "a", "--score", "b")
    assert [(curve["name"], curve["model"], curve["score"]) for curve in found["curves"]] == [
        ("a", "a", "score"),
        ("b", "b", "score"),
    ]
    assert found["overall"] == []
    for ours, theirs in zip(found["curves"], right["curves"], strict=True):
        assert ours["auc"] == pytest.approx(roc_auc_score(wide.label, wide[ours["model"]]))
        assert (ours["point"], ours["excluded"]) == (theirs["point"], 0)
    assert (found["comparisons"][0]["p"], found["comparisons"][0]["paired_by"]) == (paired_p(wide), "id")
    assert found["mcnemar"] == right["mcnemar"]


def test_the_second_model_may_begin_below_the_first_rows(analyze, save):
    wide = cohort(6000)
    assert analyze.json(save(long(wide)))["comparisons"][0]["p"] == paired_p(wide)
    assert "--model pipeline" in analyze.refusal(save(long(wide, "pipeline")))


def test_a_large_shuffled_long_table_is_not_pooled(analyze, save):
    assert "--model net" in analyze.refusal(save(shuffled(long(cohort(30_000), "net"))))


def test_a_long_table_without_ids(analyze, save):
    wide = cohort()
    [test] = analyze.json(save(long(wide).drop(columns="id")))["comparisons"]
    assert (test["p"], test["paired_by"]) == (paired_p(wide), "position")
    assert len(analyze.json(save(shuffled(long(wide)).drop(columns="id")))["curves"]) == 2
    assert "may hold the same cases" in analyze.refusal(save(long(wide).drop(columns="id")[:-1]))


def test_repeated_visits_are_a_question_and_both_answers_work(analyze, save):
    wide = cohort()
    path = save(long(wide, "visit"))
    assert '--model visit | --model "" --cluster id' in analyze.refusal(path)
    assert analyze.json(path, "--model", "visit")["comparisons"][0]["p"] == paired_p(wide)
    [pooled] = analyze.json(path, "--model", "", "--cluster", "id")["curves"]
    assert pooled["positives"] + pooled["negatives"] == 160
    assert len(analyze.json(path, "--cluster", "id")["curves"]) == 1
    groups = analyze.json(path, "--model", "", "--group", "visit")
    assert (groups["comparisons"][0]["p"], len(groups["mcnemar"])) == (paired_p(wide), 1)


@pytest.mark.parametrize("column", ["site", "model"])
@pytest.mark.parametrize("ids", ["scattered", "numbered", "lettered"])
def test_cohorts_of_other_cases_stay_independent(analyze, save, column, ids):
    parts = [one_model(cohort(seed=seed, ids=ids), "a") for seed in (1, 2)]
    [test] = analyze.json(save(parts[0], "1.csv"), save(parts[1], "2.csv"))["comparisons"]
    assert test["method"] == "unpaired-delong"
    path = save(pd.concat([part.assign(**{column: name}) for part, name in zip(parts, "xy", strict=True)]))
    assert len(analyze.json(path)["curves"]) == 1
    assert analyze.json(path, "--group", column)["comparisons"][0]["p"] == pytest.approx(test["p"])


def test_cases_without_a_partner_are_counted(analyze, save, tmp_path):
    wide = cohort()
    first, second = one_model(wide, "a")[:-3], one_model(wide, "b")[2:].copy()
    second.loc[10, "score"] = np.nan
    second.loc[11, "label"] ^= 1
    files = save(first, "1.csv"), save(shuffled(second).rename(columns={"id": "case_id"}), "2.csv")
    [test] = analyze.json(*files, "--export", tmp_path / "report.html")["comparisons"]
    assert (test["p"], test["rows"], test["without_partner"]) == (paired_p(wide[2:-3].drop([10, 11])), 73, [4, 4])
    assert "were not paired: 1" in " ".join(analyze.text(*files).split())
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Cases were paired by “id”." in report
    assert "independent samples" not in report


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows=st.integers(12, 90),
    seed=st.integers(0, 999),
    ids=st.sampled_from(["scattered", "numbered", "lettered"]),
    sort=st.booleans(),
    same=st.booleans(),
)
def test_two_files_get_the_right_test_or_a_question(analyze, save, rows, seed, ids, sort, same):
    first = cohort(rows, seed, ids, sort)
    second = first if same else cohort(rows, seed + 1000, ids, sort)
    files = save(one_model(first, "a"), "1.csv"), save(shuffled(one_model(second, "b")[1:]), "2.csv")
    [test] = analyze.json(*files)["comparisons"]
    assert test["method"] in ("not-tested", "paired-delong" if same else "unpaired-delong")
    if test["method"] == "paired-delong":
        assert test["p"] == paired_p(first[1:])


def test_a_long_table_with_its_truth_in_a_second_file(analyze, save):
    wide = cohort()
    scores, labels = save(long(wide).drop(columns="label")), save(shuffled(wide[["id", "label"]]), "labels.csv")
    assert analyze.json(scores, "--labels", labels)["comparisons"][0]["p"] == paired_p(wide)


def test_a_few_shared_cases_do_not_make_a_paired_test(analyze, save):
    wide = cohort(160)
    files = save(one_model(wide, "a")[:85], "1.csv"), save(one_model(wide, "b")[80:], "2.csv")
    assert analyze.json(*files)["comparisons"][0]["method"] == "unpaired-delong"
    assert "too few cases in common (5)" in " ".join(analyze.text(*files).split())


def test_files_without_ids_pair_when_their_truths_are_identical(analyze, save):
    wide = cohort()
    wide.loc[5, "a"] = np.nan
    files = [save(one_model(wide, name).drop(columns="id"), f"{name}.csv") for name in "ab"]
    assert analyze.json(*files)["comparisons"][0]["p"] == paired_p(wide.dropna())
    assert analyze.json(*files, "--id", "")["comparisons"][0]["method"] == "unpaired-delong"


@pytest.mark.parametrize("answer", ["id", "position"])
@pytest.mark.parametrize("order", ["sorted", "in turns"])
def test_truths_in_a_regular_order_are_no_evidence(analyze, save, answer, order):
    wide = cohort(ids="lettered", sort=True)
    if order == "in turns":
        wide["label"] = (np.arange(len(wide)) % 3 == 0).astype(int)
    parts = [one_model(wide, name) if answer == "id" else one_model(wide, name).drop(columns="id") for name in "ab"]
    files = save(parts[0], "1.csv"), save(shuffled(parts[1]) if answer == "id" else parts[1], "2.csv")
    found = analyze.json(*files)
    assert (found["comparisons"][0]["p"], found["mcnemar"]) == (None, [])
    assert f'--id {answer} | --id ""' in analyze.text(*files)
    assert analyze.json(*files, "--id", answer)["comparisons"][0]["p"] == paired_p(wide)
    assert analyze.json(*files, "--id", "")["comparisons"][0]["method"] == "unpaired-delong"


def test_repeated_cross_validation_pairs_by_id_and_repeat(analyze, save):
    wide = pd.concat([cohort().assign(repeat=1), cohort().assign(repeat=2, a=lambda frame: frame.a * 2)])
    table = wide.melt(["id", "label", "repeat"], var_name="model", value_name="score")
    path = save(shuffled(table))
    [test] = analyze.json(path)["comparisons"]
    clustered = roccore.compare(wide.label, wide.a, wide.b, clusters=wide.id)
    assert (test["p"], test["paired_by"]) == (pytest.approx(clustered.p), "id,repeat")
    assert analyze.json(path, "--cluster", "")["comparisons"][0]["p"] == paired_p(wide)


def test_each_model_takes_options_exports_and_new_data(analyze, save, tmp_path):
    wide = cohort()
    path, project = save(long(wide)), tmp_path / "long.rocproj"
    options = ["--threshold", "score=1", "--threshold", "b=0.5", "--active", "b", "--pin", "x,a,0"]
    found = analyze.json(path, *options, "--export", project, "--export", tmp_path / "rows.csv", "--table", "rows")
    assert [curve["point"]["threshold"] for curve in found["curves"]] == [1, 0.5]
    assert analyze.json(project) == found
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert list(rows.decision == "positive") == list(wide.b >= 0.5)
    assert '\n"score" >= ' in analyze.text(path, "--rule", "sql")
    for new in (path, save(one_model(wide, "b"), "new.csv")):
        assert (
            analyze.json(path, *options, "--apply", new)["applied"]["point"]["tp"] == found["curves"][1]["point"]["tp"]
        )
    assert "no model “c”" in analyze.refusal(path, "--score", "score [c]")
    assert "no column “patient”" in analyze.refusal(path, "--id", "patient")


def test_numbered_models_with_logits_and_groups(analyze, save, tmp_path):
    wide = cohort().assign(sex=["f", "m"] * 40)
    table = wide.melt(["id", "label", "sex"], var_name="model", value_name="logit_1").assign(logit_0=0.25)
    table["model"] = table.model.map({"a": 1, "b": 2})
    table["logit_0"] += np.arange(160) / 1e9
    found = analyze.json(save(table), "--group", "sex", "--export", tmp_path / "long.rocproj")
    assert [curve["name"] for curve in found["curves"]] == ["1, f", "1, m", "2, f", "2, m"]
    men = wide[wide.sex == "m"]
    assert found["curves"][3]["auc"] == pytest.approx(roc_auc_score(men.label, men.b))
    assert [test["method"] for test in found["comparisons"]] == ["paired-delong", *["unpaired-delong"] * 2]
    assert analyze.json(tmp_path / "long.rocproj") == found


def test_a_long_table_of_three_classes(analyze, save):
    random = np.random.default_rng(2)
    label = random.choice(["cat", "dog", "fox"], 60)
    parts = {name: random.dirichlet([1, 1, 1], 60) for name in "ab"}
    table = pd.concat(
        pd.DataFrame(part, columns=["p_cat", "p_dog", "p_fox"]).assign(model=name, id=range(60), label=label)
        for name, part in parts.items()
    )
    found = analyze.json(save(table))
    assert found["curves"][3]["auc"] == pytest.approx(roc_auc_score(label == "dog", parts["b"][:, 1]))
    assert [test["method"] for test in found["comparisons"]] == ["paired-delong"] * 3
    assert [curve["name"] for curve in analyze.json(save(table), "--positive", "fox")["curves"]] == ["a", "b"]


def forget_models(project):
    document = json.loads(project.read_text(encoding="utf-8"))
    document["version"] = 1
    del document["settings"]["sources"][0]["model"], document["settings"]["sources"][0]["id"]
    project.write_text(json.dumps(document), encoding="utf-8")


def test_a_project_from_before_models_keeps_its_threshold_and_pins(analyze, save, tmp_path):
    path, project = save(long(cohort())), tmp_path / "old.rocproj"
    analyze.text(
        path, "--model", "", "--group", "model", "--threshold", "score=0.5", "--pin", "x,score,1", "--export", project
    )
    forget_models(project)
    found = analyze.json(project)
    assert [(curve["model"], curve["point"]["threshold"]) for curve in found["curves"]] == [("a", 0.5), ("b", 0.5)]
    assert [pin["threshold"] for pin in found["pins"]] == [1]


def test_a_project_from_before_models_opens_without_a_question(analyze, save, tmp_path):
    project = tmp_path / "old.rocproj"
    saved = analyze.json(save(long(cohort(), "visit")), "--model", "", "--threshold", "0.5", "--export", project)
    forget_models(project)
    assert analyze.json(project) == saved


def keyed(kind, rows):
    random = np.random.default_rng(5)
    pairs = random.choice(30 * 30, rows, replace=False)
    return {
        "text": {"k": [f"clip_{number}" for number in range(rows)]},
        "numbers": {"k": random.choice(10**6, rows, replace=False)},
        "one pool": {"k": [f"u{pair // 30}" for pair in pairs], "l": [f"u{pair % 30}" for pair in pairs]},
        "two speakers": {"k": [f"s{row % 2}" for row in range(rows)], "l": [f"u{row // 2}" for row in range(rows)]},
    }[kind]


@pytest.mark.parametrize("kind", ["text", "numbers", "one pool", "two speakers"])
@pytest.mark.parametrize("lost", [1, 15])
@pytest.mark.parametrize("mix", [shuffled, lambda frame: frame])
def test_keys_without_headers_that_overlap_in_part(analyze, save, kind, lost, mix):
    keys = keyed(kind, 80)
    wide = cohort().assign(**keys)
    scores = save(wide[[*keys, "a"]][lost:], "scores.txt", header=False, sep=" ")
    labels = save(mix(wide[[*keys, "label"]][:-lost]), "labels.txt", header=False, sep=" ")
    [curve] = analyze.json(scores, "--labels", labels)["curves"]
    both = wide[lost:-lost]
    assert (curve["auc"], curve["excluded"]) == (pytest.approx(roc_auc_score(both.label, both.a)), lost)


def test_keys_that_never_meet_are_not_paired_by_position_unasked(analyze, save):
    wide = cohort()
    scores = save(wide.assign(id=wide.id + ".wav")[["id", "a"]], "scores.txt", header=False)
    labels = save(wide[["id", "label"]], "labels.txt", header=False)
    assert "none is in both" in analyze.refusal(scores, "--labels", labels)
    [curve] = analyze.json(scores, "--labels", labels, "--join", "")["curves"]
    assert curve["auc"] == pytest.approx(roc_auc_score(wide.label, wide.a))
