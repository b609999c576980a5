"""The installed command in a real X window, driven from outside with xdotool."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageColor
from screen import running, until, virtual_screen

from roccore.cli import main
from roccore.present.plot.palette import LIGHT
from tests.support import CLINIC, read_rows, recount

TOOLS = ("Xvfb", "xdotool", "xclip", "openbox")
pytestmark = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}")


def guide(screen, picture):
    """Where the guide below the marker crosses the middle of the plot."""
    pixels, colour = screen.photograph(picture).convert("RGB"), ImageColor.getrgb(LIGHT.cells["tp"])
    return next((x for x in range(300, 950) if pixels.getpixel((x, 520)) == colour), None)


def export(screen, shortcut, path):
    screen.press(shortcut)
    screen.wait_for("Export")
    dialog = screen.do("getactivewindow")
    screen.press("Return")
    until("the save dialog", lambda: screen.do("getactivewindow") not in ("", dialog))
    screen.paste(str(path))
    screen.press("Return")
    until(path.name, path.exists)
    screen.wait_for("clinic.csv")


def test_open_drag_copy_export_and_quit(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('a user’s own app.py was imported')", encoding="utf-8")
    command = [shutil.which("roc-explorer", path=Path(sys.executable).parent), CLINIC, "--score", "marker"]
    own = {"QT_QPA_PLATFORM": "xcb", "ROC_EXPLORER_HOME": str(tmp_path), "LANGUAGE": "en"}
    with (
        virtual_screen() as screen,
        running(subprocess.Popen(command, env=screen.variables | own, cwd=tmp_path, stderr=subprocess.PIPE)) as process,
    ):
        screen.wait_for("clinic.csv – ROC Explorer")
        marker = partial(guide, screen, tmp_path / "screen.png")
        before = until("the curve", marker)
        screen.do("mousemove", 600, 400, "mousedown", 1, "mousemove", 680, 260, "mousemove", 720, 200, "mouseup", 1)
        until("the marker to move", lambda: marker() not in (None, before))
        screen.press("ctrl+c")
        lines = until("the clipboard", screen.clipboard).splitlines()
        copied = dict(zip(*(line.split("\t") for line in lines), strict=True))
        counted = recount(read_rows(CLINIC), "disease", "1", "marker", float(copied["threshold"]))
        assert {cell: int(copied[cell]) for cell in counted} == counted and counted["tp"] > 69

        export(screen, "ctrl+e", tmp_path / "figure.png")
        export(screen, "ctrl+shift+e", tmp_path / "table.csv")
        screen.press("ctrl+q")
        assert process.wait(60) == 0
        assert b"Traceback" not in process.stderr.read()

    rows = read_rows(CLINIC)
    table = read_rows(tmp_path / "table.csv")
    assert len(table) == 1 + len({row["marker"] for row in rows})
    for line in table:
        assert {cell: int(line[cell]) for cell in counted} == recount(
            rows, "disease", "1", "marker", float(line["threshold"])
        )
    same = ["--score", "marker", "--threshold", copied["threshold"], "--export", tmp_path / "expected.png"]
    assert main(["analyze", str(CLINIC), *map(str, same)]) == 0
    with Image.open(tmp_path / "figure.png") as figure, Image.open(tmp_path / "expected.png") as expected:
        assert ImageColor.getrgb(LIGHT.curves[0]) in {colour for _n, colour in figure.convert("RGB").getcolors(1 << 24)}
        assert figure.size == expected.size
        assert ImageChops.difference(figure.convert("RGB"), expected.convert("RGB")).getbbox() is None
