"""A minimal Debian system without Python, with the .deb installed by apt for an ordinary user. Needs root."""

import platform
import subprocess
from pathlib import Path

from installation import HOME_NAME, Installation
from linux import PROJECT_TYPE
from product import NAME, PROJECT_ENDING
from screen import CheckFailed

USER = 1000
_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
# What any desktop has already: the two that keep the tables of file types, and a font with Chinese.
_DESKTOP = ("desktop-file-utils", "shared-mime-info", "fonts-wqy-microhei")


def bootstrap(root: Path) -> None:
    """This machine's release of Debian, from the mirror that its apt uses."""
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Release: {release}"]
    mirrors = subprocess.check_output(query, text=True).split()
    if not mirrors:
        raise CheckFailed("apt knows no mirror. Run `apt-get update` first.")
    subprocess.run(
        ["debootstrap", "--variant=minbase", release, root, mirrors[0]], check=True, stdout=subprocess.DEVNULL
    )


def install(root: Path, deb: Path) -> Installation:
    (root / "package.deb").write_bytes(deb.read_bytes())
    apt = "apt-get install -y --no-install-recommends"
    _shell(root, f"useradd --uid {USER} user && apt-get update && {apt} /package.deb")
    if python := _shell(root, "dpkg-query --show --showformat '${Package}\\n' | grep python || true"):
        raise CheckFailed(f"The system is not bare: it has {python}")
    _check_libraries(root)
    _shell(root, f"{apt} {' '.join(_DESKTOP)}")
    _check_desktop(root)
    (home := root / "home" / HOME_NAME).mkdir()
    subprocess.run(["chown", f"{USER}:{USER}", home], check=True)
    entrance = (*_entrance(root), f"--wd=/home/{HOME_NAME}", f"--setuid={USER}", f"--setgid={USER}")
    return Installation(home, {"HOME": f"/home/{HOME_NAME}", "PATH": _PATH}, entrance=entrance)  # and no locale


def uninstall(root: Path) -> None:
    _shell(root, f"apt-get purge -y {NAME}")
    if left := _shell(root, f"find / -xdev | grep -E '^/(opt|usr)/.*({NAME}|roccore)' || true"):
        raise CheckFailed(f"Removing the package left these behind:\n{left}")


def _check_libraries(root: Path) -> None:
    """Also those of the plugins that this check cannot reach, such as Wayland's. GTK's is for desktops with GTK."""
    inner = f"/opt/{NAME}/_internal"
    linked = f"find {inner} -type f -name '*.so*' ! -name libqgtk3.so | LD_LIBRARY_PATH={inner} xargs ldd"
    if absent := _shell(root, f"{linked} | grep 'not found' | sort -u"):
        raise CheckFailed(f"Neither the bundle nor its Depends bring these libraries:\n{absent}")


def _check_desktop(root: Path) -> None:
    _shell(root, f"desktop-file-validate /usr/share/applications/{NAME}.desktop")
    _shell(root, f"grep -F '{PROJECT_TYPE}:*{PROJECT_ENDING}' /usr/share/mime/globs2")
    for kind in (PROJECT_TYPE, "text/csv"):
        _shell(root, f"grep -F '{kind}={NAME}.desktop' /usr/share/applications/mimeinfo.cache")


def _entrance(root: Path) -> tuple[str, ...]:
    """Its /proc is mounted for the one process only, so nothing stays mounted when the folder is deleted."""
    return "unshare", f"--root={root}", "--mount-proc"


def _shell(root: Path, line: str) -> str:
    variables = {"PATH": _PATH, "DEBIAN_FRONTEND": "noninteractive"}
    done = subprocess.run([*_entrance(root), "sh", "-c", line], env=variables, capture_output=True, text=True)
    if done.returncode:
        raise CheckFailed(f"In the bare system, `{line}` failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout.strip()
