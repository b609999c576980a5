"""Colours and numbers that a reader can take in."""

from dataclasses import replace

import pytest

from roccore.analysis import Analyzer
from roccore.present.plot.palette import LIGHT
from roccore.present.sections.calibration import calibration
from roccore.present.views import score_colour
from roccore.settings import File, ScoreKey, Settings, Source
from tests.support import REFERENCE


def test_a_combined_score_keeps_its_colour_under_another_truth():
    source = Source(File(str(REFERENCE / "cohort.csv")), scores=("model",), combinations={"model": ("enzyme", "age")})
    for truth in ({"positive_if": "stage>=3"}, {"label": "relapse"}):
        analysis = Analyzer().run(Settings((replace(source, **truth),)))
        assert score_colour(analysis, ScoreKey(0, "model"), LIGHT) == LIGHT.curves[-1]


@pytest.mark.parametrize("third", ["0.333333", "0.333334"])
def test_a_model_fitted_on_the_same_rows_has_a_plain_slope_and_intercept(third):
    rows = f"label,p\n0,{third}\n0,{third}\n1,{third}\n0,0.5\n1,0.5\n"
    sheet = calibration(Analyzer().run(Settings((Source(File(pasted=rows)),))))
    assert sheet.only("slope", "intercept").shown_rows() == [["1.000", "0.000"]]
