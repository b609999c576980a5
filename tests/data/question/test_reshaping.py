"""Event rows gathered into records, and transposed tables, against doing the same in pandas."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from roccore.analysis import Analyzer
from roccore.analysis.partners import partners
from roccore.cli import main
from roccore.errors import ChoiceNeeded
from roccore.options.command import arguments
from roccore.present.methods import methods
from roccore.settings import File, Holdout, Settings, Source

QUICK = settings(max_examples=20, deadline=None, derandomize=True)


def analyse(frame, transpose=False, **source):
    file = File(pasted=frame.to_csv(index=False), transpose=transpose)
    return Analyzer().run(Settings((Source(file, **source),)))


def outcome(analysis):
    sample = analysis.active.sample
    return analysis.active.curve.auc, analysis.point, sample.positives, sample.negatives, sample.account.left_out


def cases(seed, count=24):
    random = np.random.default_rng(seed)
    truth = np.arange(count) % 2
    scores = {name: (random.normal(5, 1, count) + truth).round(1) for name in ("crp", "TP53", "EGFR")}
    return pd.DataFrame({"sample": [f"S{each}" for each in range(count)], "sepsis": truth, **scores})


def events(seed, visits=("baseline",)):
    random, wide = np.random.default_rng(seed), cases(seed).rename(columns={"sample": "record_id"})
    parts = [wide[["record_id"]].assign(redcap_event_name=each, crp=random.permutation(wide.crp)) for each in visits]
    parts.append(wide[["record_id", "sepsis"]].assign(redcap_event_name="outcome"))
    return pd.concat(parts).sample(frac=0.9, random_state=seed)


@QUICK
@given(st.integers(0, 9999), st.sampled_from(["first", "last", "highest", "lowest", "day3"]))
def test_gathering_equals_pandas(seed, rule):
    long = events(seed, ("baseline", "day3"))
    values = long.assign(crp=long.crp.where(long.redcap_event_name == rule)) if rule == "day3" else long
    how = {"highest": "max", "lowest": "min", "day3": "first"}.get(rule, rule)
    wide = values.groupby("record_id", sort=False).agg({"crp": how, "sepsis": "first"}).reset_index()
    chosen = {"label": "sepsis", "scores": ("crp",)}
    assert outcome(analyse(long, take={"crp": rule}, **chosen)) == outcome(analyse(wide, **chosen))


def test_a_redcap_export_is_gathered_without_options_and_says_so():
    long = events(1)
    wide = long.groupby("record_id").first().dropna()
    analysis = analyse(long)
    assert analysis.active.curve.auc == pytest.approx(roc_auc_score(wide.sepsis, wide.crp))
    assert "gathered into" in methods(analysis)[0]
    assert "--gather" in arguments(analysis, folders=False)


def test_several_values_are_asked_about_even_where_one_shares_a_row_with_the_truth():
    long = events(2)
    long.loc[long.redcap_event_name == "outcome", "crp"] = np.arange((long.redcap_event_name == "outcome").sum()) / 7
    with pytest.raises(ChoiceNeeded, match="“crp” has several values") as raised:
        analyse(long)
    assert raised.value.candidates[:2] == ("baseline", "outcome")
    assert analyse(long, gather="").active.sample.account.left_out > 0


def test_event_rows_of_another_program_are_asked_about():
    long = events(3).drop(columns="redcap_event_name")
    with pytest.raises(ChoiceNeeded, match="Gather its rows"):
        analyse(long)
    assert outcome(analyse(long, id="record_id")) == outcome(analyse(events(3)))


def test_visits_that_each_have_a_truth_and_a_score_stay_rows():
    visits = pd.concat([cases(seed).assign(redcap_event_name=f"visit {seed}") for seed in (1, 2)], ignore_index=True)
    visits.loc[3, "crp"] = np.nan
    assert analyse(visits, label="sepsis", scores=("crp",), model="").active.sample.account.used == 47


def turned(frame):
    return frame.set_index("sample").astype(object).T.rename_axis("gene").reset_index()


@QUICK
@given(st.integers(0, 9999), st.integers(8, 40), st.booleans(), st.sampled_from([0, 2, -1]))
def test_transposing_equals_pandas(seed, count, worded, truth_row):
    frame = cases(seed, count)
    frame.loc[seed % count, "TP53"] = np.nan
    truth = frame.pop("sepsis").map({0: "control", 1: "case"} if worded else {0: 0, 1: 1})
    frame.insert(truth_row % 4 + 1, "label", truth)
    assert outcome(analyse(turned(frame), True, scores=("TP53",))) == outcome(analyse(frame, scores=("TP53",)))
    with pytest.raises(ChoiceNeeded, match="Turn it round"):
        analyse(turned(frame))


@pytest.mark.parametrize("key", ["sample", "sample_id", "title"])
def test_the_truth_in_a_second_file_is_paired_by_the_samples_names(tmp_path, capsys, key):
    frame = cases(4)
    genes = turned(frame.drop(columns="sepsis"))
    genes.insert(1, "description", ["an acute phase protein", "a tumour suppressor", "a receptor"])
    genes.to_csv(tmp_path / "genes.csv", index=False)
    truth = frame[["sample", "sepsis"]].rename(columns={"sample": key}).sample(frac=1, random_state=0)
    truth.to_csv(tmp_path / "truth.csv", index=False)
    words = [
        "analyze",
        str(tmp_path / "genes.csv"),
        "--labels",
        str(tmp_path / "truth.csv"),
        "--score",
        "EGFR",
        "--json",
    ]
    assert main(words) == 2
    assert "--transpose" in capsys.readouterr().err
    assert main([*words, "--transpose"]) == 0
    auc = json.loads(capsys.readouterr().out)["curves"][0]["auc"]
    assert auc == pytest.approx(roc_auc_score(frame.sepsis, frame.EGFR))


def test_headings_may_be_the_classes():
    frame = cases(5)
    genes = turned(frame.drop(columns="sepsis"))
    genes.columns = ["gene", *frame.sepsis.map({0: "control", 1: "case"})]
    assert analyse(genes, True, scores=("crp",)).active.curve.auc == pytest.approx(
        roc_auc_score(frame.sepsis, frame.crp)
    )


def test_rows_of_words_under_the_samples_names_are_kept():
    frame = cases(6).assign(sepsis=["control", "case"] * 12)
    frame.insert(1, "site", ["north"] * 12 + ["south"] * 12)
    analysis = analyse(turned(frame), True, label="sepsis", scores=("crp",), group="site")
    assert analysis.datasets[0].table.names == tuple(frame.columns)
    assert outcome(analysis) == outcome(analyse(frame, label="sepsis", scores=("crp",)))


def test_models_that_share_no_named_id_are_not_paired_by_position():
    one = cases(7, 200).assign(sepsis=np.random.default_rng(0).integers(2, size=200), model="a")
    long = pd.concat([one, one.assign(model="b", sample="other " + one["sample"])])
    chosen = {"label": "sepsis", "scores": ("crp",), "model": "model"}
    for key, verdict in (("sample", "different"), ("position", "same")):
        analysis = analyse(long, id=key, **chosen)
        assert partners(analysis, *analysis.results).verdict == verdict


def test_new_data_is_turned_round_like_the_first():
    first, new = (File(pasted=turned(cases(seed)).to_csv(index=False)) for seed in (8, 9))
    source = Source(replace(first, transpose=True), label="sepsis", scores=("crp",))
    analysis = Analyzer().run(Settings((source,), holdout=Holdout(new)))
    assert analysis.new_data.curve.auc == pytest.approx(roc_auc_score(cases(9).sepsis, cases(9).crp))


def test_the_order_and_letter_case_of_columns_do_not_matter():
    long, genes = events(10), turned(cases(10))
    assert outcome(analyse(long.iloc[:, ::-1].rename(columns=str.upper))) == outcome(analyse(long))
    chosen = {"label": "sepsis", "scores": ("EGFR",)}
    for other in (genes.iloc[:, ::-1], genes.assign(**{" ": ""})):
        assert outcome(analyse(other, True, **chosen)) == outcome(analyse(cases(10), **chosen))
