"""The `roccore` command."""

import atexit
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence

from roccore.cli.terminal import printable
from roccore.errors import InputError
from roccore.version import PRODUCT, VERSION

_USAGE = "usage: roccore analyze FILE [options]\n\n`roccore analyze --help` lists the options."


def tune_process() -> None:
    """For a process of our own, before numpy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses its threads, and they spin on start
    gc.disable()
    atexit.register(gc.freeze)  # or the last collection would walk every module


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        tune_process()
        words = sys.argv[1:]
    words = list(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that lacks a character still gets the rest
    if words[:1] in (["--help"], ["-h"], ["--version"]):
        print(f"{PRODUCT} {VERSION}" if words[0] == "--version" else _USAGE)
        return 0
    if words[:1] != ["analyze"]:
        print(_USAGE, file=sys.stderr)
        return 2
    try:
        from roccore.cli.analyze import analyze

        analyze(words[1:])
        sys.stdout.flush()
    except InputError as error:
        return refuse("roccore", error)
    except MemoryError:
        return refuse("roccore", InputError("There is not enough memory for this file."))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        with contextlib.suppress(OSError):  # or Python would complain again when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def refuse(command: str, error: InputError) -> int:
    print(printable(f"{command}: {error}" + (f" Try: {error.option}" if error.option else "")), file=sys.stderr)
    return 2
