"""The measures' intervals in the window, at a threshold that a rule chose."""

import threading

import pytest
from PySide6.QtCore import Qt

import roccore
from roccore.analysis import edits, point_intervals
from tests.app.driving import click, press, table_on_screen
from tests.support import CLINIC


def span(interval):
    return f"{interval.low:.3f} – {interval.high:.3f}"


def test_the_classic_intervals_are_one_click_away(window, load, settle):
    load(window.session, CLINIC, scores=("marker",))
    panel, analysis = window.workspace.readout.measures, window.session.analysis
    chosen = span(roccore.choose(analysis.active.curve, "youden").interval("sensitivity"))
    classic = span(roccore.interval(analysis.active.curve, "sensitivity", analysis.point.threshold))
    assert table_on_screen(panel.table.view)[0][2] == chosen != classic and "allow for" in panel.table.note.text()
    click(panel.switch)
    assert table_on_screen(panel.table.view)[0][2] == classic and "Classic" in panel.table.note.text()
    assert window.session.settings.classic_intervals
    click(panel.switch)
    assert table_on_screen(panel.table.view)[0][2] == chosen
    press(window, Qt.Key.Key_Left)
    assert not panel.switch.isVisible() and "for a fixed threshold" in panel.table.note.text()


@pytest.mark.parametrize("moved", [False, True])
def test_no_interval_shows_until_a_worker_has_the_right_one(window, load, settle, monkeypatch, moved):
    load(window.session, CLINIC, scores=("marker",), threshold="4")
    threads, interval = set(), point_intervals.chosen_interval

    def watched(*arguments, **options):
        threads.add(threading.current_thread())
        return interval(*arguments, **options)

    monkeypatch.setattr(point_intervals, "chosen_interval", watched)
    panel, session, first = window.workspace.readout.measures, window.session, []

    def look():
        if not first:
            first.extend(table_on_screen(panel.table.view)[0])
            if moved:
                session.move_to(4)

    session.settled.connect(look)
    session.edit(lambda settings: edits.with_rule(settings, "youden"))
    settle(session)
    assert float(first[1]) > 0 and first[2] == "…" and threading.main_thread() not in threads
    curve = session.analysis.active.curve
    right = (
        roccore.interval(curve, "sensitivity", 4) if moved else roccore.choose(curve, "youden").interval("sensitivity")
    )
    assert table_on_screen(panel.table.view)[0][2] == span(right)
