"""Thousands of seeded user actions, after each of which the screen must agree with a recount from the file."""

import gc
import random
from functools import cache

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication

from app.panels.drawer.tabs import DRAWER_TABS
from roccore.stats.core.curve import Curve
from tests.app.driving import (
    CONTROL,
    choose,
    click,
    click_tab,
    columns_on_screen,
    drag,
    drop,
    matrix_on_screen,
    press,
    table_on_screen,
    tabs_that_apply,
    type_into,
)
from tests.support import CASES, CLINIC, WORKED_EXAMPLE, read_rows, recount, write_synthetic

Key = Qt.Key
STEPS = 1000
rows_of = cache(read_rows)


class User:
    """Each method is an action. Most do not wait for the window to finish, as a hasty user would not."""

    def __init__(self, window, files, seed):
        self.window, self.files, self.random = window, files, random.Random(seed)
        self.readout, self.plots = window.workspace.readout, window.workspace.plots

    @property
    def section(self):
        return self.window.workspace.sources.sections[0]

    def any_score(self):
        return self.random.choice(list(self.section.scores.rows.values()))

    def any_option(self, combo):
        if combo.isEnabled():
            choose(combo, combo.itemText(self.random.randrange(combo.count())))

    def shortcut(self, key, modifiers=CONTROL):
        self.plots.setFocus()
        press(self.window, key, modifiers)

    def open(self):
        drop(self.window, self.random.choice(self.files))
        QApplication.processEvents()

    def cancel_mid_load(self):
        self.open()
        self.shortcut(Key.Key_Escape, Qt.KeyboardModifier.NoModifier)

    def drag(self):
        plot = self.plots.strip if self.plots.strip.isVisible() and self.random.random() < 0.3 else self.plots.plot
        drag(plot, *((self.random.random(), self.random.random()) for _point in range(3)))

    def step(self):
        keys = [Key.Key_Left, Key.Key_Right, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home, Key.Key_End]
        self.shortcut(self.random.choice(keys), Qt.KeyboardModifier.NoModifier)

    def type(self):
        type_into(self.readout.threshold.box, self.random.choice(["0.5", "-1", "3", "x", "inf"]))

    def switch_view(self):
        tabs = self.plots.view_tabs.bar
        click(tabs, tabs.tabRect(self.random.randrange(tabs.count())).center())

    def switch_score(self):
        click(self.any_score().name)

    def overlay(self):
        click(self.any_score().swatch)

    def flip(self):
        click(self.any_score().direction)

    def swap_classes(self):
        self.any_option(self.section.positive)

    def group(self):
        self.any_option(self.section.group)

    def rule(self):
        self.any_option(self.readout.threshold.rule)

    def tab(self):
        key = self.random.choice(tabs_that_apply(self.window))
        click_tab(self.window, key)
        # A change that lands just then may take the tab away.
        assert self.window.workspace.drawer.current == key or key not in tabs_that_apply(self.window)

    def list_rows(self):
        click(self.random.choice(list(self.readout.matrix.matrix.cells.values())))

    def command(self):
        self.shortcut(self.random.choice([Key.Key_L, Key.Key_J, Key.Key_D, Key.Key_Equal, Key.Key_0, Key.Key_C]))

    def close(self):
        self.shortcut(Key.Key_W)

    def undo(self):
        self.shortcut(Key.Key_Z)

    def redo(self):
        self.shortcut(Key.Key_Y)


ACTIONS = {
    **{"open": 2, "cancel_mid_load": 2, "close": 1, "drag": 10, "step": 6, "type": 2, "switch_view": 4},
    **{"switch_score": 3, "overlay": 2, "flip": 3, "swap_classes": 2, "group": 3, "rule": 2, "tab": 3},
    **{"list_rows": 2, "command": 3, "undo": 6, "redo": 3},
}


def check_screen(window):
    """From what is on screen alone, so that a stale control shows too."""
    readout, section = window.workspace.readout, window.workspace.sources.sections[0]
    path = window.session.settings.sources[0].file.path
    assert path.endswith(section.name.text()) and window.windowTitle().startswith(section.name.text())
    panel = readout.threshold
    direction = "higher" if panel.operator.text() == "≥" else "lower"
    assert section.scores.rows[panel.score.text()].direction.text().startswith(direction)
    if not window.session.jobs.idle:  # a drop-down list shows what was asked for until that has been worked out
        positive, label = window.session.analysis.active.sample.positive, window.session.settings.sources[0].label
        group = window.session.analysis.settings.sources[0].group
    else:
        positive, label = section.positive.currentText(), section.truth.currentText()
        group = section.group.value
    rule = (label, positive, panel.score.text(), float(panel.box.text()), direction)
    grouped = [row for row in rows_of(path) if not group or row[group] not in ("", "NA")]  # a blank is in no group
    counted = recount(grouped, *rule)
    assert matrix_on_screen(window) == counted
    sensitivity = table_on_screen(readout.measures.table.view)[0][1]
    assert float(sensitivity) == pytest.approx(counted["tp"] / (counted["tp"] + counted["fn"]), abs=6e-4)
    rows = window.workspace.rows
    if rows and rows.isVisible() and not rows.commands.waiting:
        assert rows.model.rowCount() == counted[rows.subject]
    groups = window.workspace.drawer.pages.get("groups")
    if groups and groups.isVisible():
        shown = columns_on_screen(groups.blocks["groups"].view, "tp")
        assert sum(int(tp.replace(",", "")) for (tp,) in shown) == counted["tp"]


def census(window, settle):
    """How many Qt objects and curves are alive on a fixed screen."""
    for _twice in range(2):
        drop(window, WORKED_EXAMPLE)
        settle(window.session)
    for key in DRAWER_TABS:
        window.workspace.drawer.open(key)
    window.workspace.show_rows("fp")
    settle(window.session)
    window.session.close()
    settle(window.session)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return len(window.findChildren(QObject)), sum(type(each) is Curve for each in gc.get_objects())


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_random_walk(window, settle, qtbot, tmp_path, seed):
    files = [CLINIC, WORKED_EXAMPLE, CASES / "backwards.csv", CASES / "empty.csv"]
    user = User(window, [*files, write_synthetic(tmp_path / "synthetic.csv", 6000)], seed)
    objects_before, curves_before = census(window, settle)
    checked = 0
    for _step in range(STEPS):
        if not window.isActiveWindow():
            window.activateWindow()
            qtbot.waitUntil(window.isActiveWindow)
        action = user.random.choices(list(ACTIONS), list(ACTIONS.values()))[0]
        getattr(user, action if window.session.analysis or action in ("undo", "redo") else "open")()
        if user.random.random() < 0.4 or not window.session.analysis:
            settle(window.session)
        if window.session.analysis:
            check_screen(window)
            checked += 1
    objects, curves = census(window, settle)
    assert checked > 0.9 * STEPS
    assert curves == curves_before
    assert objects <= objects_before + 60  # the lists of recent files and of opened drop-downs grow, up to a bound
