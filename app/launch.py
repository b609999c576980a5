"""Starting the window: for the `roc-explorer` command, and for `roccore.explore`."""

import gc
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from roccore.cli import refuse, tune_process
from roccore.errors import InputError

if TYPE_CHECKING:
    from app.shell.application import Application
    from app.shell.window import MainWindow
    from app.state.session import Session
    from roccore.settings import Settings


def main(words: Sequence[str] | None = None) -> int:
    tune_process()  # the collector stays off: `Application` runs it, so that Qt objects die on the GUI thread
    from roccore.cli.arguments import Parser
    from roccore.options.table import check_needs

    try:
        arguments = Parser("roc-explorer", "Opens the window.").read(sys.argv[1:] if words is None else words)
        settings = arguments.settings()
        check_needs(arguments.options, settings, arguments.output())
        if arguments.project and arguments.options:
            raise InputError("A project opens with its own settings, so give it without options.")
    except InputError as error:
        return refuse("roc-explorer", error)

    application, session = _started()
    window = _shown(application, session, None if arguments.project or not settings.sources else settings)
    if arguments.project:
        window.opener.open_paths([arguments.project])
    return application.exec()


def explore(handle: int) -> None:
    """The child process of `roccore.explore`."""
    tune_process()
    # While the caller copies its data. Ours come before Qt, as PySide reads the source of every module after it.
    for name in ("roccore.export.project.handover", "roccore.present.sections", "roccore.present.views"):
        import_module(name)
    application, session = _started()
    from app.state.caller import Caller

    caller = Caller(session, handle)
    _window = _shown(application, session, caller.asked)
    application.exec()
    caller.answer()


def _started() -> tuple["Application", "Session"]:
    from app.shell.application import Application
    from app.state.session import Session

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return Application(), Session()


def _shown(application: "Application", session: "Session", settings: "Settings | None") -> "MainWindow":
    """The data is read on other cores while the window is imported and built."""
    from app.shell.opener import open_and_remember

    if settings:
        open_and_remember(session, settings)
    from app.shell.window import MainWindow

    window = MainWindow(session)
    sys.excepthook = lambda _kind, error, _trace: window.show_crash(error)
    application.file_opened.connect(window.opener.open_paths)
    window.show()
    gc.freeze()
    return window
