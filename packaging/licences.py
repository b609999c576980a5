"""One text file with the product's licence and those of everything that the bundle carries."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from environment import CHECKOUT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from product import NOTICES, PRODUCT, PYPROJECT, TEMPLATES, VERSION

_LICENCE_NAME = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
_QT = ("pyside6-essentials", "shiboken6")  # their wheels have no licence text

Section = tuple[str, list[Path]]


def dependencies() -> dict[str, Distribution]:
    """The installed distributions that the product needs, directly or not."""
    found: dict[str, Distribution] = {}
    waiting = list(PYPROJECT["project"]["dependencies"])
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[name] = distribution(name)
            waiting += found[name].requires or ()
    return dict(sorted(found.items()))


def write(binaries: Iterable[str]) -> Path:
    with NOTICES.open("w", encoding="utf-8") as stream:
        for title, paths in (*sections(), *_system_sections(binaries)):
            if not paths:
                sys.exit(f"No licence text was found for {title}, so it cannot be bundled.")
            texts = dict.fromkeys(path.read_text("utf-8", "replace").strip() for path in paths)
            print("=" * 100, title, "=" * 100, "", "\n\n".join(texts), "", sep="\n", file=stream)
    return NOTICES


def sections() -> Iterator[Section]:
    yield f"{PRODUCT} {VERSION}", [CHECKOUT / "LICENSE"]
    qt_texts = [TEMPLATES / name for name in ("qt-notice.txt", "LGPL-3.0.txt", "GPL-3.0.txt")]
    yield f"Qt and Qt for Python {distribution(_QT[0]).version}", qt_texts
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    yield f"Python {platform.python_version()}", [path for home in homes for path in home.glob("LICENSE*.txt")]
    for name, each in dependencies().items():
        if name not in _QT:
            yield section(each)


def section(each: Distribution) -> Section:
    files = (file for file in each.files or () if file.suffix not in (".py", ".pyc", ".pyi"))
    texts = [Path(file.locate()) for file in files if _LICENCE_NAME.search(file.as_posix())]
    return f"{each.name} {each.version}", texts


def _system_sections(binaries: Iterable[str]) -> Iterator[Section]:
    """PyInstaller's start-up program, and the libraries that were taken from a Debian system."""
    yield section(distribution("pyinstaller"))
    patterns = [f"*/{Path(path).parent.name}/{Path(path).name}" for path in binaries if re.match("(/usr)?/lib", path)]
    if patterns and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
            yield package, list(Path("/usr/share/doc", package).glob("copyright"))
