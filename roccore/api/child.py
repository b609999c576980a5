"""The window as a child process, so that the caller loads no Qt and needs no event loop."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from roccore.i18n import _

# Our two packages are loaded from where they are, since the user's folders may have an `app` of their own.
_START = """
import importlib.util, sys
root, handle, *folders = sys.argv[1:]
sys.path += [folder for folder in folders if folder not in sys.path]
for name in ("roccore", "app"):
    spec = importlib.util.spec_from_file_location(name, f"{root}/{name}/__init__.py")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
from app.launch import explore
explore(int(handle))
"""


def no_window(reason: str) -> RuntimeError:
    message = _("{reason} roccore.analyze(...) takes the same arguments and needs no window.")
    return RuntimeError(message.format(reason=reason))


def _has_display() -> bool:
    if platform := os.environ.get("QT_QPA_PLATFORM"):
        return not platform.startswith(("offscreen", "minimal"))  # nobody could close such a window
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


class Child:
    def __init__(self, process: "subprocess.Popen[bytes]", file: IO[bytes]) -> None:
        self._process = process
        self.file = file

    def ask(self, line: bytes) -> bytes:
        """All that it has written by the time it ends. Its input stays open: when that closes, it quits."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # it has ended, and its output says why
            self._process.stdin.write(line)
            self._process.stdin.flush()
        pool = ThreadPoolExecutor(1)
        output = pool.submit(self._process.stdout.read)
        pool.shutdown(wait=False)
        while not wait([output], 0.2).done:  # on Windows an endless wait cannot be interrupted
            pass
        return output.result()


@contextmanager
def started_window() -> Iterator[Child]:
    """It shows nothing until it is asked, and does not outlive the block.

    The file for the data is the user's alone, and the system removes it when both processes have let go of it.
    """
    if not _has_display():
        raise no_window(_("There is no display to open the window on."))
    with tempfile.TemporaryFile(prefix="roc-explorer-") as file:
        handle, inheriting = _inherited(file.fileno())
        folders = [folder for folder in sys.path if folder and Path(folder) != Path.cwd()]
        command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]), str(handle), *folders]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, **inheriting)
        try:
            yield Child(process, file)
        finally:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass


def _inherited(descriptor: int) -> tuple[int, dict[str, Any]]:
    """The file's number in the child, and the arguments of `Popen` that hand it over."""
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.get_osfhandle(descriptor)
        os.set_handle_inheritable(handle, True)
        startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
        return handle, {"startupinfo": startup, "creationflags": subprocess.CREATE_NO_WINDOW}
    return descriptor, {"pass_fds": [descriptor]}
