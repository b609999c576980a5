"""No two curves look alike."""

import numpy as np
import pytest

from roccore.analysis import Analyzer
from roccore.data.question.grouping import MAX_GROUPS
from roccore.present.plot.curve_styles import curve_strokes, line_styles
from roccore.present.plot.figure import DASHES
from roccore.present.plot.palette import DARK, GREY, LIGHT
from roccore.present.views import describe, score_colour
from roccore.settings import FigureStyle, File, Settings, Source


@pytest.fixture
def wide(tmp_path):
    def analyse(columns, groups=0):
        rows = np.arange(4 * max(groups, 5))
        table = np.c_[rows % 2, rows // 4, np.random.default_rng(0).random((len(rows), 40))]
        header = ",".join(["label", "site", *(f"s{number}" for number in range(40))])
        np.savetxt(tmp_path / "a.csv", table, "%g", ",", header=header, comments="")
        scores, group = tuple(f"s{number}" for number in columns), "site" if groups else None
        return Analyzer().run(Settings((Source(File(str(tmp_path / "a.csv")), "label", scores=scores, group=group),)))

    return analyse


@pytest.mark.parametrize(
    ("palette", "scores", "groups"), [(LIGHT, 20, MAX_GROUPS), (DARK, 20, MAX_GROUPS), (GREY, 5, 25)]
)
def test_looks_differ_up_to_the_limit(wide, palette, scores, groups):
    strokes = curve_strokes(wide(range(0, 2 * scores, 2), groups), palette).values()
    looks = {(stroke.colour, DASHES[stroke.dash]) for stroke in strokes}
    assert len(looks) == scores + groups == len(line_styles(palette))


def test_columns_with_the_same_colour_get_different_ones_and_their_swatches_agree(wide):
    analysis = wide(range(0, 40, len(LIGHT.curves)))
    colours = [stroke.colour for stroke in curve_strokes(analysis, LIGHT).values()]
    assert len(set(colours)) == 4
    assert [score_colour(analysis, result.key, LIGHT) for result in analysis.results] == colours


@pytest.mark.parametrize("count", [30, 31])
def test_past_the_limit_the_legend_says_so(wide, count):
    figure = describe("pr", wide(range(count)), LIGHT, FigureStyle(greyscale=True), (900, 900))
    assert (figure.legend[0].name == "Line styles repeat after 30 curves") == (count > 30)
