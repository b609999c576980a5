"""Uses the built bundle as a user would, because lazy imports are what bundles lose."""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import enter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bare", action="store_true", help="install the .deb in a minimal Debian system; needs root")
    arguments = parser.parse_args()
    enter("bundle", "PyInstaller")

    import bare_root
    import study
    from check_command import check_command
    from check_window import check_window
    from installation import in_folder
    from linux import DEB
    from product import FOLDER, WORK
    from screen import CheckFailed, virtual_screen

    if not (built := DEB if arguments.bare else FOLDER).exists():
        sys.exit(f"There is no {built}. Run packaging/build.py first.")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        try:
            if arguments.bare:
                bare_root.bootstrap(scratch / "root")
                installed = bare_root.install(scratch / "root", DEB)
            else:
                installed = in_folder(_programs(FOLDER, scratch), scratch)
            study.write(installed.home)
            if arguments.bare:
                subprocess.run(["chown", "-R", "--reference", installed.home, installed.home], check=True)
            check_command(installed)
            if platform.system() == "Linux":
                with virtual_screen() as screen:
                    check_window(installed, screen, WORK / "pictures")
            if arguments.bare:
                bare_root.uninstall(scratch / "root")
        except CheckFailed as failure:
            sys.exit(f"The bundle failed its check. {failure}")


def _programs(folder: Path, scratch: Path) -> Path:
    """A copy of what users get, itself at a path outside ASCII."""
    from macos import APP

    if platform.system() == "Darwin":
        return shutil.copytree(APP, scratch / "程序 é.app", symlinks=True) / "Contents" / "MacOS"
    return shutil.copytree(folder, scratch / "程序 é", symlinks=True)


if __name__ == "__main__":
    main()
