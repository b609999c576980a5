"""`--zones`, the rule that they give, and `roccore plan`."""

import json
import sqlite3
from collections import Counter

import pandas as pd
import pytest

from roccore.analysis import Analyzer, zones
from roccore.cli import main
from roccore.options.zones import ZONES
from roccore.present.rule.forms import RULE_FORMS
from roccore.settings import File, Settings, Source
from tests.support import CASES

COHORT = CASES.parent / "reference" / "cohort.csv"
ENZYME = "../reference/cohort.csv --label advanced --score enzyme"
RULES = "--zones min-sensitivity=90%,min-specificity=0.9"


def test_a_rule_s_choice_is_allowed_for(analyze):
    [chosen] = analyze.json(f"{ENZYME} {RULES}")["curves"]
    low, high = chosen["zone_thresholds"]
    assert (low["threshold"], high["threshold"]) == (14, 33.4)
    [typed] = analyze.json(f"{ENZYME} --zones 33.4,14")["curves"]
    assert analyze.json(f"{ENZYME} {RULES} --classic-intervals")["curves"][0]["zones"] == typed["zones"]
    for wide, narrow in zip(chosen["zones"], typed["zones"], strict=True):
        assert wide["ci"][0] < narrow["ci"][0] < narrow["ci"][1] < wide["ci"][1]


def test_zones_are_frozen_on_validation_rows(analyze):
    found = analyze.json(f"{ENZYME} {RULES} --develop-on cohort=derivation")
    low, high = (each["threshold"] for each in found["curves"][0]["zone_thresholds"])
    [alone] = analyze.json(f"{ENZYME} --zones {low},{high} --where cohort=validation")["curves"]
    assert found["frozen"][0]["zones"] == alone["zones"]


def test_groups_share_the_zones_of_their_score(analyze):
    found = analyze.json(f"{ENZYME} {RULES} --group sex")
    for index, zone in enumerate(found["overall"][0]["zones"]):
        assert zone["positives"] == sum(each["zones"][index]["positives"] for each in found["curves"])


@pytest.mark.parametrize(
    ("given", "cause"),
    [("15", "from 2 to 9"), ("15,x", "not a number"), ("1,min-npv=2", "0 to 1"), ("nope=1,2", "nope")],
)
def test_bad_zones_are_refused(analyze, given, cause):
    assert cause in analyze.refusal(f"{ENZYME} --zones {given}")


@pytest.mark.parametrize(
    "given", [{"": ("max-fpr=0.1", "3")}, {"": ("3", "max-fpr=0.1")}, {"a": ("max-fpr=0.1", "eer")}]
)
def test_the_option_reads_what_it_writes(given):
    plain = Source(File("a.csv"), scores=("a",))
    assert ZONES.read(plain, ZONES.write(Source(plain.file, zones=given))).zones == given


@pytest.mark.parametrize(("score", "direction"), [("enzyme", "higher"), ("protein", "lower")])
def test_the_rule_gives_the_same_zones(score, direction):
    texts = {"": ("min-sensitivity=0.9", "youden", "min-specificity=0.9")}
    source = Source(File(str(COHORT)), "advanced", scores=(score,), direction=direction, zones=texts)
    analysis, table = Analyzer().run(Settings((source,))), pd.read_csv(COHORT)
    sizes = [zone.positives + zone.negatives for zone in zones.counted(analysis, analysis.active)]
    wanted = Counter(dict(zip(["rule out", "grey zone 1", "grey zone 2", "rule in"], sizes, strict=True)))
    wanted[None] = table[score].isna().sum()
    names = {}
    exec(RULE_FORMS["python"].write(analysis), names)
    assert Counter(map(names["zone"], table[score])) == wanted
    database = sqlite3.connect(":memory:")
    table.to_sql("rows", database)
    assert (
        Counter(row[0] for row in database.execute(f"SELECT {RULE_FORMS['sqlite'].write(analysis)} FROM rows"))
        == wanted
    )
    database.close()
    assert "Rule out: " in RULE_FORMS["sentence"].write(analysis)


@pytest.mark.parametrize(
    ("words", "key", "published", "tolerance"),
    [
        ("auc --expected 0.7 --power 0.9 --negatives-per-positive 2", "positives", 30.5987735549071, 0.1),  # pROC
        ("sensitivity --expected 0.9 --margin 0.05 --prevalence 0.2", "rows", 691.462587724942, 0.06),  # Buderer
        ("specificity --expected 90% --margin 5% --prevalence 80%", "rows", 691.462587724942, 0.06),
    ],
)
def test_a_plan_agrees_with_the_usual_formulas(capsys, words, key, published, tolerance):
    assert main(["plan", *words.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[key] == pytest.approx(published, rel=tolerance)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("auc --expected 0.5", "above 0.5"),
        ("auc --expected nan", "above 0.5"),
        ("auc --expected 0.500001", "more than"),
        ("auc --expected 0.7 --margin 0.1", "does not use --margin"),
        ("difference --expected 0.7 --against 0.7", "must differ"),
        ("sensitivity --expected 0.9", "needs --prevalence"),
    ],
)
def test_a_bad_plan_is_refused(capsys, words, cause):
    assert main(["plan", *words.split()]) == 2
    assert cause in capsys.readouterr().err


def test_exported_rows_name_their_zones(analyze, tmp_path):
    analyze.text(f"{ENZYME} --zones 15,32 --table rows --export {tmp_path.as_posix()}/rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    wanted = pd.cut(rows.enzyme, [0, 15, 32, 1000], right=False, labels=["rule out", "grey zone", "rule in"])
    assert list(rows.zone) == list(wanted)


@pytest.mark.parametrize("view", ["roc", "pr", "det", "threshold", "distribution", "dots", "matrix"])
def test_a_figure_names_the_zones(analyze, tmp_path, view):
    analyze.text(f"{ENZYME} --zones 15,32 --binormal --view {view} --export {tmp_path.as_posix()}/figure.svg")
    assert all(name in (tmp_path / "figure.svg").read_text("utf-8") for name in ("Rule out", "Rule in"))
