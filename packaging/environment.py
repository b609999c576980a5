"""The checkout's .venv: made on first use, and installed into again only when pyproject.toml has changed."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import system_packages

CHECKOUT = Path(__file__).resolve().parent.parent
_VENV = CHECKOUT / ".venv"
_PROGRAMS = _VENV / ("Scripts" if os.name == "nt" else "bin")
_RECORD = _VENV / "installed.json"


def prepare(*extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  (this runs before pip can refuse)
        sys.exit(f"ROC Explorer needs Python 3.11 or later, and this is Python {platform.python_version()}.")
    if platform.system() == "Linux":
        system_packages.provide(system_packages.missing())
    record = json.loads(_RECORD.read_bytes()) if _RECORD.exists() else {}
    if record.get("checkout") != str(CHECKOUT) or not shutil.which("python", path=str(_PROGRAMS)):
        # A moved environment, or one whose Python has gone, is past mending.
        _step([sys.executable, "-m", "venv", *(["--clear"] if record else []), str(_VENV)])
        record = {}
    digest = hashlib.sha256((CHECKOUT / "pyproject.toml").read_bytes()).hexdigest()
    if record.get("pyproject") == digest and set(extras) <= set(record["extras"]):
        return
    wanted = sorted({*extras, *(record["extras"] if record.get("pyproject") == digest else ())})
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    _step([_program("python"), "-m", "pip", "install", "--quiet", "-e", f".[{','.join(wanted)}]" if wanted else "."])
    _RECORD.write_text(json.dumps({"checkout": str(CHECKOUT), "pyproject": digest, "extras": wanted}))


def enter(extra: str, tool: str) -> None:
    """Go on if this Python has the product and the tool; otherwise run the same script in the environment."""
    if not (find_spec("roccore") and find_spec(tool)):
        if Path(sys.prefix) == _VENV:
            _RECORD.unlink(missing_ok=True)  # it may list what has been uninstalled since
        prepare(extra)
        sys.exit(call("python", *sys.argv, folder=Path.cwd()))


def call(program: str, *words: str, folder: Path = CHECKOUT) -> int:
    """Run one of the environment's programs as if the environment were activated."""
    path = os.pathsep.join([str(_PROGRAMS), os.environ.get("PATH", os.defpath)])
    try:
        return subprocess.call([_program(program), *words], cwd=folder, env={**os.environ, "PATH": path})
    except KeyboardInterrupt:
        return 130


def _program(name: str) -> str:
    return str(_PROGRAMS / (f"{name}.exe" if os.name == "nt" else name))


def _step(command: list[str]) -> None:
    if subprocess.call(command, cwd=CHECKOUT):
        sys.exit("The set-up stopped at the error above. Once that is mended, run the same command again.")
