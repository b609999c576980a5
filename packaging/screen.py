"""A virtual X screen with a window manager, and a user's hands on it."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, AnyStr, TypeVar

from PIL import Image, ImageGrab

T = TypeVar("T")
_PATIENCE = 300  # seconds; Wine on a busy machine needs minutes
_SILENT: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class CheckFailed(Exception):
    pass


def until(what: str, ready: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + _PATIENCE
    while not (answer := ready()):
        if time.monotonic() > deadline:
            raise CheckFailed(f"Waited in vain for {what}.")
        time.sleep(0.01)
    return answer


@contextmanager
def running(process: subprocess.Popen[AnyStr]) -> Iterator[subprocess.Popen[AnyStr]]:
    with process:
        try:
            yield process
        finally:
            process.terminate()


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display
        self.variables = {**os.environ, "DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def do(self, *words: object) -> str:
        return self._output("xdotool", *map(str, words))

    def press(self, *keys: str) -> None:
        self.do("key", "--delay", 80, *keys)

    def focus(self) -> str:
        """The title of the window that has the keyboard."""
        return self.do("getactivewindow", "getwindowname")

    def wait_for(self, title: str) -> None:
        until(f"the window “{title}”", lambda: title in self.focus())

    def point_at(self, x: float, y: float, window: str = "") -> None:
        """Move the pointer to these fractions of a window's width and height. By default it is the active one."""
        window = window or self.do("getactivewindow")
        size = dict(line.split("=") for line in self.do("getwindowgeometry", "--shell", window).split())
        self.do("mousemove", "--window", window, int(x * int(size["WIDTH"])), int(y * int(size["HEIGHT"])))

    def paste(self, text: str) -> None:
        """Pasted, because xdotool's typing of characters outside the keyboard's layout is unreliable."""
        owner = ["xclip", "-selection", "clipboard"]
        subprocess.run(owner, input=text.encode(), env=self.variables, **_SILENT)
        until("the clipboard", lambda: self.clipboard() == text)
        self.press("ctrl+a", "ctrl+v")

    def clipboard(self, target: str = "UTF8_STRING") -> str:
        return self._output("xclip", "-selection", "clipboard", "-out", "-target", target)

    def photograph(self, path: Path) -> Image.Image:
        picture = ImageGrab.grab(xdisplay=self.display)
        picture.save(path)
        return picture

    def _output(self, *command: str) -> str:
        done = subprocess.run(command, env=self.variables, capture_output=True, timeout=_PATIENCE)
        return done.stdout.decode(errors="replace").removesuffix("\n")


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x960x24", "-nolisten", "tcp", "-noreset"]
    with running(subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)) as xvfb:
        assert xvfb.stdout
        screen = Screen(f":{xvfb.stdout.readline().strip()}")
        with running(subprocess.Popen("openbox", env=screen.variables, **_SILENT)):
            until("the window manager", lambda: screen.do("get_num_desktops"))
            yield screen
