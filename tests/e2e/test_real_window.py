"""The installed command in a real X window, driven from outside with xdotool."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from roccore.present.palette import LIGHT
from tests.screen import virtual_screen
from tests.support import CLINIC, read_rows, recount

TOOLS = ("Xvfb", "xdotool", "xclip", "openbox")
pytestmark = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}")


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)  # polling another process
    return found


class Desktop:
    def __init__(self, screen):
        self.screen = screen

    def ask(self, *command):
        run = subprocess.run(
            list(map(str, command)), env=self.screen.environment, capture_output=True, text=True, timeout=60
        )
        return run.stdout

    def do(self, *words):
        return self.ask("xdotool", *words)

    def wait_for_title(self, start):
        until(lambda: self.do("getactivewindow", "getwindowname").startswith(start))

    def guide(self):
        """Where the guide below the marker crosses the middle of the plot."""
        return next((x for x in self.screen.columns_with(LIGHT.cells["tp"], 520) if 300 < x < 950), None)

    def export(self, shortcut, path):
        self.do("key", shortcut)
        self.wait_for_title("Export")
        title = self.do("getactivewindow")
        self.do("key", "Return")
        until(lambda: self.do("getactivewindow") not in ("", title))
        self.do("type", path)
        self.do("key", "Return")
        until(path.exists)
        self.wait_for_title("clinic.csv")


@pytest.fixture
def desktop():
    with virtual_screen() as screen, subprocess.Popen(["openbox"], env=screen.environment) as manager:
        yield Desktop(screen)
        manager.terminate()


def test_open_drag_copy_export_and_quit(desktop, tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('a user’s own app.py was imported')", encoding="utf-8")
    command = [shutil.which("roc-explorer", path=Path(sys.executable).parent), CLINIC, "--score", "marker"]
    with subprocess.Popen(command, env=desktop.screen.environment, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        try:
            desktop.wait_for_title("clinic.csv – ROC Explorer")
            before = until(desktop.guide)
            desktop.do(
                "mousemove", 600, 400, "mousedown", 1, "mousemove", 680, 260, "mousemove", 720, 200, "mouseup", 1
            )
            until(lambda: desktop.guide() not in (None, before))
            desktop.do("key", "ctrl+c")
            lines = until(lambda: desktop.ask("xclip", "-o", "-selection", "clipboard")).splitlines()
            copied = dict(zip(*(line.split("\t") for line in lines), strict=True))
            counted = recount(read_rows(CLINIC), "disease", "1", "marker", float(copied["threshold"]))
            assert {cell: int(copied[cell]) for cell in counted} == counted and counted["tp"] > 69

            desktop.export("ctrl+e", tmp_path / "figure.png")
            desktop.export("ctrl+shift+e", tmp_path / "table.csv")
            desktop.do("key", "ctrl+q")
            assert process.wait(60) == 0
            assert b"Traceback" not in process.stderr.read()
        finally:
            process.kill()

    rows = read_rows(CLINIC)
    table = read_rows(tmp_path / "table.csv")
    assert len(table) == 1 + len({row["marker"] for row in rows})
    for line in table:
        assert {cell: int(line[cell]) for cell in counted} == recount(
            rows, "disease", "1", "marker", float(line["threshold"])
        )
    with Image.open(tmp_path / "figure.png") as figure:
        colours = {"#{:02x}{:02x}{:02x}".format(*colour) for _count, colour in figure.convert("RGB").getcolors(1 << 24)}
    assert set(LIGHT.cells.values()) <= colours
