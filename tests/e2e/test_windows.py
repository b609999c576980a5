"""What only Windows does: locks on files and on the loader, and the pipes and handle behind `roccore.explore`."""

import ctypes
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import study
from screen import running, until

import roccore
from roccore.errors import InputError
from tests.support import CLINIC, read_rows, recount

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' locks and window messages")

READ_AND_WRITE, SHARE_NOTHING, SHARE_READ, OPEN_EXISTING = 0xC0000000, 0, 1, 3
WM_CLOSE = 0x10
FILE_ENDINGS = [ending for ending in study.WRITERS if ending]
CALLER = """
import json, sys, pandas, roccore
chosen = roccore.explore(pandas.read_csv(sys.argv[1]).rename(columns={"marker": "指标"}), label="disease", score="指标")
print(json.dumps([chosen.threshold, {cell: getattr(chosen.point, cell) for cell in ("tp", "fp", "tn", "fn")}]))
"""
DRAWING_ON_A_THREAD = """
import ctypes, importlib, threading
worker = threading.Thread(target=importlib.import_module, args=["roccore.export.figure.render"])
worker.start()
keeping_the_gil = ctypes.PyDLL("kernel32")
while worker.is_alive():  # as Qt does when it needs a plug-in
    keeping_the_gil.LoadLibraryW("kernel32")
    worker.join(0.001)
"""


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "Zoë 的 研究").mkdir()
    return path


@contextmanager
def held(path, sharing=SHARE_READ):
    """By default as Excel holds a file: it may write, and others may only read."""
    handle = ctypes.windll.kernel32.CreateFileW(str(path), READ_AND_WRITE, sharing, None, OPEN_EXISTING, 0, None)
    assert handle != -1, ctypes.WinError()
    try:
        yield
    finally:
        ctypes.windll.kernel32.CloseHandle(handle)


def analysis_of(path):
    return roccore.analyze(path, label="label", score="marker")


@pytest.mark.parametrize("ending", FILE_ENDINGS)
def test_a_file_that_excel_holds_is_read_and_is_not_held_afterwards(folder, ending):
    study.WRITERS[ending](written := folder.parent / f"study{ending}")
    path = written.rename(folder / f"{study.NAME}{ending}")
    with held(path):
        analysis = analysis_of(path)
        assert analysis.curve.auc == pytest.approx(study.AUC, abs=1e-12)
    with held(path, SHARE_NOTHING):  # as a program must, to save over it
        assert analysis.curve.auc


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".parquet"])
def test_a_file_that_nobody_else_may_read_is_refused_by_name(folder, ending):
    study.WRITERS[ending](path := folder / f"{study.NAME}{ending}")
    with held(path, SHARE_NOTHING), pytest.raises(InputError, match=f"{study.NAME}.* is locked"):
        analysis_of(path)


def test_a_workbook_that_excel_holds_is_not_exported_over(folder):
    analysis = roccore.analyze(CLINIC, label="disease", score="marker")
    analysis.export(path := folder / "结果 1.xlsx")
    before = path.read_bytes()
    with held(path), pytest.raises(InputError, match="open in another program"):
        analysis.export(path)
    assert path.read_bytes() == before and list(folder.iterdir()) == [path]


def test_the_first_figure_does_not_freeze_a_thread_that_loads_a_library():
    done = subprocess.run([sys.executable, "-c", DRAWING_ON_A_THREAD], input=b"", capture_output=True, timeout=300)
    assert done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr


@pytest.fixture
def exploring(folder):
    """A script that waits in `explore`, and its window."""
    own = {"QT_QPA_PLATFORM": "windows", "TMPDIR": str(folder), "PYTHONPATH": str(Path(roccore.__file__).parents[1])}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", CALLER, CLINIC]
    with running(subprocess.Popen(command, cwd=folder, env=os.environ | own, **pipes)) as caller:

        def window():
            assert caller.poll() is None, caller.stderr.read()
            return ctypes.windll.user32.FindWindowW(None, "data – ROC Explorer")

        yield caller, until("the window", window)


def test_explore_gives_back_the_threshold_when_its_window_closes(exploring, folder):
    caller, window = exploring
    ctypes.windll.user32.PostMessageW(window, WM_CLOSE, 0, 0)
    output, complaint = caller.communicate(timeout=120)
    assert caller.returncode == 0, complaint
    threshold, counts = json.loads(output)
    assert counts == recount(read_rows(CLINIC), "disease", "1", "marker", threshold)
    assert list(folder.iterdir()) == []


def test_the_window_and_the_copy_of_the_data_go_with_a_caller_that_crashes(exploring, folder):
    caller, _window = exploring
    children = psutil.Process(caller.pid).children(recursive=True)
    assert children and list(folder.glob("roc-explorer-*"))
    caller.kill()
    assert psutil.wait_procs(children, timeout=60)[1] == []
    until("the copy to go", lambda: not any(folder.iterdir()))
