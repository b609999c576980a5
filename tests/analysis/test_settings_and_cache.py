"""No field of the settings can be ignored by a cache."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pytest

from roccore.analysis import Analyzer, edits
from roccore.analysis.comparing import area_tests
from roccore.errors import InputError
from roccore.settings import (
    Costs,
    Display,
    FigureStyle,
    Methods,
    PartialRange,
    Pin,
    SavedExport,
    ScoreKey,
    Settings,
    Source,
    cache_key,
    fields_changing,
)
from roccore.settings import File as DataFile

LATER = ("curves", "statistics", "view")
# Another value for each field that says it does not need the data.
QUICK = {
    "direction": "lower",
    "directions": {"a": "lower"},
    "threshold": "3",
    "thresholds": {"a": "4"},
    "zones": {"a": ("5", "2")},
    "active": ScoreKey(0, "b"),
    "methods": Methods(level=0.8),
    "classic_intervals": True,
    "partial": PartialRange("specificity", 0.8, 1),
    "pins": (Pin("pin", ScoreKey(0, "a"), "2"),),
    "display": Display(view="pr"),
    "figure": FigureStyle(title="title"),
    "screen": True,
    "llr": True,
    "score_names": {"a": "Enzyme"},
    "units": {"a": "U/L"},
    "reference": ScoreKey(0, "b"),
    "all_pairs": True,
    "requirements": ("auc>=0.8",),
    "slices": True,
    "export_language": "zh_CN",
    "name": "Second",
    "exports": (SavedExport("figure.png"),),
    "others": (Settings(name="Other"),),
    "place": 1,
}
EVERY_FIELD = [(kind, each.name) for kind in (Settings, Source) for each in fields(kind) if each.name != "sources"]


@pytest.fixture
def settings(tmp_path):
    rows = [f"{row % 2},{row % 7 + row % 2 * 2},{row % 5 + row % 2},{'10%' if row % 3 else 5}" for row in range(60)]
    (tmp_path / "data.csv").write_text("\n".join(["label,a,b,w", *rows]))
    return Settings((Source(DataFile(str(tmp_path / "data.csv")), scores=("a", "b")),))


def changed(settings, kind, name, value):
    return edits.with_source(settings, 0, **{name: value}) if kind is Source else replace(settings, **{name: value})


def outcome(analysis):
    points = [(at.point.tp, at.point.fp) for each in analysis.results for at in analysis.zones_of(each)]
    curves = [(each.curve.auc, analysis.point_of(each).tp, analysis.auc_interval(each)) for each in analysis.results]
    return points, curves, [test.outcome for test in area_tests(analysis)], analysis.active.key, analysis.notices


@pytest.mark.parametrize(("kind", "name"), EVERY_FIELD)
def test_a_field_needs_the_data_or_gives_what_a_fresh_run_gives(settings, kind, name):
    analyzer = Analyzer()
    analysis = analyzer.run(settings)
    outcome(analysis)
    if name not in fields_changing(kind, *LATER):
        other = changed(analysis.settings, kind, name, object())
        assert analysis.adjusted(other) is None
        assert kind is Settings or cache_key(other.sources[0], "data") != cache_key(
            analysis.settings.sources[0], "data"
        )
        return
    other = changed(analysis.settings, kind, name, QUICK[name])
    reused = analysis.adjusted(other) or analyzer.run(other)
    assert reused.settings == other
    assert outcome(reused) == outcome(Analyzer().run(other))
    assert reused.results[0].sample is analysis.results[0].sample


def test_a_new_field_is_part_of_every_key_unasked(settings):
    @dataclass(frozen=True)
    class Later(Source):
        novelty: int = 0

    analyzer = Analyzer()
    one, other = (analyzer.run(Settings((Later(settings.sources[0].file, scores=("a",), novelty=n),))) for n in (1, 2))
    assert one.active.curve is not other.active.curve
    assert one.adjusted(other.settings) is None


def test_remembered_results_follow_the_statistical_settings(settings):
    analysis = Analyzer().run(settings)
    assert analysis.remember("key", lambda: 1) == 1
    assert analysis.adjusted(edits.with_display(analysis.settings, view="pr")).remember("key", lambda: 2) == 1
    for name in fields_changing(Settings, "statistics"):
        assert not analysis.adjusted(replace(analysis.settings, **{name: QUICK[name]})).remembers("key")
    assert analysis.adjusted(replace(analysis.settings, costs=Costs(2))) is None


def test_another_reading_of_percent_weights_gives_another_curve(settings):
    analyzer = Analyzer()
    both = [edits.with_source(settings, 0, weight="w", percent=rule) for rule in ("ignore", "divide")]
    aucs = [analyzer.run(each).active.curve.auc for each in both]
    assert aucs == [Analyzer().run(each).active.curve.auc for each in both]
    assert aucs[0] != aucs[1]


def test_zones_come_least_strict_first_with_their_counts(settings):
    analysis = Analyzer().run(edits.with_source(settings, 0, zones={"2": ("5", "2")}, directions={"b": "lower"}))
    a, b = analysis.results
    assert [at.point.tp for at in analysis.zones_of(a)] == [
        np.count_nonzero(a.sample.is_positive & (a.sample.scores >= threshold)) for threshold in (2, 5)
    ]
    assert analysis.zones_of(b) == ()
    for_all = analysis.adjusted(edits.with_source(analysis.settings, 0, zones={"": ("1", "3")}))
    assert [at.threshold_text for at in for_all.zones_of(b)] == ["3", "1"]
    unreadable = edits.with_source(analysis.settings, 0, zones={"a": ("x",)})
    assert analysis.adjusted(unreadable) is None
    with pytest.raises(InputError, match="not a number"):
        Analyzer().run(unreadable)
