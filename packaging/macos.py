"""The macOS app's properties and its disk image."""

import re
import subprocess
import sys
from pathlib import Path

from licences import dependencies
from product import DATA_ENDINGS, DIST, NAME, PRODUCT, PROJECT_ENDING, RELEASE, WORK

APP = DIST / f"{PRODUCT}.app"
IDENTIFIER = f"app.{NAME}"
MINIMUM_SYSTEM = "14.0"  # the newest that any library's wheel asks for; `pack` checks that


def properties() -> dict[str, object]:
    project = {"UTTypeIdentifier": f"{IDENTIFIER}.project", "UTTypeDescription": f"{PRODUCT} project"}
    return {
        "CFBundleExecutable": NAME,  # and not `roccore`, which lies beside it
        "CFBundleDevelopmentRegion": "en",
        "CFBundleLocalizations": ["en", "zh-Hans"],  # macOS offers an app only the languages that it names
        "LSBackgroundOnly": False,
        "LSMinimumSystemVersion": MINIMUM_SYSTEM,
        "NSHighResolutionCapable": True,
        "UTExportedTypeDeclarations": [
            {
                **project,
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": [PROJECT_ENDING[1:]]},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": project["UTTypeDescription"],
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [project["UTTypeIdentifier"]],
            },
            {
                "CFBundleTypeName": "Data file",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "CFBundleTypeExtensions": [ending[1:] for ending in DATA_ENDINGS],
            },
        ],
    }


def needs_newer_system(wheel_metadata: str) -> bool:
    """Whether every platform tag of a wheel asks for a later macOS than the app promises to run on."""
    versions = [int(major) for major in re.findall(r"macosx_(\d+)_", wheel_metadata)]
    return min(versions, default=0) > float(MINIMUM_SYSTEM)


def pack() -> list[Path]:
    if newer := [name for name, each in dependencies().items() if needs_newer_system(each.read_text("WHEEL") or "")]:
        sys.exit(f"These need a later macOS than {MINIMUM_SYSTEM}: {', '.join(newer)}. Raise MINIMUM_SYSTEM.")
    volume, image = WORK / "volume", DIST / f"{RELEASE}.dmg"
    subprocess.run(["ditto", APP, volume / APP.name], check=True)  # keeps the links and the signature
    (volume / "Applications").symlink_to("/Applications")
    options = ("-volname", PRODUCT, "-format", "ULMO", "-ov")
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, image], check=True)
    return [image]
