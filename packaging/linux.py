"""The Linux archive and the .deb."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from product import (
    DATA_ENDINGS,
    DIST,
    DRAWING,
    FOLDER,
    ICON,
    NAME,
    NOTICES,
    PRODUCT,
    PROJECT_ENDING,
    RELEASE,
    SUMMARY,
    VERSION,
    WORK,
)
from system_packages import FONT, LIBRARIES

DEB = DIST / f"{RELEASE}.deb"
PROJECT_TYPE = f"application/x-{NAME}-project"
_DATA_TYPE = f"application/x-{NAME}-data"
# The field must hold an address. A domain under .invalid is reserved, so mail to it reaches no stranger.
_MAINTAINER_ADDRESS = os.environ.get("DEBEMAIL", f"noreply@{NAME}.invalid")
_XZ_LEVEL = 2  # the default level takes several times as long
_KNOWN_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".ods": "application/vnd.oasis.opendocument.spreadsheet",
    ".parquet": "application/vnd.apache.parquet",
    ".por": "application/x-spss-por",
    ".sav": "application/x-spss-sav",
    ".tsv": "text/tab-separated-values",
    ".xls": "application/vnd.ms-excel",
    ".xlsb": "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zsav": "application/x-spss-sav",
}


def pack() -> list[Path]:
    archive = DIST / f"{RELEASE}.tar.xz"
    owner = ("--owner=0", "--group=0", "--mode=go=u-w")
    subprocess.run(["tar", *owner, "-I", f"xz -T0 -{_XZ_LEVEL}", "-cf", archive, "-C", DIST, FOLDER.name], check=True)
    if not shutil.which("dpkg-deb"):
        print("No .deb was made, because dpkg-deb is not installed.")
        return [archive]
    options = ("--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}")
    subprocess.run(["dpkg-deb", *options, "--build", _lay_out(WORK / "deb"), DEB], check=True)
    return [archive, DEB]


def desktop_entry() -> str:
    return f"""\
[Desktop Entry]
Type=Application
Name={PRODUCT}
Comment={SUMMARY}
Comment[zh_CN]=打开标签与分数文件，沿 ROC 曲线拖动阈值，导出图表。
Exec={NAME} %F
Icon={NAME}
Terminal=false
Categories=Science;DataVisualization;
Keywords=ROC;AUC;threshold;sensitivity;specificity;
MimeType={";".join(dict.fromkeys([PROJECT_TYPE, _DATA_TYPE, *_KNOWN_TYPES.values()]))};
StartupWMClass={NAME}
"""


def mime_types() -> str:
    # Their low weight lets the system's own type win wherever it has one.
    others = (ending for ending in DATA_ENDINGS if ending not in _KNOWN_TYPES or ending == ".parquet")
    globs = "".join(f'\n    <glob pattern="*{ending}" weight="20"/>' for ending in others)
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{PROJECT_TYPE}">
    <comment>{PRODUCT} project</comment>
    <comment xml:lang="zh_CN">{PRODUCT} 项目</comment>
    <icon name="{NAME}"/>
    <glob pattern="*{PROJECT_ENDING}"/>
  </mime-type>
  <mime-type type="{_DATA_TYPE}">
    <comment>Data file</comment>
    <comment xml:lang="zh_CN">数据文件</comment>{globs}
  </mime-type>
</mime-info>
"""


def control(architecture: str, kibibytes: int) -> str:
    needs = sorted(package.apt for package in (*LIBRARIES.values(), FONT))
    return f"""\
Package: {NAME}
Version: {VERSION}
Architecture: {architecture}
Maintainer: {PRODUCT} project <{_MAINTAINER_ADDRESS}>
Installed-Size: {kibibytes}
Depends: libc6 (>= {platform.libc_ver()[1]}), {", ".join(needs)}
Recommends: fonts-liberation, fonts-noto-cjk | fonts-wqy-microhei, shared-mime-info
Section: science
Priority: optional
Description: explore ROC curves and choose thresholds
 {SUMMARY}
"""


def _lay_out(root: Path) -> Path:
    def place(name: str) -> Path:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        return root / name

    shutil.copytree(FOLDER, root / "opt" / NAME, symlinks=True, copy_function=os.link)
    for command in (NAME, "roccore"):
        place(f"usr/bin/{command}").symlink_to(f"/opt/{NAME}/{command}")
    place(f"usr/share/doc/{NAME}/copyright").symlink_to(f"/opt/{NAME}/{NOTICES.name}")
    shutil.copy(DRAWING, place(f"usr/share/icons/hicolor/scalable/apps/{NAME}.svg"))
    shutil.copy(ICON, place(f"usr/share/icons/hicolor/512x512/apps/{NAME}.png"))
    place(f"usr/share/applications/{NAME}.desktop").write_text(desktop_entry(), "utf-8")
    place(f"usr/share/mime/packages/{NAME}.xml").write_text(mime_types(), "utf-8")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    size = sum(path.lstat().st_size for path in root.rglob("*"))
    place("DEBIAN/control").write_text(control(architecture, size // 1024))
    subprocess.run(["chmod", "-R", "go=u-w", root], check=True)  # whatever the builder's umask
    return root
