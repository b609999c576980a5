"""Projects that version 0.1.0 saved open with the rows it counted as positive, under a name that lists them."""

from pathlib import Path

import pytest

from roccore.analysis import Analyzer
from roccore.export.project.file import load_project

FOLDER = Path(__file__).parent / "version1_labels"


@pytest.mark.parametrize(
    ("project", "positive", "counts", "auc"),
    [  # the numbers are those that 0.1.0 printed: positives, negatives, tp, fp
        ("one_and_two", "2", (24, 12, 0, 0), 0.027777777777777776),
        ("unmarked_grade", "2, 3, 4", (24, 12, 19, 1), 0.9184027777777778),
        ("merged", "3, 4", (12, 24, 12, 3), 0.9722222222222222),
        ("joined_word", "yes, unsure", (12, 24, 12, 2), 0.9722222222222222),
        ("swapped", "no, unsure", (30, 6, 0, 0), 0.022222222222222223),
    ],
)
def test_the_saved_classes(project, positive, counts, auc):
    analysis = Analyzer().run(load_project(FOLDER / f"{project}.rocproj").settings)
    sample, point = analysis.active.sample, analysis.point
    assert (sample.positive, (sample.positives, sample.negatives, point.tp, point.fp)) == (positive, counts)
    assert analysis.active.curve.auc == pytest.approx(auc)


def test_a_saved_rule_for_an_absent_value_gets_a_notice():
    [notice] = Analyzer().run(load_project(FOLDER / "joined_word.rocproj").settings).notices
    assert notice.text.endswith("do nothing: absent.")
