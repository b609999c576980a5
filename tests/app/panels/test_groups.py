"""Bands, periods and crossed groups with the mouse, and the view along the groups."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from roccore.present.plot.figure import Bars, Dots
from tests.app.driving import choose, click, columns_on_screen, open_tab, type_into
from tests.support import CLINIC, read_rows

COHORT = CLINIC.with_name("cohort.csv")


@pytest.fixture
def fields(window, load):
    load(window.session, COHORT, label="advanced", scores=("enzyme",))
    return window.workspace.sources.sections[0].groups


def names(window):
    return [each.group for each in window.session.analysis.curves[1:]]


def test_bands_are_chosen_crossed_and_undone(window, fields, settle):
    first = fields.columns[0]
    assert not any(part.isVisible() for part in (first.division, first.edges, fields.cross, fields.blank))
    choose(first.column, "age")
    settle(window.session)
    assert (first.division.currentText(), len(names(window))) == ("in quartiles", 4)
    choose(first.division, "in bands …")
    settle(window.session)
    before, slider = names(window), first.editor.sliders[0]
    click(slider, QPoint(slider.width() - 4, slider.height() // 2))
    settle(window.session)
    assert names(window) != before
    assert any(first.editor.boxes[0].text() in name for name in names(window))
    for box, edge in zip(first.editor.boxes, ("50", "65", "65"), strict=True):
        type_into(box, edge)
    first.editor.close()
    settle(window.session)
    assert names(window) == ["age < 50", "50 ≤ age < 65", "age ≥ 65"]
    click(fields.cross)
    settle(window.session)
    fields.columns[1].column.hidePopup()
    choose(fields.columns[1].column, "sex")
    settle(window.session)
    assert names(window)[:3] == ["age < 50, female", "age < 50, male", "50 ≤ age < 65, female"]
    page = open_tab(window, "groups")
    settle(window.session)
    assert [row[0] for row in columns_on_screen(page.blocks["group-thresholds"].view, "group")] == names(window)
    for tp, fp, ppv in columns_on_screen(page.blocks["groups"].view, "tp", "fp", "ppv"):
        assert ppv == f"{int(tp) / (int(tp) + int(fp)):.3f}"
    window.session.undo()
    settle(window.session)
    assert len(names(window)) == 3
    assert not fields.columns[1].isVisible()


def test_dates_open_the_view_along_the_groups_and_its_rates_follow_the_threshold(window, fields, settle):
    choose(fields.columns[0].column, "enrolled")
    settle(window.session)
    assert names(window) == [f"2024-0{month}" for month in range(1, 7)]
    type_into(window.workspace.readout.threshold.box, "20")
    settle(window.session)
    plot = window.workspace.plots.plot
    dots = next(layer for layer in plot.moving if isinstance(layer, Dots))
    bars = next(layer for layer in plot.moving if isinstance(layer, Bars))
    ticks = [tick for tick in plot.figure.y.ticks if 1 < tick.position < 2]
    ticks.sort(key=lambda tick: tick.position)
    drawn = np.interp(dots.y, [tick.position for tick in ticks], [float(tick.text) for tick in ticks])
    ill = [row for row in read_rows(COHORT) if row["advanced"] == "1" and row["enzyme"]]
    counted = [
        np.mean([float(row["enzyme"]) >= 20 for row in ill if month in row["enrolled"]]) for month in names(window)
    ]
    assert drawn == pytest.approx(counted)
    assert ((bars.bottom < dots.y) & (dots.y <= bars.top)).all()
    choose(fields.columns[0].column, "none")
    settle(window.session)
    assert window.session.settings.display.view == "roc"


def test_blanks_can_be_kept_as_a_group(window, load, settle, tmp_path):
    (path := tmp_path / "a.csv").write_text("label,score,site\n0,.1,a\n1,.8,a\n0,.3,\n1,.7,\n1,.6,b\n0,.2,b\n0,.4,b\n")
    load(window.session, path, group="site", model="")
    click(window.workspace.sources.sections[0].groups.blank, QPoint(8, 8))
    settle(window.session)
    assert names(window) == ["a", "b", "(blank)"]
    assert window.session.analysis.active.sample.account.left_out == 0
