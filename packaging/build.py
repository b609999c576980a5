"""Builds the self-contained folder dist/roc-explorer/, and from it this system's installers."""

import argparse
import platform
from importlib import import_module

from environment import enter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="make no archive or installer")
    arguments = parser.parse_args()
    enter("bundle", "PyInstaller")

    from freeze import freeze
    from product import FOLDER

    freeze()
    print(f"{FOLDER}: {sum(path.lstat().st_size for path in FOLDER.rglob('*')) / 1e6:.0f} MB", flush=True)
    if not arguments.folder_only:
        system = {"Linux": "linux", "Windows": "windows", "Darwin": "macos"}[platform.system()]
        for path in import_module(system).pack():
            print(f"{path}: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
