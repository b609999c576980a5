"""What every bundle says about the product, and where the build keeps things."""

import platform
import tomllib

from environment import CHECKOUT

from roccore.data.readers import FORMATS
from roccore.settings import PROJECT_ENDING
from roccore.version import PRODUCT, VERSION

__all__ = ["PRODUCT", "PROJECT_ENDING", "VERSION"]

PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
NAME: str = PYPROJECT["project"]["name"]
SUMMARY: str = PYPROJECT["project"]["description"]
CODE_PACKAGES = ("app", "roccore")
DATA_PACKAGES: dict[str, str] = PYPROJECT["tool"]["setuptools"]["package-dir"]

# The app reads these too, but most files that have them hold something else.
_VAGUE_ENDINGS = (".dat", ".gz", ".ipc", ".pq", ".tab", ".txt", ".mat", ".zip")
DATA_ENDINGS = [ending.lower() for kind in FORMATS for ending in kind.endings if ending not in _VAGUE_ENDINGS]

TEMPLATES = CHECKOUT / "packaging" / "bundle"
DRAWING = CHECKOUT / "resources" / "icons" / f"{NAME}.svg"
WORK = CHECKOUT / "build" / "bundle"
SOURCE = WORK / "source"
ICON = WORK / f"{NAME}.png"
NOTICES = WORK / "LICENCES.txt"
DIST = CHECKOUT / "dist"
FOLDER = DIST / NAME
RELEASE = f"{NAME}-{VERSION}-{platform.system().lower().replace('darwin', 'macos')}-{platform.machine().lower()}"
