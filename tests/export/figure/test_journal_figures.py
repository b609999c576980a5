import re
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roccore.analysis import Analyzer, edits, named
from roccore.errors import InputError
from roccore.export import export
from roccore.export.figure.render import render
from roccore.export.language import translated
from roccore.export.project.file import load_project
from roccore.i18n import _, language
from roccore.options.command import arguments
from roccore.options.table import SETTINGS_OPTIONS, SOURCE_OPTIONS, applied
from roccore.present.json_document import document
from roccore.present.plot.figure import Dots, Line
from roccore.present.rule.forms import RULE_FORMS
from roccore.settings import Display, File, Settings, Source
from roccore.stats.core.box_plot import box_plot, spread_scores
from roccore.stats.core.sorted_class import SortedClass

CLINIC = str(Path(__file__).parents[2] / "reference" / "clinic.csv")


def run(**options):
    values = {name: [value] if isinstance(value, str) else value for name, value in options.items()}
    source = applied(Source(File(CLINIC), label="disease", scores=("risk", "marker")), SOURCE_OPTIONS, values)
    return Analyzer().run(applied(Settings((source,), display=Display(band=False)), SETTINGS_OPTIONS, values))


def words(analysis):
    return re.findall(r">([^<>]+)</text>", render(analysis, "svg").data.decode())


def test_the_default_is_clean_even_with_a_prevalence():
    found = " ".join(words(run(prevalence="0.1")))
    assert "≥ 0.4722" in found
    assert not re.search("TP |hull|cost", found)
    assert "TP 71" in words(run(crosshair=""))
    assert "Convex hull" in words(run(cutoff="cost"))
    assert "Convex hull" not in words(run(cutoff="cost", no_hull=""))


@pytest.mark.parametrize(("width", "size"), [("85", "7"), ("85", "10"), ("140", "10"), ("250", "8")])
def test_both_axes_have_the_same_even_ticks(width, size):
    figure = render(run(width=width, height=width, font_size=size, percent_axes=""), "svg").figure
    assert figure.x.ticks == figure.y.ticks
    assert [tick.text for tick in figure.x.ticks] in (["0", "20", "40", "60", "80", "100"], ["0", "50", "100"])


def test_percent_ticks_on_a_log_axis_are_a_hundred_times_the_rates():
    plain, percent = (render(run(log_fpr="", **more), "svg").figure.x for more in ({}, {"percent_axes": ""}))
    assert [float(tick.text) for tick in percent.ticks] == pytest.approx([100 * float(t.text) for t in plain.ticks])
    assert percent.label == "100 − specificity (%)"


def test_a_curve_has_the_chosen_look():
    analysis = run(colour="marker=C1121F", line_width="marker=3", dash="marker=dotted", no_grid="")
    rendered = render(analysis, "svg")
    assert re.search("stroke-dasharray: 3,4.5;[^>]*stroke: #c1121f; stroke-width: 3", rendered.data.decode())
    assert b"#eceef1" not in rendered.data
    with pytest.raises(InputError, match="width must be"):
        render(run(line_width="marker=0"), "svg")


@pytest.mark.parametrize("place", ["auto", "lower-right", "upper-left", "right", "below"])
def test_a_name_is_not_broken(place):
    name = "High-sensitivity troponin T"
    assert name in words(run(score_name=f"risk={name}", legend=place, width="85", height="85", font_size="8"))


def test_panels_show_other_scores_and_analyses_and_are_saved(tmp_path):
    both = named.duplicated(run(where="site=south").settings, "All")
    both = edits.with_source(both, 0, where=())
    panels = ["dots", "dots,analysis=Analysis 1,title=South", "matrix,score=marker"]
    settings = applied(both, SETTINGS_OPTIONS, {"panel": panels})
    settings = named.switched(named.renamed(named.switched(settings, "Analysis 1"), "Southern"), "All")
    export(Analyzer().run(settings), tmp_path / "study.rocproj")
    analysis = Analyzer().run(load_project(tmp_path / "study.rocproj").settings)
    found, south = words(analysis), run(where="site=south").active.curve
    assert {"A", "B", "C", "South", "(n = 89)", f"(n = {south.positives})"} <= set(found)
    assert any(text.startswith("Positive when marker") for text in found)
    assert analysis.settings.figure.width_mm == 175
    with pytest.raises(InputError, match="Panel B: The project has no analysis “Southern”"):
        render(Analyzer().run(named.deleted(settings, "Southern")), "svg")


def test_a_panel_that_cannot_be_drawn_is_refused_by_its_letter(tmp_path):
    with pytest.raises(InputError, match="Panel B: "):
        export(run(panel=["roc", "time"]), tmp_path / "figure.svg")
    with pytest.raises(InputError, match="Panel A: “albumin” is not drawn"):
        export(run(panel="roc,score=albumin"), tmp_path / "figure.svg")
    assert not list(tmp_path.iterdir())


def test_people_read_the_name_and_programs_the_column():
    shared = {"group": "weight", "develop_on": "site=south"}
    renamed, plain = run(score_name="risk=Risk, a=b", unit="risk=ng/L", **shared), run(**shared)
    assert renamed.operating.condition == f"Risk, a=b ≥ {plain.operating.threshold_text} ng/L"
    assert "Risk, a=b, validation" in [result.name for result in renamed.curves]
    assert {**document(renamed), "notices": []} == {**document(plain), "notices": []}
    assert all(form.write(renamed) == form.write(plain) for form in RULE_FORMS.values())
    assert "Risk, a=b (ng/L)" in words(replace(renamed, settings=edits.with_display(renamed.settings, view="dots")))
    with pytest.raises(InputError, match="would both be called"):
        run(score_name="risk=marker")


def test_the_reproducing_command_keeps_the_looks_of_drawn_curves_only():
    found = arguments(run(score_name="risk=Risk", name="risk=Ours", dash=["risk=dashed", "gone=dotted"]), folders=True)
    assert {"risk=Risk", "risk=Ours", "risk=dashed"} <= set(found)
    assert "gone=dotted" not in found


def test_the_exports_language_holds_on_its_own_thread():
    analysis = run(export_language="zh_CN", develop_on="site=south", colour="risk, validation=#c1121f")
    seen = []
    with translated(analysis) as spoken:
        window = threading.Thread(target=lambda: seen.append(_("Figure")))
        window.start()
        window.join()
        assert seen == ["Figure"] != [_("Figure")]
        assert (spoken.language, spoken.curves[2].name) == ("zh_CN", _("{curve}, validation").format(curve="risk"))
    assert language() == "en"
    assert (analysis.language, analysis.curves[2].name) == ("en", "risk, validation")
    rendered = render(analysis, "svg")
    assert "灵敏度" in rendered.figure.y.label
    assert rendered.figure.legend[2].stroke.colour == "#c1121f"


@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(1, 4)), min_size=1, max_size=30))
def test_a_box_is_that_of_the_repeated_rows(rows):
    values, counts = np.array(sorted(rows)).T
    every = values.repeat(counts)
    first, median, third = np.quantile(every, [0.25, 0.5, 0.75], method="averaged_inverted_cdf")
    near = every[(every >= first - 1.5 * (third - first)) & (every <= third + 1.5 * (third - first))]
    for side in (SortedClass(every), SortedClass(values, frequencies=counts)):
        assert box_plot(side) == [min([first, *near]), first, median, third, max([third, *near])]
        assert spread_scores(side, 500).tolist() == every.tolist()
        assert spread_scores(side, 3)[[0, -1]].tolist() == [every[0], every[-1]]


def test_the_threshold_divides_the_dots_as_the_matrix_says():
    analysis = run(view="dots")
    layers = render(analysis, "svg").figure.layers
    [line] = [each for each in layers if isinstance(each, Line) and each.stroke.dash == "dashed"]
    above = [int((each.y >= line.y[0]).sum()) for each in layers if isinstance(each, Dots)]
    assert above == [analysis.point.fp, analysis.point.tp]


def test_zones_lie_across_the_dots():
    layers = render(run(view="dots", zones="0.3,0.7"), "svg").figure.layers
    lines = [each for each in layers if isinstance(each, Line) and each.stroke.dash == "dashed"]
    assert [line.y.tolist() for line in lines] == [[0.3, 0.3], [0.7, 0.7]]
