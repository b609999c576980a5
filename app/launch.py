"""Starting the window: for the `roc-explorer` command, and for `roccore.explore`."""

import gc
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from roccore.cli import refuse, tune_process
from roccore.errors import InputError

if TYPE_CHECKING:
    from app.shell.application import Application
    from app.shell.window import MainWindow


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

    application, window = _started()
    if arguments.project:
        window.opener.open_paths([arguments.project])
    elif settings.sources:
        window.opener.open(settings)
    window.show()
    gc.freeze()
    return application.exec()


def explore(handle: int) -> None:
    """The child process of `roccore.explore`."""
    tune_process()
    application, window = _started()
    from app.state.caller import Caller

    caller = Caller(window.session, handle)
    window.opener.open(caller.asked)
    window.show()
    gc.freeze()
    application.exec()
    caller.answer()


def _started() -> tuple["Application", "MainWindow"]:
    from app.shell.application import Application
    from app.shell.window import MainWindow

    application = Application()
    window = MainWindow()

    sys.excepthook = lambda _kind, error, _trace: window.show_crash(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application.file_opened.connect(window.opener.open_paths)
    return application, window
