import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from tests.app.driving import CONTROL, answer_file_dialog, choose, click, drag, matrix_on_screen, press, type_into
from tests.support import CASES, CLINIC, cell_of, read_rows


def list_cell(window, settle, cell):
    click(window.workspace.readout.matrix.matrix.cells[cell])
    settle(window.session)
    window.workspace.rows.table.viewport().repaint()
    settle(window.session)
    return window.workspace.rows


def listed(panel, heading):
    model = panel.model
    column = [model.heading(each) for each in range(model.columnCount())].index(heading)
    return [model.index(row, column).data() for row in range(model.rowCount())]


def lines_where(wanted):
    return [str(line) for line, row in enumerate(read_rows(CLINIC), 2) if wanted(row)]


@pytest.fixture(params=["at once", "in the background"])
def clinic(request, window, load, monkeypatch):
    if request.param != "at once":
        monkeypatch.setattr("app.panels.rows.panel._LIVE_ROWS", 0)
    load(window.session, CLINIC, scores=("risk", "marker"), thresholds={"marker": "4"})
    return window


def test_a_cell_lists_its_rows_and_follows_the_drag(clinic, settle):
    panel = list_cell(clinic, settle, "fp")
    assert (listed(panel, "Line")[0], listed(panel, "risk")[0], panel.count.text()) == ("162", "0.8711", "18 rows")
    for place in ((0.6, 0.1), (0.3, 0.8)):
        drag(clinic.workspace.plots.plot, place)
        rule = ("disease", "1", "risk", clinic.session.analysis.point.threshold)
        wanted = lines_where(lambda row, rule=rule: cell_of(row, *rule) == "fp")
        assert sorted(listed(panel, "Line"), key=int) == wanted


def test_the_list_sorts_by_a_clicked_heading(clinic, settle):
    panel = list_cell(clinic, settle, "fn")
    header = panel.table.horizontalHeader()
    column = panel.model.first_file_column + panel.model.names.index("marker")
    click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 8))
    drag(clinic.workspace.plots.plot, (0.3, 0.8), (0.3, 0.7))
    settle(clinic.session)
    values = list(map(float, listed(panel, "marker")))
    assert values == sorted(values) and len(values) == matrix_on_screen(clinic)["fn"]


def test_rows_on_which_two_scores_differ(clinic, settle):
    panel = list_cell(clinic, settle, "fp")
    choose(panel.choice, "Differing from marker")
    type_into(clinic.workspace.readout.threshold.box, "0.5")
    settle(clinic.session)
    assert listed(panel, "Line") == lines_where(lambda row: (float(row["risk"]) >= 0.5) != (float(row["marker"]) >= 4))
    pairs = set(zip(listed(panel, "By risk"), listed(panel, "By marker"), strict=True))
    assert pairs == {("TP", "FN"), ("FN", "TP"), ("FP", "TN"), ("TN", "FP")}


def test_leaving_a_row_out_is_counted_and_undone(clinic, settle):
    panel = list_cell(clinic, settle, "fp")
    click(panel.table.viewport(), QPoint(10, 8))
    press(clinic, Qt.Key.Key_Delete)
    settle(clinic.session)
    assert "162" not in listed(panel, "Line") and matrix_on_screen(clinic)["fp"] == 17
    assert clinic.status.account.text() == "240 rows read, 1 left out for risk."
    press(clinic, Qt.Key.Key_Z, CONTROL)
    settle(clinic.session)
    assert listed(panel, "Line")[0] == "162"


def test_the_list_copies_and_exports_in_its_order(clinic, settle, tmp_path):
    panel = list_cell(clinic, settle, "fp")
    click(panel.table.viewport(), QPoint(10, 8))
    press(clinic, Qt.Key.Key_C, CONTROL)
    settle(clinic.session)
    header, row = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert (header[:3], row[:3]) == (["line", "cell", "id"], ["162", "FP", "161"])
    click(panel.commands.export)
    answer_file_dialog(clinic, tmp_path / "worst.csv")
    settle(clinic.session)
    assert [row["line"] for row in read_rows(tmp_path / "worst.csv")] == listed(panel, "Line")


def test_rows_of_two_files_name_their_file(window, load, settle):
    from roccore.settings import File

    load(window.session, CASES / "genuine.csv", negatives=File(str(CASES / "impostor.csv")), threshold="0.6")
    assert all(line.startswith("impostor.csv: ") for line in listed(list_cell(window, settle, "fp"), "Line"))


def test_identifiers_are_listed_as_written(window, load, settle, tmp_path):
    path = tmp_path / "ids.csv"
    path.write_text("patient_id,label,score\n007,1,0.9\n12345678901234567891,1,0.8\n003,0,0.1\n")
    load(window.session, path)
    assert listed(list_cell(window, settle, "tp"), "patient_id") == ["007", "12345678901234567891"]


@pytest.mark.parametrize("closed", [False, True])
def test_left_out_rows_are_put_back_when_a_changed_file_is_read_again(window, load, settle, tmp_path, closed):
    def read_again():
        if closed:
            press(window, Qt.Key.Key_W, CONTROL)
        press(window, *((Qt.Key.Key_Z, CONTROL) if closed else (Qt.Key.Key_F5,)))
        settle(window.session)
        return window.session.settings.sources[0].left_out

    path = tmp_path / "live.csv"
    path.write_text("label,score\n0,0.95\n1,0.9\n0,0.1\n")
    load(window.session, path, left_out=(0,))
    press(window, Qt.Key.Key_End)
    assert read_again() == (0,)
    path.write_text("label,score\n1,0.8\n0,0.95\n1,0.9\n0,0.1\n")
    assert read_again() == () and "put back" in window.messages.texts[0]
    while window.session.can_undo:
        press(window, Qt.Key.Key_Z, CONTROL)
        settle(window.session)
        assert sum(matrix_on_screen(window).values()) == 4
