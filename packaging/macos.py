"""The macOS app's properties and its disk image."""

import platform
import subprocess
from pathlib import Path

from product import DATA_ENDINGS, DIST, NAME, PRODUCT, PROJECT_ENDING, RELEASE, WORK

APP = DIST / f"{PRODUCT}.app"
IDENTIFIER = f"app.{NAME}"


def properties() -> dict[str, object]:
    project = {"UTTypeIdentifier": f"{IDENTIFIER}.project", "UTTypeDescription": f"{PRODUCT} project"}
    return {
        "CFBundleExecutable": NAME,  # and not `roccore`, which lies beside it
        "CFBundleDevelopmentRegion": "en",
        "CFBundleLocalizations": ["en", "zh-Hans"],  # macOS offers an app only the languages that it names
        "LSBackgroundOnly": False,
        "LSMinimumSystemVersion": platform.mac_ver()[0].split(".")[0] + ".0",  # pip chose the wheels for this one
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


def pack() -> list[Path]:
    volume, image = WORK / "volume", DIST / f"{RELEASE}.dmg"
    subprocess.run(["ditto", APP, volume / APP.name], check=True)  # keeps the links and the signature
    (volume / "Applications").symlink_to("/Applications")
    options = ("-volname", PRODUCT, "-format", "ULMO", "-ov")
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, image], check=True)
    return [image]
