"""The `roccore` command."""

import contextlib
import io
import os
import sys
from collections.abc import Sequence

from roccore.errors import InputError
from roccore.version import PRODUCT, VERSION

_USAGE = "usage: roccore analyze FILE [options]\n\n`roccore analyze --help` lists the options."


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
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
    print(f"{command}: {error}" + (f" Try: {error.option}" if error.option else ""), file=sys.stderr)
    return 2
