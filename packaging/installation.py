"""A copy of the product to be checked, and the account of the user who runs it."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from screen import CheckFailed

# Outside ASCII, and with a space.
HOME_NAME = "Zoë 的研究"


@dataclass(frozen=True)
class Installation:
    home: Path  # the user's home and working folder, as the check sees it
    variables: dict[str, str]
    programs: Path = Path()  # by default they are found on the PATH
    entrance: tuple[str, ...] = ()  # the command that leads into the user's system
    ending: str = ""  # of a program's name

    def command(self, program: str, *words: str) -> list[str]:
        return [*self.entrance, str(self.programs / f"{program}{self.ending}"), *words]

    def analyze(self, *words: str) -> str:
        command = self.command("roccore", "analyze", *words)
        done = subprocess.run(command, cwd=self.home, env=self.variables, input=b"", capture_output=True, timeout=300)
        complaint = done.stderr.decode(errors="replace")
        if done.returncode or "Traceback" in complaint:
            raise CheckFailed(f"roccore analyze {' '.join(words)} ended with {done.returncode}:\n{complaint}")
        return done.stdout.decode(errors="replace")

    def open_window(self, display: str, *words: str) -> subprocess.Popen[bytes]:
        with self.log.open("wb") as log:
            variables = {**self.variables, "DISPLAY": display}
            return subprocess.Popen(self.command("roc-explorer", *words), cwd=self.home, env=variables, stderr=log)

    @property
    def log(self) -> Path:
        return self.home / "window.log"


def in_folder(programs: Path, scratch: Path) -> Installation:
    (home := scratch / HOME_NAME).mkdir(parents=True)
    kept = {name: value for name, value in os.environ.items() if name.upper() in ("SYSTEMROOT", "WINDIR", "TEMP")}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
    return Installation(home, {**kept, **homes, "PATH": os.defpath, "LANG": "C.UTF-8"}, programs.resolve())
