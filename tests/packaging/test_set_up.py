import os
import platform
import re
import subprocess
from pathlib import Path

import environment
import PySide6
import pytest
import system_packages
from system_packages import FONT, LIBRARIES, commands, provide

linux_only = pytest.mark.skipif(platform.system() != "Linux", reason="system packages are a Linux matter")
CURSOR = {name: LIBRARIES[name] for name in ("libxcb-cursor.so.0", "libxcb-shm.so.0", "libxcb-sync.so.1")}


@pytest.mark.parametrize(
    ("manager", "last"),
    [
        ("apt", "apt-get install -y --no-install-recommends fonts-dejavu-core libxcb-cursor0 libxcb-shm0 libxcb-sync1"),
        ("dnf", "dnf install -y dejavu-sans-fonts libxcb xcb-util-cursor"),
        ("pacman", "pacman -S --needed --noconfirm libxcb ttf-dejavu xcb-util-cursor"),
    ],
)
def test_each_system_gets_its_own_names_once(manager, last):
    assert " ".join(commands(manager, [*CURSOR.values(), FONT])[-1]) == last


@linux_only
def test_without_permission_the_line_to_run_is_printed(tmp_path, monkeypatch):
    (tmp_path / "dnf").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match="\n  sudo dnf install -y libxcb xcb-util-cursor\n"):
        provide(CURSOR)


def test_an_unknown_system_is_told_the_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=re.escape(", ".join(CURSOR))):
        provide(CURSOR)


@linux_only
def test_the_list_brings_in_every_library_that_qt_links_to():
    def linked(*paths):
        return set(re.findall(r"(\S+) => (\S+)", subprocess.check_output(["ldd", *paths], text=True)))

    qt = Path(PySide6.__file__).parent / "Qt"
    needed = linked(*qt.glob("plugins/platforms/libq[xw][ca]*.so"), qt / "lib/libQt6Widgets.so.6")
    listed = [path for name, path in needed if name in LIBRARIES]
    brought = {*LIBRARIES, *(name for name, path in linked(*listed))}
    with_the_c_library_or_glib = {"libdl.so.2", "libpthread.so.0", "librt.so.1", "libgthread-2.0.so.0"}
    unlisted = {name for name, path in needed if not path.startswith(str(qt))} - brought
    assert unlisted <= with_the_c_library_or_glib


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """The commands that the set-up would run in an empty checkout."""
    (tmp_path / "pyproject.toml").write_text("first")
    for name, path in {"CHECKOUT": "", "_VENV": "env", "_PROGRAMS": "env", "_RECORD": "env/installed.json"}.items():
        monkeypatch.setattr(environment, name, tmp_path / path)
    (tmp_path / "env").mkdir()
    Path(environment._program("python")).touch(0o755)
    seen = []
    monkeypatch.setattr(environment, "_step", seen.append)
    monkeypatch.setattr(system_packages, "missing", dict)
    return seen


def test_it_installs_again_only_for_a_new_extra_or_a_changed_pyproject(steps, tmp_path):
    for extras in ((), (), ("test",), (), ("bundle",), ("test",)):
        environment.prepare(*extras)
    (tmp_path / "pyproject.toml").write_text("second")
    environment.prepare("test")
    assert [step[-1] for step in steps[1:]] == [".", ".[test]", ".[bundle,test]", ".[test]"]
    assert "--clear" not in steps[0]


def test_an_environment_whose_python_has_gone_is_made_anew(steps):
    environment.prepare()
    Path(environment._program("python")).unlink()
    environment.prepare()
    assert "--clear" in steps[2]
    assert steps[3][-1] == "."
