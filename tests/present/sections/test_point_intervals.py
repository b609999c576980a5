"""Which intervals are shown and exported at a threshold, and how measures at a target prevalence are marked."""

import json
import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest

import roccore
from roccore.analysis import Analyzer, edits, point_intervals
from roccore.cli import main
from roccore.export.tables import text
from roccore.present.json_document import document
from roccore.present.methods import methods
from roccore.present.sections import groups, holdout, measures, pins, summary
from roccore.present.text import phrases
from roccore.settings import Costs, File, Holdout, Pin, Settings, Source
from roccore.stats.inference.group_intervals import group_interval
from roccore.stats.inference.intervals import Interval
from tests.support import CLINIC

MAIN = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "youden")


def analysed(threshold=None, group=None, **settings):
    source = Source(File(str(CLINIC)), "disease", scores=("marker",), threshold=threshold, group=group)
    return Analyzer().run(Settings((source,), **settings))


def records(sheet):
    return [dict(zip((field.key for field in sheet.fields), row, strict=True)) for row in sheet.keyed_rows()]


def pair(interval):
    return [interval.low, interval.high]


def test_a_chosen_threshold_has_the_rules_intervals_and_the_classic_ones_beside_them():
    analysis = analysed()
    curve, point = analysis.active.curve, document(analysis)["curves"][0]["point"]
    sheet = measures.measures(analysis, MAIN)
    for key, row in zip(MAIN, records(sheet), strict=True):
        assert point["ci"][key] == [row["low"], row["high"]] == pair(roccore.choose(curve, "youden").interval(key))
        assert point["ci_fixed"][key] == pair(roccore.interval(curve, key, point["threshold"]))
    assert point["ci"]["youden"][0] < point["ci_fixed"]["youden"][0] and point["ci_kind"] == "chosen"
    assert "allow for the chosen" in sheet.note and "allow for that choice" in " ".join(methods(analysis))


@pytest.mark.parametrize("settings", [{"threshold": "4"}, {"classic_intervals": True}])
def test_the_intervals_are_classic_at_a_given_threshold_or_on_request(settings):
    analysis = analysed(**settings)
    point = document(analysis)["curves"][0]["point"]
    assert point["ci"] == point["ci_fixed"] and point["ci_kind"] == "fixed"
    assert measures.measures(analysis).note.startswith("Classic intervals")
    assert "treat it as fixed" in " ".join(methods(analysis))


def test_a_pin_and_a_frozen_threshold_keep_the_allowance_after_the_marker_moves_on():
    first = analysed(holdout=Holdout(File(str(CLINIC))))
    chosen = document(first)["curves"][0]["point"]
    settings = edits.with_threshold(edits.pinned(first.settings, first.operating), first.active.key, "2")
    settings = replace(settings, holdout=replace(settings.holdout, threshold=first.operating.threshold_setting))
    moved = Analyzer().run(replace(settings, pins=(*settings.pins, Pin("own", first.active.key, "6"))))
    found = document(moved)
    assert [pin["ci_kind"] for pin in found["pins"]] == ["chosen", "fixed"] and found["pins"][0]["ci"] == chosen["ci"]
    old, new = records(holdout.holdout(moved))
    assert (old["intervals"], old["sensitivity_low"]) == ("chosen", chosen["ci"]["sensitivity"][0])
    assert (new["intervals"], new["sensitivity_low"]) == ("fixed", chosen["ci_fixed"]["sensitivity"][0])
    assert found["applied"]["point"]["ci"] == chosen["ci_fixed"]


def test_groups_are_widened_as_much_as_all_rows():
    analysis = analysed(group="site")
    found = document(analysis)

    def widening(curve):
        return curve["point"]["ci_fixed"]["sensitivity"][0] - curve["point"]["ci"]["sensitivity"][0]

    for curve, row in zip(found["curves"], records(groups.groups(analysis)), strict=True):
        assert widening(curve) == pytest.approx(widening(found["overall"][0])) and widening(curve) > 0
        assert (row["sensitivity_low"], row["intervals"]) == (curve["point"]["ci"]["sensitivity"][0], "chosen")


def test_a_groups_interval_stays_within_what_its_measure_can_be():
    def widened(key, *ends):
        return pair(group_interval(key, *(Interval(*each, "wilson") for each in ends)))

    assert widened("ppv", (0.05, 0.98), (0.5, 0.7), (0.4, 0.75)) == [0, 1]
    assert widened("youden", (0.05, 0.5), (0.5, 0.7), (0.4, 0.7)) == pytest.approx([-0.05, 0.5])
    assert widened("lr_positive", (1, 10), (4, 8), (2, 8)) == [0.5, 10]


def test_a_groups_interval_covers_youdens_j():
    random, normal, held = np.random.default_rng(0), NormalDist(), []
    truth, in_group = np.arange(100) < 50, np.arange(100) % 5 > 0
    for _sample in range(200):
        scores = random.normal(size=100) + 0.5 * truth
        whole, group = roccore.Curve.build(truth, scores), roccore.Curve.build(truth[in_group], scores[in_group])
        choice = roccore.choose(whole, "youden")
        threshold = choice.point.threshold
        classic = (roccore.interval(curve, "youden", threshold) for curve in (group, whole))
        found = group_interval("youden", *classic, choice.interval("youden"))
        held.append(found.low <= normal.cdf(threshold) - normal.cdf(threshold - 0.5) <= found.high)
    assert np.mean(held) >= 0.93


def test_a_missing_interval_comes_with_its_reason(monkeypatch):
    monkeypatch.setattr(
        point_intervals, "chosen_interval", lambda *_, **__: Interval(math.nan, math.nan, "wilson", "Too close.")
    )
    analysis = analysed(group="site")
    sheet = measures.measures(analysis, ("ppv", "npv"))
    assert sheet.shown_rows()[0][2] == "" and "No interval for PPV (precision), NPV. Too close." in sheet.note
    assert "Too close." in groups.groups(analysis).note and "Too close." in " ".join(methods(analysis))
    point = document(analysis)["curves"][0]["point"]
    assert point["ci"] == {} and point["ci_undefined"]["ppv"] == "Too close." and "ppv" in point["ci_fixed"]


def test_measures_at_a_target_prevalence_are_marked_for_people_and_for_programs():
    plain = analysed("4", "site", holdout=Holdout(File(str(CLINIC))))
    plain = Analyzer().run(edits.pinned(plain.settings, plain.operating))
    target = Analyzer().run(replace(plain.settings, costs=Costs(prevalence=0.05)))
    for table in (summary.summary, groups.groups, pins.pins, holdout.holdout):
        sheet = table(target)
        assert {"PPV at 5%", "NPV at 5%", "Sens."} <= {field.heading for field in sheet.fields}
        assert records(sheet)[0]["target_prevalence"] == 0.05
        assert "prevalence" not in text.as_delimited(table(plain), ",")
    sheet = measures.measures(target, ("sensitivity", "npv"))
    assert [row[0] for row in sheet.rows] == ["Sensitivity (recall)", "NPV at 5%"] and "prevalence of 5%" in sheet.note
    assert [(row["measure"], row["target_prevalence"]) for row in records(sheet)] == [
        ("sensitivity", None),
        ("npv", 0.05),
    ]
    assert [document(each)["curves"][0]["point"]["target_prevalence"] for each in (plain, target)] == [None, 0.05]
    assert [line.split("\t")[-1] for line in text.operating_point(target).splitlines()] == ["target_prevalence", "0.05"]
    assert phrases.rule(target.settings) == "Best Youden J"
    assert phrases.rule(replace(target.settings, cutoff="f1")) == "Best F1, at a prevalence of 5%"


def test_the_option_for_classic_intervals_is_kept_in_a_project(tmp_path, capsys):
    project = str(tmp_path / "study.rocproj")
    for arguments in ([str(CLINIC), "--label", "disease", "--classic-intervals", "--export", project], [project]):
        assert main(["analyze", *arguments, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["curves"][0]["point"]["ci_kind"] == "fixed"
