"""Windows' own Python under Wine, on Debian as root. It needs micromamba."""

import os
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from environment import CHECKOUT

HOME = CHECKOUT / "build" / "wine"
PYTHON = HOME / "python"
PREFIX = HOME / "prefix"
WINE = "/usr/lib/wine/wine64"
_SERVER = "/usr/lib/wine/wineserver"
_DEBIAN_PACKAGES = (
    *("wine", "wine64", "gcc-mingw-w64-x86-64-win32", "nsis", "openbox", "xclip", "xdotool", "xvfb"),
    *("fonts-liberation", "fonts-wqy-microhei"),
)
_FONTS = ("liberation/LiberationSans-*.ttf", "wqy/wqy-microhei.ttc")  # for Arial and Microsoft YaHei
_RANDOM_BYTES = """
char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long count) { return SystemFunction036(to, count); }
"""


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


def variables() -> dict[str, str]:
    """What a user's programs see: no Python, and none of the caller's Python settings."""
    return {
        "HOME": str(HOME),
        "LANG": "C.UTF-8",
        "PATH": os.defpath,
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase,mscms=n,b",
        "WINEPREFIX": str(PREFIX),
    }


def wine(*words: str | Path, **more: str) -> subprocess.CompletedProcess[bytes]:
    """Windows' Python cannot start under Wine unless all three streams are pipes."""
    return subprocess.run([WINE, *words], input=b"", capture_output=True, env=variables() | more)


def python(*words: str, folder: Path, **more: str) -> int:
    """Run it in `folder`, and show its output as it comes."""
    search = {"WINEPATH": ";".join(map(windows_path, (PYTHON, PYTHON / "Library" / "bin")))}
    command = [WINE, str(PYTHON / "python.exe"), *words]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, env=variables() | search | more, **streams) as process:  # type: ignore[call-overload]
        process.stdin.close()
        while chunk := process.stdout.read1():
            print(chunk.decode(errors="replace"), end="", flush=True)
    return int(process.returncode)


def wait_for_programs() -> None:
    subprocess.run([_SERVER, "--wait"], env=variables(), check=True, timeout=300)


def stop_programs() -> None:
    subprocess.run([_SERVER, "--kill"], env=variables())


@contextmanager
def server_kept() -> Iterator[None]:
    """Wine's server ends with its last program, and drops one that starts just then."""
    wait_for_programs()
    for command in ([_SERVER, "--persistent"], [WINE, "wineboot"]):  # its services would hold a program's pipes open
        silent = subprocess.DEVNULL
        subprocess.run(command, env=variables(), check=True, stdin=silent, stdout=silent, stderr=silent)
    try:
        yield
    finally:
        stop_programs()
        wait_for_programs()


def set_up(source: Path) -> None:
    """Make what is missing, and install the product from `source` with its test and bundle tools."""
    if not PYTHON.exists():
        subprocess.run(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *_DEBIAN_PACKAGES], check=True)
        create = ["micromamba", "create", "-qy", "-p", str(PYTHON), "-c", "conda-forge", "--platform", "win-64"]
        subprocess.run([*create, "python=3.11", "pip"], env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
    # pip would judge the requirements' markers by this system, and leave out those for Windows.
    install = [sys.executable, "-m", "uv", "pip", "install", "-q", "--target", str(PYTHON / "Lib" / "site-packages")]
    platform = ["--python-version", "3.11", "--python-platform", "x86_64-pc-windows-msvc"]
    subprocess.run([*install, *platform, "--reinstall-package=roc-explorer", ".[test,bundle]"], cwd=source, check=True)
    if not PREFIX.exists():
        wine("winecfg", "-v", "win10")
        wait_for_programs()
        _add_system_libraries()
        _add_fonts()


def _add_fonts() -> None:
    """Wine has none of its own. Its interface gets the size that Windows' has, 12 pixels."""
    listing = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\Fonts"
    for pattern in _FONTS:
        for font in Path("/usr/share/fonts/truetype").glob(pattern):
            shutil.copy(font, PREFIX / "drive_c" / "windows" / "Fonts")
            wine("reg", "add", listing, "/v", f"{font.stem} (TrueType)", "/d", font.name, "/f")
    logfont = struct.pack("<i12xi8x64s", -12, 400, "Liberation Sans".encode("utf-16-le")).hex()
    key = r"HKCU\Control Panel\Desktop\WindowMetrics"
    for use in ("Icon", "Menu", "Message", "Status"):
        wine("reg", "add", key, "/v", f"{use}Font", "/t", "REG_BINARY", "/d", logfont, "/f")
    wait_for_programs()


def _add_system_libraries() -> None:
    """Windows has these. Wine 8 lacks two, its colour management aborts, and NumPy needs more of the C library."""
    system = PREFIX / "drive_c" / "windows" / "system32"
    (system / "ucrtbase.dll").unlink()
    shutil.copy(PYTHON / "ucrtbase.dll", system)
    qt = PYTHON / "Lib" / "site-packages" / "PySide6"
    sources = {
        "bcryptprimitives.dll": _RANDOM_BYTES,
        "icuuc.dll": _empty_functions(qt / "Qt6Core.dll", "icuuc.dll"),
        "mscms.dll": _empty_functions(qt / "plugins" / "platforms" / "qwindows.dll", "mscms.dll"),
    }
    for name, source in sources.items():
        (path := system / name).unlink(missing_ok=True)
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-ladvapi32", "-o", str(path)]
        subprocess.run(compiler, input=source, text=True, check=True)


def _empty_functions(user: Path, library: str) -> str:
    """C source in which each function that `user` imports from `library` returns zero."""
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", user], text=True)
    table = next((part for part in headers.split("\n\n") if f"dll name: {library}" in part.lower()), "")
    names = re.findall(r"^\s*\w+\s+\d+\s+(\w+)$", table, re.MULTILINE)
    return "".join(f"__declspec(dllexport) void *{name}(void) {{ return 0; }}\n" for name in sorted(set(names)))
