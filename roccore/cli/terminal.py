"""Text on its way to a terminal, a pipe or a file."""

import contextlib
import io
import os
import sys
import unicodedata
from typing import TextIO

from roccore.errors import InputError
from roccore.i18n import _


def set_encodings() -> None:
    """Pipes and files get UTF-8: in a legacy code page, a rule would name a column that does not exist."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def print_output(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        _discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(_("The output could not be written: {reason}.").format(reason=error.strerror)) from error


def print_message(text: str) -> None:
    """To standard error. If that fails too, the exit code is all there is."""
    try:
        print(printable(text), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Or Python would complain again when it flushes at exit."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def printable(text: str) -> str:
    """A name in a file must not send control codes."""
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
