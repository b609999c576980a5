"""Drawing into the user's axes, and what a notebook shows. The data is synthetic."""

import io
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure

import roccore
from roccore.present.views import VIEWS

LABELS = np.arange(200) % 2
SCORES = 1 / (1 + np.exp(-np.random.default_rng(0).normal(2 * LABELS - 1)))
NEED_MORE = ("groups", "time")


def axes():
    return Figure().add_subplot()


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_leaves_the_global_settings_alone(view):
    curve, ax = roccore.roc(LABELS, SCORES), axes()
    with mpl.rc_context({"font.size": 13, "svg.fonttype": "none", "lines.linewidth": 5}):
        before = mpl.rcParams.copy()
        if view in NEED_MORE:
            with pytest.raises(roccore.InputError):
                curve.plot(ax, view)
        else:
            assert curve.plot(ax, view, threshold=0.5, costs=roccore.Costs(1, 3)) is ax
            assert ax.lines or ax.patches or ax.collections
            ax.figure.savefig(io.BytesIO(), format="svg")
        assert dict.__eq__(mpl.rcParams, before)


@pytest.mark.parametrize("more", [{}, {"direction": "lower"}, {"weights": 1 + np.arange(200) % 7}])
def test_the_line_and_the_marker_are_the_curves_own(more):
    curve = roccore.roc(LABELS, SCORES, **more)
    lines = curve.plot(axes(), threshold=0.4).lines
    x, y = max((line.get_xydata() for line in lines), key=len).T
    assert abs(np.trapezoid(y, x)) == pytest.approx(curve.auc, abs=1e-3)
    point = curve.at(0.4)
    marks = [line.get_xydata().tolist() for line in lines if line.get_marker() == "o"]
    assert [pytest.approx([point.fpr, point.tpr])] in marks


def test_curves_share_axes_with_each_other_and_with_the_users_own():
    ax = axes()
    ax.plot([0, 1], [0.5, 0.5], label="mine")
    roccore.roc(LABELS, SCORES).plot(ax, name="_$a^$")
    roccore.roc(LABELS, SCORES.round(1)).plot(ax, name="coarse")
    handles, labels = ax.get_legend_handles_labels()
    assert [label.split()[0] for label in labels] == ["mine", r"_\$a^\$", "coarse"]
    assert handles[1].get_color() != handles[2].get_color()
    ax.figure.savefig(io.BytesIO(), format="png")  # a formula would not parse


def test_an_analysis_draws_its_groups_and_an_unknown_view_is_refused():
    results = roccore.analyze(LABELS, SCORES, group=np.arange(200) // 100, require="auc>0.999")
    assert results.plot(axes(), "groups").lines
    assert not results.passed
    with pytest.raises(roccore.InputError, match="calibration"):
        results.plot(axes(), "rock")


def test_an_analysis_shows_as_a_table_with_a_plot_and_names_stay_text():
    with mpl.rc_context({"font.size": 13}):
        before = mpl.rcParams.copy()
        page = roccore.analyze(LABELS, {"<i>$x$": SCORES})._repr_html_()
        assert dict.__eq__(mpl.rcParams, before)
    assert "data:image/png" in page and f"{roccore.roc(LABELS, SCORES).auc:.3f}" in page
    assert "&lt;i&gt;<span>$</span>x" in page and "<i>" not in page


def test_ipython_shows_curves_and_points_and_pyplot_gets_a_new_figure():
    code = """
from IPython.core.interactiveshell import InteractiveShell
show = InteractiveShell.instance().display_formatter.format
import matplotlib; matplotlib.use("agg")
import matplotlib.pyplot as plt
before = dict(matplotlib.rcParams)
import roccore
curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
assert all(part in show(curve)[0]["text/html"] for part in ("<img", "0.750"))
assert all(part in show(curve.at(0.35))[0]["text/html"] for part in ("<circle", "0.667"))
assert not plt.get_fignums()
assert curve.plot().figure is plt.gcf()
assert dict(matplotlib.rcParams) == before
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
