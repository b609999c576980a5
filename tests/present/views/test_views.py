"""What the views say, and the switches of an exported figure."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roccore.analysis import Analyzer, edits
from roccore.present.plot.curve_styles import curve_strokes
from roccore.present.plot.figure import Bars, Box, Dots, Line, Text
from roccore.present.plot.label_placement import LABEL_SIZE, text_width
from roccore.present.plot.palette import LIGHT
from roccore.present.plot.viewport import Viewport
from roccore.present.views import VIEWS, describe, score_colour
from roccore.settings import Display, FigureStyle, File, Pin, ScoreKey, Settings, Source
from tests.present.scenes import ON_SCREEN, analyse, binormal, clinic, of_kind, staged
from tests.support import CLINIC, read_rows, recount

PIXELS = (1650, 1650)
TRUTH, NORMAL = binormal(3000)
SHAPES = {
    "normal": NORMAL,
    "float32": NORMAL.astype(np.float32),
    "ties": np.round(NORMAL).astype(np.int64),
    "rounded": np.round(NORMAL, 2),
    "whole numbers": np.round(NORMAL * 40).astype(np.int64),
    "heavy tails": np.exp(4 * NORMAL),
    "infinite": np.where(NORMAL > 3, np.inf, np.where(NORMAL < -2, -np.inf, NORMAL)),
    "piled probabilities": np.round(1 / (1 + np.exp(12 - 16 * NORMAL)), 12),
    "constant": np.ones(len(NORMAL)),
}


def moved(analysis, threshold):
    text = analysis.active.threshold_text(threshold)
    return replace(analysis, settings=edits.with_threshold(analysis.settings, analysis.active.key, text))


def texts(figure):
    return [layer.text for layer in of_kind(figure.layers, Text)]


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_bars_of_each_colour_add_up_to_its_cell(tmp_path, shape, direction):
    scores = SHAPES[shape]
    analysis = analyse(tmp_path, TRUTH, scores, direction)
    scene, viewport = staged("distribution", analysis, 600, 1e6)  # so high that no bar needs its least height
    bins = scene.bins(viewport)
    for threshold in np.sort(scores)[[0, 700, 2000, -1]].tolist():
        called = scores >= threshold if direction == "higher" else scores <= threshold
        expected = {"tp": called & TRUTH, "fn": ~called & TRUTH, "fp": called & ~TRUTH, "tn": ~called & ~TRUTH}
        for bars in of_kind(scene.marker_layers(moved(analysis, threshold), viewport), Bars):
            rows = (bars.top - bars.bottom).sum() * bins.peak(bars.cell in ("tp", "fn"))
            assert rows == pytest.approx(expected[bars.cell].sum())


@pytest.mark.parametrize("shape", ["heavy tails", "infinite", "piled probabilities"])
def test_awkward_scores_are_spread_over_many_bars(tmp_path, shape):
    scene, viewport = staged("distribution", analyse(tmp_path, TRUTH, SHAPES[shape]), 600)
    bins = scene.bins(viewport)
    assert np.count_nonzero(bins.positives + bins.negatives > 10) > 15
    assert len(scene.axes(viewport)[0].ticks) >= 5


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_press_on_a_score_axis_takes_the_nearest_score_or_the_end(tmp_path, shape, direction):
    analysis = analyse(tmp_path, TRUTH, SHAPES[shape], direction)
    scene, viewport = staged("distribution", analysis, 600)
    curve, places = analysis.active.curve, scene.x.place(SHAPES[shape])
    for x in np.linspace(places.min(), places.max(), 41):
        chosen = np.asarray(scene.nearest(x, 0, viewport), curve.dtype)
        assert chosen in SHAPES[shape]
        assert abs(scene.x.place(chosen) - x) == pytest.approx(np.abs(places - x).min(), abs=1e-6)
    strict, lenient = (curve.at(scene.nearest(x, 0, viewport)) for x in viewport.x[:: scene.forwards])
    assert (strict.tp + strict.fp, lenient.tp + lenient.fp) == (0, len(TRUTH))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(
    st.lists(st.floats(allow_nan=False) | st.floats(0, 1), min_size=2, max_size=30)
    | st.lists(st.floats(0, 1), min_size=2, max_size=30)
    | st.lists(st.integers(-(2**63), 2**63 - 1), min_size=2, max_size=30)
)
@pytest.mark.filterwarnings("error")
def test_any_scores_give_finite_positions(tmp_path_factory, scores):
    analysis = analyse(tmp_path_factory.mktemp("any"), np.arange(len(scores)) % 2, np.array(scores))
    for name in ON_SCREEN:
        scene, viewport = staged(name, analysis, 200, 200)
        if scene.message:
            continue
        figure = scene.static_figure(viewport)
        there = moved(analysis, scene.nearest(*viewport.at(70, 70), viewport))
        for layer in (*figure.layers, *scene.marker_layers(there, viewport)):
            assert np.isfinite([layer.left, layer.top] if isinstance(layer, Bars) else [layer.x, layer.y]).all()
        assert np.isfinite([tick.position for tick in figure.x.ticks]).all()


@pytest.mark.parametrize("view", ["roc", "pr", "det", "distribution"])
def test_counts_stay_inside_the_plot_and_clear_of_each_other(tmp_path, view):
    analysis = analyse(tmp_path, *binormal(200_000), display=Display(band=False))
    scene, viewport = staged(view, analysis, 300, 300)
    viewport = Viewport(*scene.limits, 300, 300)
    scene.static_figure(viewport)
    grid = np.linspace(0, 1, 30)
    for threshold in analysis.active.curve.outline(grid, grid).thresholds.tolist():
        there = moved(analysis, threshold)
        labels = of_kind(scene.marker_layers(there, viewport), Text)
        assert len(labels) == (3 if view == "pr" else 4)
        boxes = []
        for label in labels:
            assert label.text.endswith(f" {getattr(there.point, label.cell):,}")
            x, y, half = viewport.across(label.x), viewport.up(label.y), text_width(label.text, LABEL_SIZE) / 2
            boxes.append(Box(x - half, y - 7, x + half, y + 7))
        assert np.min(boxes) >= 0 and np.max(boxes) <= 300
        assert not any(a.overlap(b) for a, b in combinations(boxes, 2))


def test_words_name_the_ticks(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("label,grade\n0,low\n0,medium\n1,medium\n1,high\n")
    source = Source(File(str(path)), "label", scores=("grade",), levels={"grade": ("low", "medium", "high")})
    analysis = Analyzer().run(Settings((source,)))
    for view in ("threshold", "distribution"):
        scene, viewport = staged(view, analysis)
        assert [tick.text for tick in scene.axes(viewport)[0].ticks] == ["low", "medium", "high"]


@pytest.mark.parametrize("view", ["calibration", "net-benefit"])
def test_views_of_probabilities_say_when_there_are_none(view):
    figure = describe(view, clinic(("marker",)), LIGHT, FigureStyle(), PIXELS)
    assert "“marker”" in figure.message and not figure.layers


def test_a_score_keeps_its_colour_when_others_are_hidden():
    together, alone = clinic(("risk", "rating", "marker")), clinic(("marker",))
    assert score_colour(together, alone.active.key, LIGHT) == score_colour(alone, alone.active.key, LIGHT)
    assert curve_strokes(alone, LIGHT)[alone.active].dash == "solid"


def test_every_curve_has_a_look_of_its_own():
    analysis = clinic(group="albumin")
    looks = [(stroke.colour, stroke.dash) for stroke in curve_strokes(analysis, LIGHT).values()]
    assert len(set(looks)) == len(looks) > 12


def test_groups_are_marked_at_the_shared_threshold():
    analysis = clinic(("risk",), group="site", threshold="0.4")
    scene, viewport = staged("roc", analysis)
    dots = of_kind(scene.marker_layers(analysis, viewport), Dots)[:-1]
    for group, dot in zip(analysis.curves[1:], dots, strict=True):
        cells = recount([row for row in read_rows(CLINIC) if row["site"] == group.group], "disease", "1", "risk", 0.4)
        assert dot.x == pytest.approx(cells["fp"] / (cells["fp"] + cells["tn"]))
        assert dot.y == pytest.approx(cells["tp"] / (cells["tp"] + cells["fn"]))


def test_the_switches_of_a_figure():
    analysis = clinic(pins=(Pin("Screening", ScoreKey(0, "risk"), "0.2"),))
    full = describe("roc", analysis, LIGHT, FigureStyle(crosshair=True, threshold_labels="none"), PIXELS)
    interval = analysis.auc_interval(analysis.active)
    assert full.legend[0].detail == f"AUC 0.907 (95% CI {interval.low:.3f}–{interval.high:.3f})"
    assert sorted(texts(full)) == ["FN 18", "FP 18", "Screening", "TN 133", "TP 71"]
    cells = recount(read_rows(CLINIC), "disease", "1", "risk", 0.2)
    (pin,) = [dots for dots in of_kind(full.layers, Dots) if dots.shape == "diamond"]
    assert (pin.x, pin.y) == (cells["fp"] / 151, cells["tp"] / 89)

    style = FigureStyle(title="T", x_label="X", y_label="Y", curve_names={"risk": "Model"})
    bare = describe("roc", analysis, LIGHT, replace(style, marker=False, pins=False, auc_in_legend=False), PIXELS)
    assert (bare.title, bare.x.label, bare.y.label) == ("T", "X", "Y")
    assert [(entry.name, entry.detail) for entry in bare.legend] == [("Model", ""), ("marker", "")]
    assert not of_kind(bare.layers, Text | Dots)


@pytest.mark.parametrize("view", VIEWS)
def test_greyscale_has_no_colour_and_tells_lines_apart_by_their_dashes(view):
    figure = describe(view, clinic(group="site"), LIGHT, FigureStyle(greyscale=True), PIXELS)
    for layer in figure.layers:
        colour = layer.stroke.colour if isinstance(layer, Line) else getattr(layer, "colour", None) or layer.fill
        assert colour[1:3] == colour[3:5] == colour[5:]
    dashes = [line.stroke.dash for line in of_kind(figure.layers, Line) if line.name]
    assert len(set(dashes)) == len(dashes)


def test_the_matrix_figure_has_the_counts_in_their_cells():
    figure = describe("matrix", clinic(threshold="0.3"), LIGHT, FigureStyle(), PIXELS)
    expected = recount(read_rows(CLINIC), "disease", "1", "risk", 0.3)
    assert "Positive when risk ≥ 0.3" in texts(figure)
    for box in of_kind(figure.layers, Bars):
        inside = [
            t.text for t in of_kind(figure.layers, Text) if box.left < t.x < box.right and box.bottom < t.y < box.top
        ]
        assert inside[1] == str(expected[box.cell])
