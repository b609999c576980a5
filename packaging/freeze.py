"""From the checkout to dist/roc-explorer/: both programs and the runtime that they share."""

import shutil
import subprocess
import sys

from environment import CHECKOUT
from product import CODE_PACKAGES, DATA_PACKAGES, DIST, DRAWING, FOLDER, ICON, NAME, NOTICES, SOURCE, TEMPLATES, WORK
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader


def freeze() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    # A copy under the installed names, away from this folder, which has the name of a library.
    for package in (*CODE_PACKAGES, *DATA_PACKAGES):
        folder = CHECKOUT / DATA_PACKAGES.get(package, package)
        shutil.copytree(folder, SOURCE / package, ignore=shutil.ignore_patterns("__pycache__"))
    drawing = QImageReader(str(DRAWING))
    drawing.setScaledSize(QSize(512, 512))
    if not drawing.read().save(str(ICON)):
        sys.exit(f"The icon could not be drawn: {drawing.errorString()}")
    options = ("--noconfirm", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}")
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, TEMPLATES / f"{NAME}.spec"], cwd=WORK, check=True)
    (FOLDER / "_internal" / NOTICES.name).rename(FOLDER / NOTICES.name)
