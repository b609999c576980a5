"""The Windows installer under Wine, used as a new user would: install, open by association, use, uninstall."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import study
import windows
import wine_python
from check_command import CSV, check_command
from check_window import check_window
from installation import HOME_NAME, Installation
from product import NAME, PRODUCT, PROJECT_ENDING
from screen import CheckFailed, Screen, running, virtual_screen
from wine_python import PREFIX, WINE, wine

_PROJECT = "全部.rocproj"  # written by `check_command`


def check_installer() -> int:
    if not windows.INSTALLER.exists():
        sys.exit(f"There is no {windows.INSTALLER}. Run packaging/wine.py build first.")
    shutil.rmtree(home := PREFIX / "drive_c" / HOME_NAME, ignore_errors=True)
    home.mkdir()
    study.write(home)
    with virtual_screen() as screen:
        try:
            programs = _install(screen)
            installed = Installation(home, wine_python.variables(), programs, (WINE,), ".exe")
            check_command(installed)
            with _file_types_seen():
                _open(installed, screen, _PROJECT)
                _open(installed, screen, CSV, "/progidopen", "ROCExplorer.Data")
            # As from the Start menu: the window gets no streams.
            check_window(
                replace(installed, entrance=(WINE, "start", "/wait", "/d", rf"C:\{HOME_NAME}", "/unix")),
                screen,
                wine_python.HOME / "pictures",
            )
            _uninstall(programs, screen)
        except CheckFailed as failure:
            sys.exit(f"The installer failed its check. {failure}")
        finally:
            wine_python.stop_programs()
    print("The installer passed.")
    return 0


def _install(screen: Screen) -> Path:
    wine(windows.INSTALLER, "/S", DISPLAY=screen.display)
    wine_python.wait_for_programs()
    program = next(PREFIX.glob(f"drive_c/users/*/**/Programs/{PRODUCT}/{NAME}.exe"), None)
    if program is None:
        raise CheckFailed("The program is not in the user's own folder.")
    if _is_registered("system.reg"):
        raise CheckFailed("It wrote to the machine's registry, which needs an administrator.")
    return program.parent


@contextmanager
def _file_types_seen() -> Iterator[None]:
    """Windows looks for file types among the user's too. Wine looks only among the machine's, so they are copied."""
    keys = (PROJECT_ENDING, "ROCExplorer.Project", "ROCExplorer.Data")
    for key in keys:
        wine("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKCR\{key}", "/s", "/f")
    wine_python.wait_for_programs()  # or the desktop would stay without a display
    try:
        yield
    finally:
        for key in keys:
            wine("reg", "delete", rf"HKCR\{key}", "/f")
        wine_python.stop_programs()


def _open(installed: Installation, screen: Screen, name: str, *how: str) -> None:
    """As a double-click does, or with `how` as "Open with" does."""
    command = [WINE, "start", "/wait", *how, *(() if how else ("/unix",)), str(installed.home / name)]
    variables = installed.variables | {"DISPLAY": screen.display}
    with running(subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE)):
        screen.wait_for(name)
        screen.press("ctrl+q")
        wine_python.wait_for_programs()


def _uninstall(programs: Path, screen: Screen) -> None:
    wine(programs / "uninstall.exe", "/S", DISPLAY=screen.display)
    wine_python.wait_for_programs()
    if programs.exists() or _is_registered("user.reg") or any(PREFIX.rglob(f"{PRODUCT}.lnk")):
        raise CheckFailed("Uninstalling left files or file types behind.")


def _is_registered(hive: str) -> bool:
    return "ROCExplorer." in (PREFIX / hive).read_text("utf-8", "replace")
