"""The bundled window, used with mouse and keys: every view, tab, dialog and export, in both languages."""

import sys
import time
from pathlib import Path

import numpy as np
import study
from check_command import COLUMNS, CSV, check_export
from installation import Installation
from PIL import ImageColor
from screen import CheckFailed, Screen, running, until

from app.panels.drawer.tabs import DRAWER_TABS
from app.shell.actions import MENUS, NUMBERED_VIEWS
from roccore.i18n import _, set_language
from roccore.present.plot.palette import LIGHT
from roccore.version import PRODUCT

_WORKBOOK = f"{study.NAME}.xlsx"
_MAIN = f"– {PRODUCT}"
_TO_TABLE_FORMAT = "ctrl+shift+e" + " shift+Tab" * 5  # backwards, since the preview is a stop only once it is ready
# The shortcut that opens the export dialog, and the keys that choose the format in it.
_CHOOSING = {
    ".png": "ctrl+e Tab Tab Tab Tab Home",
    ".svg": "ctrl+e Tab Tab Tab Tab Home Down",
    ".pdf": "ctrl+e Tab Tab Tab Tab Home Down Down",
    ".tiff": "ctrl+e Tab Tab Tab Tab End",
    ".csv": f"{_TO_TABLE_FORMAT} Home",
    ".tsv": f"{_TO_TABLE_FORMAT} Home Down",
    ".parquet": f"{_TO_TABLE_FORMAT} End",
    ".xlsx": f"{_TO_TABLE_FORMAT} shift+Tab Home Down",
    ".html": "ctrl+shift+r Tab",
    ".docx": "ctrl+shift+r Tab Right",
    ".md": "ctrl+shift+r Tab Right Right",
}


def check_window(installed: Installation, screen: Screen, pictures: Path, *, briefly: bool = False) -> None:
    pictures.mkdir(parents=True, exist_ok=True)
    set_language("en")  # an earlier check ends in Chinese
    with running(installed.open_window(screen.display, CSV, *COLUMNS, "--score", "second")) as process:
        try:
            screen.wait_for(CSV)
            _drag(screen)
            _export(installed, screen, "图.png", pictures)
            if not briefly:
                _use(installed, screen, pictures)
            screen.press("ctrl+q")
            until("the program to end", lambda: process.poll() is not None)
        except CheckFailed:
            screen.photograph(pictures / "failure.png")
            raise
        finally:
            print(log := installed.log.read_text("utf-8", "replace"), end="", file=sys.stderr)
    if process.returncode or "Traceback" in log:
        raise CheckFailed(f"The window ended with {process.returncode}, after the messages above.")
    print(f"The window passed. Its pictures are in {pictures}.")


def _use(installed: Installation, screen: Screen, pictures: Path) -> None:
    for number in (*range(2, len(NUMBERED_VIEWS) + 1), 1):
        screen.press(f"ctrl+{number}")
        _photograph(screen, pictures / f"{NUMBERED_VIEWS[number - 1]}.png")
    screen.press("ctrl+shift+c")
    until("the copied figure", lambda: "image/png" in screen.clipboard("TARGETS"))
    for ending in _CHOOSING:
        _export(installed, screen, f"导出 é{ending}", pictures)
    dialogs = {
        "Columns and layout": ["ctrl+i"],
        "Manual": ["F1"],
        "About ROC Explorer": _menu_keys("about"),
        "Rows used and left out": _menu_keys("account"),
    }
    for title, presses in dialogs.items():
        screen.press(*presses)
        screen.wait_for(title)
        _photograph(screen, pictures / f"{title.split()[0].lower()}.png")
        screen.press("Escape")
        screen.wait_for(_MAIN)
    screen.press("ctrl+l", "ctrl+d")
    for number in range(len(DRAWER_TABS)):
        screen.press("ctrl+Next")
        _photograph(screen, pictures / f"tab-{number}.png")

    screen.press(*_menu_keys("language"), "Down", "Return")
    set_language("zh_CN")
    _photograph(screen, pictures / "chinese.png")
    _export(installed, screen, "中文图.pdf", pictures)
    _choose_file(screen, "ctrl+o", _WORKBOOK)
    screen.wait_for(_WORKBOOK)
    _choose_file(screen, "ctrl+s", "项目.rocproj")
    screen.wait_for(f"项目.rocproj {_MAIN}")
    check_export(installed.home / "项目.rocproj")


def _drag(screen: Screen) -> None:
    def copied() -> dict[str, str]:
        screen.press("ctrl+c")
        header, _break, values = screen.clipboard().partition("\n")
        return dict(zip(header.split("\t"), values.strip().split("\t"), strict=True)) if values else {}

    before = until("the copied operating point", copied)
    screen.point_at(0.4, 0.4)
    screen.do("mousedown", 1)
    for x, y in ((0.43, 0.3), (0.47, 0.2), (0.52, 0.16)):
        screen.point_at(x, y)
    screen.do("mouseup", 1)
    after = until("the marker to move", lambda: point if (point := copied()) != before else None)
    recount = study.counts(float(after["threshold"]))
    if {cell: int(after[cell]) for cell in recount} != recount:
        raise CheckFailed(f"The window copied {after}, but a recount gives {recount}.")


def _export(installed: Installation, screen: Screen, name: str, pictures: Path) -> None:
    shortcut, *choosing = _CHOOSING[Path(name).suffix].split()
    screen.press(shortcut)
    screen.wait_for(_("Export"))
    screen.press(*choosing)
    _photograph(screen, pictures / f"export-{Path(name).suffix[1:]}.png")
    _choose_file(screen, "Return", name)
    until(name, (installed.home / name).exists)
    screen.wait_for(_MAIN)
    check_export(installed.home / name)


def _choose_file(screen: Screen, keys: str, name: str) -> None:
    asker = screen.do("getactivewindow")
    screen.press(keys)
    until("the file dialog", lambda: screen.do("getactivewindow") not in ("", asker))
    screen.paste(name)
    screen.press("Return")


def _menu_keys(command: str) -> list[str]:
    """Up from the end of its menu, because disabled entries are skipped and they stand nearer the start."""
    title, entries = next((title, keys) for title, keys in MENUS.items() if command in keys.split())
    steps = [entry for entry in reversed(entries.split()) if entry != "|"].index(command) + 1
    return [f"alt+{title[title.index('&') + 1].lower()}", *["Up"] * steps, "Return"]


def _photograph(screen: Screen, path: Path) -> None:
    time.sleep(1)  # for the work in the background, whose faults would go unseen if it were cancelled
    # Such a fault is only shown in the window, on a ground of this colour.
    ground = np.all(np.asarray(screen.photograph(path)) == ImageColor.getrgb(LIGHT.problem), axis=-1)
    if ground.mean() > 0.005:
        raise CheckFailed(f"The window shows a problem: see {path}.")
