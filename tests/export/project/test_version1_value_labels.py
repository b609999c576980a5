"""Version 0.1.0 showed the codes of an SPSS text column, where its value labels now stand."""

from pathlib import Path

from roccore.analysis import Analyzer
from roccore.export.project.file import load_project


def test_the_class_the_groups_and_a_legend_name_are_kept():
    project = load_project(Path(__file__).parent / "version1_labels" / "text_labels.rocproj")
    analysis = Analyzer().run(project.settings)
    point = analysis.point
    assert (analysis.active.sample.positive, point.tp, point.fn, point.fp, point.tn) == ("Cancer", 8, 3, 3, 26)
    assert [each.name for each in analysis.curves] == ["enzyme", "Female", "Male"]
    assert analysis.settings.figure.curve_names == {"Female": "Women"}
