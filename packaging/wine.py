"""Tests and builds the Windows version on Debian, under Wine. Wine is evidence about Windows, not proof.

usage: python3 packaging/wine.py [test [ARG ...] | build | check]

  test    run the tests under Windows' Python; the arguments go to pytest
  build   make the installer and the portable zip in dist/
  check   install, open a table and a project by association, drag, export each format, and uninstall;
          then unpack the portable zip and use that

With no command it builds and checks. It needs root and micromamba, and keeps its files in build/wine/.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import wine_python
from environment import CHECKOUT, enter

_COPY = wine_python.HOME / "checkout"


def _fresh_copy() -> Path:
    """Windows' build has the same file names as the Linux one, so it is made in a copy of the checkout."""
    shutil.rmtree(_COPY, ignore_errors=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (_COPY / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, _COPY / name)
    wine_python.set_up(_COPY)
    return _COPY


def test(*words: str) -> int:
    from screen import virtual_screen

    folder = _fresh_copy()
    with virtual_screen() as screen:  # a few tests open a real window
        return wine_python.python("-m", "pytest", *words, folder=folder, DISPLAY=screen.display)


def build() -> int:
    import windows

    if code := wine_python.python("packaging/build.py", "--folder-only", folder=_fresh_copy()):
        return code
    for path in windows.pack(_COPY):
        print(f"{path}: {path.stat().st_size / 1e6:.0f} MB")
    return 0


def check() -> int:
    from check_installer import check_installer

    return check_installer()


def main(name: str = "", *words: str) -> int:
    steps = {"": (build, check), "build": (build,), "check": (check,)}
    if name != "test" and (words or name not in steps):
        print(__doc__)
        return 2
    enter("wine", "uv")
    return test(*words) if name == "test" else next(filter(None, (step() for step in steps[name])), 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
