import threading

from app.panels.rows import panel
from roccore.settings import File, Settings, Source
from tests.support import CLINIC


def test_columns_read_for_one_file_are_not_listed_under_the_next(window, load, settle, qtbot, monkeypatch, tmp_path):
    read, opened = threading.Event(), threading.Event()
    columns_as_written = panel.columns_as_written

    def read_slowly(dataset, names):
        columns = columns_as_written(dataset, names)
        read.set()
        opened.wait(30)
        return columns

    monkeypatch.setattr(panel, "columns_as_written", read_slowly)
    load(window.session, CLINIC, scores=("marker",))
    window.workspace.show_rows("fp")
    qtbot.waitUntil(read.is_set)
    model = window.workspace.rows.model
    model.column_wanted.disconnect()  # so that no newer request takes the place of the one under way
    path = tmp_path / "next.csv"
    path.write_text("disease,marker\n0,1\n1,2\n0,3\n1,4\n")
    window.session.open(Settings((Source(File(str(path))),)))
    qtbot.waitUntil(lambda: model.dataset is not None and model.dataset.table.rows == 4)
    opened.set()
    settle(window.session)
    assert model.columns == {}
