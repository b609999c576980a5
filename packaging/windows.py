"""The Windows installer, compiled by NSIS, and the portable zip."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from environment import CHECKOUT
from PIL import Image
from product import DATA_ENDINGS, DIST, FOLDER, ICON, NAME, PRODUCT, PROJECT_ENDING, TEMPLATES, VERSION

RELEASE = f"{NAME}-{VERSION}-windows-amd64"
INSTALLER = DIST / f"{RELEASE}-setup.exe"
PORTABLE = DIST / f"{RELEASE}.zip"


def pack(checkout: Path = CHECKOUT) -> list[Path]:
    """From the folder that was built in `checkout`. NSIS also runs on Linux."""
    compiler = shutil.which("makensis") or shutil.which(
        "makensis", path=os.path.expandvars(r"%ProgramFiles(x86)%\NSIS")
    )
    if not compiler:
        sys.exit("The installer needs NSIS 3: `winget install NSIS.NSIS` on Windows, `apt install nsis` on Debian.")
    folder, drawing = (checkout / path.relative_to(CHECKOUT) for path in (FOLDER, ICON))
    Image.open(drawing).save(icon := drawing.with_suffix(".ico"))
    DIST.mkdir(exist_ok=True)
    (path := drawing.with_suffix(".nsi")).write_text(script(folder, icon), "utf-8-sig")
    subprocess.run([compiler, "-V2", "-WX", path], check=True)
    shutil.make_archive(str(PORTABLE.with_suffix("")), "zip", folder.parent, folder.name)
    return [INSTALLER, PORTABLE]


class _Script(Template):
    delimiter = "@"  # NSIS has the dollar sign for itself


def script(folder: Path, icon: Path) -> str:
    return _Script((TEMPLATES / "installer.nsi").read_text("utf-8")).substitute(
        name=NAME,
        product=PRODUCT,
        version=VERSION,
        project_ending=PROJECT_ENDING,
        for_each_data_ending="\n".join(f"  !insertmacro ${{action}} {ending}" for ending in DATA_ENDINGS),
        files=folder / "*",
        icon=icon,
        installer=INSTALLER,
    )
