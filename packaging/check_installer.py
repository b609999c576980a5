"""The Windows installer under Wine, used as a new user would: install, open by association, use, uninstall.

The portable zip is then unpacked and used too.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import study
import windows
import wine_python
from check_command import COLUMNS, CSV, check_command, check_export
from check_window import check_window
from installation import HOME_NAME, Installation
from product import NAME, PRODUCT, PROJECT_ENDING
from screen import CheckFailed, Screen, running, until, virtual_screen
from wine_python import PREFIX, WINE, wine

_PROJECT = "全部.rocproj"  # written by `check_command`
_FILE_TYPES = (PROJECT_ENDING, "ROCExplorer.Project", "ROCExplorer.Data")
_PICTURES = wine_python.HOME / "pictures"


class _WineScreen(Screen):
    def wait_for(self, title: str) -> None:
        """After a file dialog, Windows' foreground window is the main one again, but Wine leaves X without any.

        A click on the empty end of the status bar mends that.
        """

        def has_focus() -> bool:
            if focus := self.focus():
                return title in focus
            time.sleep(1)  # there is also no focus for a moment between two windows
            for window in self.do("search", "--onlyvisible", "--name", f"{PRODUCT}$").split():
                if not self.focus():
                    self.point_at(0.95, 0.99, window)
                    self.do("click", 1)
            return False

        until(f"the window “{title}”", has_focus)


def check_installer() -> int:
    if not windows.INSTALLER.exists():
        sys.exit(f"There is no {windows.INSTALLER}. Run packaging/wine.py build first.")
    with virtual_screen() as plain:
        screen = _WineScreen(plain.display)
        try:
            _check_installed(screen)
            print("The installer passed.", flush=True)
            _check_portable(screen)
            print("The portable zip passed.")
        except CheckFailed as failure:
            sys.exit(f"The Windows build failed its check. {failure}")
        finally:
            wine_python.stop_programs()
    return 0


def _check_installed(screen: Screen) -> None:
    installed = _new_user(_install(screen))
    with wine_python.server_kept():
        check_command(installed)
    with _file_types_seen():
        _open(installed, screen, _PROJECT)
        _open(installed, screen, CSV, "/progidopen", "ROCExplorer.Data")
    check_window(_as_from_the_desktop(installed), screen, _PICTURES)
    _uninstall(installed.programs, screen)


def _check_portable(screen: Screen) -> None:
    shutil.rmtree(folder := PREFIX / "drive_c" / "便携 程序 é", ignore_errors=True)
    shutil.unpack_archive(windows.PORTABLE, folder)
    unpacked = _new_user(folder / NAME)
    check_window(_as_from_the_desktop(unpacked), screen, _PICTURES / "portable", briefly=True)
    unpacked.analyze(CSV, *COLUMNS, "--export", "论文.docx")
    check_export(unpacked.home / "论文.docx")
    shutil.rmtree(folder)


def _new_user(programs: Path) -> Installation:
    """With only the study in their folder, and no preferences from an earlier run."""
    home = PREFIX / "drive_c" / HOME_NAME
    for folder in (home, *PREFIX.glob(f"drive_c/users/*/AppData/*/{NAME}")):
        shutil.rmtree(folder, ignore_errors=True)
    home.mkdir()
    study.write(home)
    return Installation(home, wine_python.variables(), programs, (WINE,), ".exe")


def _as_from_the_desktop(installed: Installation) -> Installation:
    """The window then gets no streams."""
    return replace(installed, entrance=(WINE, "start", "/wait", "/d", rf"C:\{HOME_NAME}", "/unix"))


def _install(screen: Screen) -> Path:
    _remove_copied_file_types()  # a check that was interrupted leaves them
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
    for key in _FILE_TYPES:
        wine("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKCR\{key}", "/s", "/f")
    wine_python.wait_for_programs()  # or the desktop would stay without a display
    try:
        yield
    finally:
        _remove_copied_file_types()


def _remove_copied_file_types() -> None:
    for key in _FILE_TYPES:
        wine("reg", "delete", rf"HKCR\{key}", "/f")
    wine_python.stop_programs()


def _open(installed: Installation, screen: Screen, name: str, *how: str) -> None:
    """As a double-click does, or with `how` as "Open with" does."""
    command = [WINE, "start", "/wait", *how, *(() if how else ("/unix",)), str(installed.home / name)]
    variables = installed.variables | {"DISPLAY": screen.display}
    with running(subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE)) as program:

        def has_quit() -> bool:
            """A key that comes the moment the window appears can be lost."""
            if name in screen.focus():
                screen.press("ctrl+q")
            time.sleep(2)
            return program.poll() is not None

        screen.wait_for(name)
        until("the program to end", has_quit)
        wine_python.wait_for_programs()


def _uninstall(programs: Path, screen: Screen) -> None:
    wine(programs / "uninstall.exe", "/S", DISPLAY=screen.display)
    wine_python.wait_for_programs()
    if programs.exists() or _is_registered("user.reg") or any(PREFIX.rglob(f"{PRODUCT}.lnk")):
        raise CheckFailed("Uninstalling left files or file types behind.")


def _is_registered(hive: str) -> bool:
    return "ROCExplorer." in (PREFIX / hive).read_text("utf-8", "replace")
