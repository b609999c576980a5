"""A plain file loads no library, statistics or panel that it does not need."""

import os
import subprocess
import sys

import pytest

COMMAND = """
from roccore.cli import main
assert main(["analyze", sys.argv[1]]) == main(["analyze", sys.argv[1], "--json"]) == 0
"""
WINDOW = """
from app.shell.application import Application
from app.shell.window import MainWindow
application, window = Application(), MainWindow()
window.session.opened.connect(lambda *_: application.exit())
window.opener.open_paths([sys.argv[1]])
window.show()
application.exec()
assert window.session.analysis
"""
NEVER = {
    *("pandas", "scipy", "matplotlib", "pyarrow.compute", "msgspec", "chardet", "docx", "xlsxwriter", "difflib"),
    *(f"roccore.stats.models.{name}" for name in ("averages", "combination", "detection", "multiclass", "slices")),
    *(f"roccore.stats.inference.{name}" for name in ("equal_aucs", "equal_errors", "planning", "validation")),
    *("roccore.data.guess.join_keys", "roccore.data.samples.fitted", "roccore.present.gate", "roccore.present.rule"),
}


def loaded(program, folder):
    path = folder / "plain.csv"
    rows = (f"P{row},{['no', 'yes'][row % 2]},{row % 2 / 4 + row / 301:.5f}\n" for row in range(200))
    path.write_text("id,label,score\n" + "".join(rows))
    program = f"import os, sys\n{program}\nprint(*sys.modules, flush=True)\nos._exit(0)"
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "ROC_EXPLORER_HOME": str(folder)}
    done = subprocess.run(
        [sys.executable, "-c", program, path], env=environment, stdout=subprocess.PIPE, check=True, timeout=120
    )
    return set(done.stdout.splitlines()[-1].decode().split())


@pytest.mark.parametrize(
    ("program", "unneeded"),
    [
        (COMMAND, {"app", "roccore.present.views", "subprocess", "tempfile", "zipfile"}),
        (WINDOW, {"app.panels.rows", "app.panels.results.working", "app.panels.threshold.costs"}),
    ],
    ids=["command", "window"],
)
def test_what_a_plain_file_loads(tmp_path, program, unneeded):
    modules = loaded(program, tmp_path)
    assert "roccore.stats.core.curve" in modules
    assert sorted(modules & (NEVER | unneeded)) == []
