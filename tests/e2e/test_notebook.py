"""`roccore.explore` in a real Jupyter kernel, with a real window that is driven from outside."""

import ast
import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image, ImageColor
from screen import until, virtual_screen

import roccore
from roccore.present.plot.palette import LIGHT
from tests.support import CLINIC, read_rows, recount

TOOLS = ("Xvfb", "xdotool", "xclip", "openbox")
pytestmark = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}")
EXPLORE = "chosen = roccore.explore(frame, label='disease', score='marker')"


class Notebook:
    def __init__(self, screen, folder):
        self.screen, self.folder = screen, folder
        (folder / "temporary").mkdir()
        (folder / "app.py").write_text("raise SystemExit('a user’s own app.py was imported')", encoding="utf-8")
        own = {
            "QT_QPA_PLATFORM": "xcb",
            "LANGUAGE": "en",
            "ROC_EXPLORER_HOME": str(folder / "home"),
            "IPYTHONDIR": str(folder / "ipython"),
            "TMPDIR": str(folder / "temporary"),
            "PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]),
        }
        self.manager, self.client = start_new_kernel(env=screen.variables | own, cwd=str(folder))
        self.kernel = psutil.Process(self.value("__import__('os').getpid()"))
        assert self.run(f"import sys, pandas, roccore; frame = pandas.read_csv({str(CLINIC)!r})")["status"] == "ok"

    def reply(self):
        message = self.client.get_shell_msg(timeout=120)
        return message["content"] if message["msg_type"] == "execute_reply" else self.reply()

    def run(self, code, **given):
        self.client.execute(code, stop_on_error=False, **given)
        return self.reply()

    def value(self, expression):
        found = self.run("", user_expressions={"it": f"repr({expression})"})["user_expressions"]["it"]
        assert found["status"] == "ok", found
        return ast.literal_eval(ast.literal_eval(found["data"]["text/plain"]))

    def explore(self, code=EXPLORE):
        """The window's process, once it has drawn the curve."""
        self.client.execute(code, stop_on_error=False)
        self.screen.wait_for("data – ROC Explorer")
        until("the curve", self.marker)
        (window,) = self.kernel.children()
        return window

    def marker(self):
        pixels = self.screen.photograph(self.folder / "screen.png").convert("RGB")
        return next(
            (x for x in range(300, 950) if pixels.getpixel((x, 520)) == ImageColor.getrgb(LIGHT.cells["tp"])), None
        )

    def save(self, path):
        """In the file dialog that is showing."""
        self.screen.paste(str(path))
        self.screen.press("Return")
        until(path.name, path.exists)
        self.screen.wait_for("– ROC Explorer")

    def left_behind(self):
        return [*(self.folder / "temporary").iterdir(), *self.folder.glob("home/**/*.rocproj")]


@pytest.fixture(scope="module")
def screen():
    with virtual_screen() as screen:
        yield screen


@pytest.fixture
def notebook(screen, tmp_path):
    notebook = Notebook(screen, tmp_path)
    yield notebook
    notebook.client.stop_channels()
    notebook.manager.shutdown_kernel(now=True)
    until("the window to go", lambda: "ROC Explorer" not in screen.focus())


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_the_threshold_that_comes_back_gives_the_counts_that_were_on_screen(notebook, screen):
    notebook.explore()
    before = notebook.marker()
    screen.do("mousemove", 600, 400, "mousedown", 1, "mousemove", 680, 260, "mousemove", 720, 200, "mouseup", 1)
    until("the marker to move", lambda: notebook.marker() not in (None, before))
    screen.press("ctrl+c")
    lines = until("the counts", lambda: "threshold" in (text := screen.clipboard()) and text).splitlines()
    on_screen = dict(zip(*(line.split("\t") for line in lines), strict=True))
    screen.press("ctrl+q")
    assert notebook.reply()["status"] == "ok"

    threshold = notebook.value("chosen.threshold")
    counted = recount(read_rows(CLINIC), "disease", "1", "marker", threshold)
    assert counted == {cell: int(on_screen[cell]) for cell in counted}
    assert counted == notebook.value(f"{{cell: getattr(chosen.point, cell) for cell in {list(counted)}}}")
    assert threshold != roccore.analyze(CLINIC, label="disease", score="marker").threshold
    assert notebook.value("eval(chosen.code, dict(roccore=roccore, data=frame)).to_dict() == chosen.to_dict()")
    assert notebook.value("[name for name in ('PySide6', 'app') if name in sys.modules]") == []
    assert notebook.left_behind() == []


def test_figures_and_a_project_with_its_data_are_exported_from_a_kernel(notebook, screen, tmp_path):
    notebook.explore()
    screen.press("ctrl+e")
    screen.wait_for("Export")
    dialog = screen.do("getactivewindow")
    screen.press("Return")
    until("the save dialog", lambda: screen.do("getactivewindow") not in ("", dialog))
    notebook.save(tmp_path / "window.png")
    screen.press("ctrl+s")
    until("the save dialog", lambda: "Save project" in screen.focus())
    notebook.save(tmp_path / "study.rocproj")
    screen.press("ctrl+q")
    assert notebook.reply()["status"] == "ok"
    assert notebook.run("chosen.export('kernel.png')")["status"] == "ok"

    for name in ("window.png", "kernel.png"):
        with Image.open(tmp_path / name) as figure:
            colours = {colour for _count, colour in figure.convert("RGB").getcolors(1 << 24)}
        assert ImageColor.getrgb(LIGHT.curves[0]) in colours
    assert roccore.analyze(tmp_path / "study.rocproj").to_dict() == notebook.value("chosen.to_dict()")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_interrupt_or_a_crash_of_either_side_leaves_nothing(notebook):
    def copies(process):
        links = Path(f"/proc/{process.pid}/fd").iterdir()
        return [link for link in links if link.exists() and "/temporary/" in str(link.readlink())]

    window = notebook.explore()
    assert {(stat.S_IMODE(link.stat().st_mode), link.stat().st_nlink) for link in copies(window)} == {(0o600, 0)}
    notebook.kernel.send_signal(2)  # to the kernel alone
    assert notebook.reply()["ename"] == "KeyboardInterrupt" and has_ended(window)
    until("the window to go", lambda: "ROC Explorer" not in notebook.screen.focus())

    notebook.explore().kill()
    assert "ended early" in notebook.reply()["evalue"] and copies(notebook.kernel) == []
    until("the window to go", lambda: "ROC Explorer" not in notebook.screen.focus())

    window = notebook.explore()
    notebook.kernel.kill()
    until("the window to end", lambda: has_ended(window))
    assert notebook.left_behind() == []


def test_a_question_that_was_left_open_comes_back_as_an_error(notebook, screen):
    notebook.client.execute("roccore.explore(frame, label='disease', score='marker', where='nowhere>1')")
    screen.wait_for("ROC Explorer")
    screen.press("ctrl+q")
    reply = notebook.reply()
    assert reply["ename"] in ("InputError", "ChoiceNeeded") and "nowhere" in reply["evalue"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("platform", ["", "offscreen", "xcb"])
def test_without_a_display_the_error_says_to_use_analyze(monkeypatch, tmp_path, platform):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match=r"roccore\.analyze"):
        roccore.explore([0, 1], [0.2, 0.7])
