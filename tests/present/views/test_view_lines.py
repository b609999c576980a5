"""The drawn lines against the whole curve, worked out by other means."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.special import ndtri
from sklearn.metrics import precision_recall_curve, roc_curve

from roccore.present.plot.figure import Area, Dots, Line
from roccore.present.plot.viewport import Viewport
from roccore.settings import Costs, Display, PartialRange
from roccore.stats.inference.band import analytic_band, bootstrap_band
from roccore.stats.inference.partial import partial_auc
from tests.present.scenes import VIEWS, analyse, binormal, clinic, line_named, of_kind, staged
from tests.support import CLINIC

ROWS = pd.read_csv(CLINIC)


def gap(viewport, drawn, x, y):
    """The furthest, in pixels, that either of two lines strays from the other within sight."""

    def filled(x, y):
        points = viewport.across(x) + 1j * viewport.up(y)
        travelled = np.append(0, np.abs(np.diff(points)).cumsum())
        points = np.interp(np.arange(0, travelled[-1], 0.2), travelled, points)
        return np.column_stack((points.real, points.imag))

    def strays(points, other):
        seen = points[((points >= 0) & (points <= (viewport.width, viewport.height))).all(axis=1)]
        assert len(seen) > 500
        return KDTree(other).query(seen)[0].max()

    ours, whole = filled(drawn.x, drawn.y), filled(x, y)
    return max(strays(ours, whole), strays(whole, ours))


def polygon_area(area):
    return abs(np.dot(area.x, np.roll(area.y, 1)) - np.dot(area.y, np.roll(area.x, 1))) / 2


@pytest.mark.parametrize("zoom", [1, 40])
@pytest.mark.parametrize("view", ["roc", "log", "det", "pr", "threshold"])
def test_a_thinned_curve_is_within_a_pixel_of_the_whole(tmp_path, view, zoom):
    truth, scores = binormal(100_000, shift=1.0)
    display = Display(log_fpr=view == "log", band=False, measures=("ppv",))
    analysis = analyse(tmp_path, truth, scores, display=display)
    scene, viewport = staged(view.replace("log", "roc"), analysis)
    fpr, tpr, thresholds = roc_curve(truth, scores, drop_intermediate=False)
    precision, recall, _thresholds = precision_recall_curve(truth, scores)
    with np.errstate(divide="ignore"):
        x, y = {
            "roc": (fpr, tpr),
            "log": (np.log10(fpr).clip(*scene.x.ends), tpr),
            "det": (ndtri(fpr).clip(*scene.x.ends), ndtri(1 - tpr).clip(*scene.y.ends)),
            "pr": (recall, precision),
            "threshold": (scene.x.place(thresholds[:0:-1]).repeat(2)[:-1], precision[:-1].repeat(2)[1:]),
        }[view]
    if view == "threshold":
        x, y = np.append(viewport.x[0], x), np.append(y[0], y)
    if zoom > 1:
        at = -400 if view in ("pr", "threshold") else 400
        half_x, half_y = (np.ptp(limits) / zoom / 2 for limits in scene.home)
        y_range = (y[at] - half_y, y[at] + half_y) if scene.zooms_y else viewport.y
        viewport = Viewport((x[at] - half_x, x[at] + half_x), y_range, 400, 400)
    line = line_named(scene.static_figure(viewport), "PPV (precision)" if view == "threshold" else "score")
    assert len(line.x) < 1500
    assert gap(viewport, line, x, y) < 1


def test_precision_between_points_follows_the_counts(tmp_path):
    """Davis and Goadrich (2006): from TP 5, FP 5 to TP 10, FP 30, each true positive brings five false ones."""
    truth = np.repeat([1, 0, 1, 0, 1, 0], [5, 5, 5, 25, 10, 1970])
    scores = np.repeat([3.0, 2.0, 1.0], [10, 30, 1980])
    scene, viewport = staged("pr", analyse(tmp_path, truth, scores))
    figure = scene.static_figure(viewport)
    line, hits = line_named(figure, "score"), np.arange(5, 11)
    assert np.interp(hits / 20, line.x, line.y) == pytest.approx(hits / (hits + 5 + 5 * (hits - 5)), abs=1e-3)
    assert (line.x[0], line.y[0]) == (0, 0.5)
    assert of_kind(figure.layers, Line)[0].y == pytest.approx(20 / 2020)


def test_a_tie_is_straight_in_rates_and_so_bent_on_a_logarithmic_axis(tmp_path):
    truth, scores = np.repeat([1, 0, 1, 0], [80, 500, 20, 500]), np.repeat([1.0, 0.0], [580, 520])
    scene, viewport = staged("roc", analyse(tmp_path, truth, scores, display=Display(log_fpr=True)))
    line = line_named(scene.static_figure(viewport), "score")
    assert np.interp([-2, -1], line.x, line.y) == pytest.approx([0.016, 0.16], abs=2e-3)


@pytest.mark.parametrize("limits", [PartialRange("specificity", 0.7, 0.9), PartialRange("sensitivity", 0.8, 0.95)])
def test_the_shaded_area_is_the_partial_auc(limits):
    analysis = clinic(("marker",), partial=limits, display=Display(band=False))
    scene, viewport = staged("roc", analysis, 800, 800)
    (area,) = of_kind(scene.static_figure(viewport).layers, Area)
    assert polygon_area(area) == pytest.approx(partial_auc(analysis.active.curve, limits).raw, abs=2e-4)


def test_the_band_is_analytic_until_the_bootstrap_is_done():
    analysis = clinic()
    curve, fpr = analysis.active.curve, np.linspace(0, 1, 4001)

    def drawn():
        scene, viewport = staged("roc", analysis, 2000, 2000)
        return polygon_area(of_kind(scene.static_figure(viewport).layers, Area)[0])

    assert drawn() == pytest.approx(np.diff(analytic_band(curve, fpr), axis=0).mean(), abs=3e-4)
    VIEWS["roc"].prepare(analysis)
    assert drawn() == pytest.approx(
        np.diff(bootstrap_band(curve, analysis.settings.methods).at(fpr), axis=0).mean(), abs=3e-4
    )


def test_the_cost_line_touches_the_hull_at_the_cheapest_point():
    analysis = clinic(cutoff="cost", costs=Costs(1, 3))
    VIEWS["roc"].prepare(analysis)
    scene, viewport = staged("roc", analysis)
    figure = scene.static_figure(viewport)
    strokes = {entry.name: entry.stroke for entry in figure.legend}
    hull, cost = (
        next(line for line in of_kind(figure.layers, Line) if line.stroke == strokes[name])
        for name in ("Convex hull", "Lowest cost")
    )
    fpr, tpr, _thresholds = roc_curve(ROWS.disease, ROWS.risk)
    cheapest = np.argmin(151 * fpr + 3 * 89 * (1 - tpr))
    assert np.polyfit(cost.x, cost.y, 1)[0] == pytest.approx(151 / (3 * 89))
    assert np.interp(fpr[cheapest], cost.x, cost.y) == pytest.approx(tpr[cheapest])
    assert (np.interp(fpr + 1e-3, hull.x, hull.y) >= tpr - 1e-3).all()
    assert "Convex hull" not in [entry.name for entry in staged("roc", clinic())[0].legend()]


def test_the_shade_ends_at_thirty_errors():
    scene, viewport = staged("det", clinic(display=Display(band=False)))
    (shade,) = of_kind(scene.static_figure(viewport).layers, Area)
    assert (shade.x[3], shade.y[3]) == pytest.approx((ndtri(30 / 151), ndtri(30 / 89)))


def test_net_benefit_is_drawn_as_recounted():
    scene, viewport = staged("net-benefit", clinic(), 2000, 2000)
    line = line_named(scene.static_figure(viewport), "risk")
    for risk in (0.1, 0.3, 0.7):
        called = ROWS.disease[ROWS.risk >= risk]
        expected = (called.sum() - (1 - called).sum() * risk / (1 - risk)) / len(ROWS)
        assert np.interp(risk, line.x, line.y) == pytest.approx(expected, abs=1e-3)


def test_calibration_draws_tenths_of_the_rows():
    analysis = clinic()
    VIEWS["calibration"].prepare(analysis)
    scene, viewport = staged("calibration", analysis)
    figure = scene.static_figure(viewport)
    (dots,) = of_kind(figure.layers, Dots)
    assert dots.y == pytest.approx(ROWS.sort_values("risk").disease.to_numpy().reshape(10, -1).mean(axis=1))
    assert figure.legend[0].detail == f"Brier {((ROWS.risk - ROWS.disease) ** 2).mean():.3f}"
