"""Pictures, long text and two models in the row list; and the weak spots. All data is synthetic."""

import csv

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from roccore.settings import File, Settings, Source
from tests.app.driving import CONTROL, choose, click, click_row, columns_on_screen, drag, matrix_on_screen, press
from tests.app.panels.test_rows import list_cell, listed


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def test_pictures_are_read_when_they_come_on_screen(window, load, settle, tmp_path):
    Image.new("RGB", (30, 30), "red").save(tmp_path / "0.jpg")
    rows = [(row < 300, 1 - row / 1000, f"{row}.jpg") for row in range(400)]
    load(window.session, write(tmp_path / "a.csv", "label score image", rows), threshold="0.65")
    panel = list_cell(window, settle, "tp")
    panel.table.viewport().repaint()
    settle(window.session)
    column = panel.model.first_file_column + panel.model.names.index("image")
    picture = panel.model.index(0, column).data(Qt.ItemDataRole.DecorationRole).toImage()
    assert picture.pixelColor(20, 20).red() > 250 and not panel.detail.pictures[0].pixmap().isNull()
    click(panel.table.viewport(), QPoint(10, 60))
    assert panel.detail.pictures[0].text() == "The image was not found."
    assert panel.model.thumbnails.found("299.jpg") is None


def test_long_text_is_shown_in_full_and_stays_text(window, load, settle, tmp_path):
    texts = ["<b>short</b>", "<img src='x.png'> " + "word " * 400 + "end", "none"]
    load(
        window.session,
        write(tmp_path / "a.csv", "label score review", zip((1, 1, 0), (0.9, 0.8, 0.1), texts, strict=True)),
    )
    panel = list_cell(window, settle, "tp")
    click(panel.table.viewport(), panel.table.visualRect(panel.model.index(1, 0)).center())
    assert panel.detail.isVisible() and panel.detail.text.toPlainText() == f"review\n{texts[1]}"


@pytest.mark.parametrize("layout", ["columns", "long table", "two files"])
def test_rows_that_one_model_gets_right_and_the_other_wrong(window, settle, tmp_path, layout):
    random = np.random.default_rng(0)
    ids, truth = np.arange(100, 180), random.integers(0, 2, 80)
    a, b = (0.6 * random.random((2, 80)) + 0.4 * truth).round(3)
    first, second = [*zip(ids, truth, a, strict=True)], [*zip(ids, truth, b, strict=True)][::-1]
    if layout == "columns":
        files = [write(tmp_path / "a.csv", "id label a b", zip(ids, truth, a, b, strict=True))]
    elif layout == "long table":
        rows = [(*row, "a") for row in first] + [(*row, "b") for row in second]
        files = [write(tmp_path / "a.csv", "id label score model", rows)]
    else:
        files = [write(tmp_path / name, "id label score", rows) for name, rows in (("a.csv", first), ("b.csv", second))]
    scores = ("a", "b") if layout == "columns" else ()
    window.session.open(Settings(tuple(Source(File(str(path)), scores=scores, threshold="0.5") for path in files)))
    settle(window.session)
    panel = list_cell(window, settle, "fp")
    assert not panel.detail.isVisible()
    a_right, b_right = (a >= 0.5) == truth, (b >= 0.5) == truth
    for option, wanted in ((4, a_right & ~b_right), (5, b_right & ~a_right), (6, a_right != b_right)):
        choose(panel.choice, panel.choice.itemText(option))
        settle(window.session)
        listed(panel, "id")
        settle(window.session)
        assert listed(panel, "id") == [str(one) for one in ids[wanted]] != []
        assert listed(panel, panel.model.names[1]) == [f"{one:g}" for one in b[wanted]]
        assert [cell[0] == "T" for cell in listed(panel, panel.model.heading(2))] == b_right[wanted].tolist()


def test_a_click_on_a_weak_spot_filters_to_it_at_the_same_threshold(window, load, settle, tmp_path):
    random = np.random.default_rng(0)
    truth, site, age = (
        random.integers(0, 2, 2000),
        random.choice(["north", "south"], 2000),
        random.uniform(20, 80, 2000),
    )
    scores = random.normal(2 * truth * ~((site == "south") & (age > 65)))
    load(window.session, write(tmp_path / "a.csv", "label score site age", zip(truth, scores, site, age, strict=True)))
    drawer, menu = window.workspace.drawer, QMenu(window)
    drawer.fill_menu(menu)
    next(action for action in menu.actions() if action.text() == "Weak spots").trigger()
    settle(window.session)
    drag(window.workspace.plots.plot, (0.3, 0.3), (0.2, 0.3))
    settle(window.session)
    view = drawer.pages["slices"].blocks["slices"].view
    name, sensitivity, finding = columns_on_screen(view, "where", "sensitivity", "significant")[0]
    assert name.startswith("site = south; age ≥ 6") and finding == "Significant"
    click_row(view, 0)
    settle(window.session)
    counts = matrix_on_screen(window)
    assert f"{counts['tp'] / (counts['tp'] + counts['fn']):.3f}" == sensitivity
    press(window, Qt.Key.Key_Z, CONTROL)
    settle(window.session)
    assert sum(matrix_on_screen(window).values()) == 2000
