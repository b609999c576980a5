"""The `roccore` command."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from roccore.cli.terminal import print_message, print_output, set_encodings
from roccore.errors import InputError
from roccore.options.flags import as_flags
from roccore.version import PRODUCT, VERSION

# Each subcommand is a module of this package with a function `run(words)`, which may return an exit code.
# Only the one that is asked for is imported.
SUBCOMMANDS = {"analyze": "FILE [options]", "export": "PROJECT [options]", "plan": "AIM --expected X [options]"}

_USAGE = "\n".join(f"usage: roccore {name} {rest}" for name, rest in SUBCOMMANDS.items())
_USAGE += "\n\n`roccore analyze --help` lists the options."


def tune_process() -> None:
    """For a process of our own, before numpy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses its threads, and they spin on start
    if sys.platform == "linux":  # Arrow's own allocator keeps some 40 MB after a Parquet file, and is no faster here
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.disable()
    atexit.register(gc.freeze)  # or the last collection would walk every module


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        tune_process()
        words = sys.argv[1:]
    words = list(words)
    set_encodings()
    try:
        if words[:1] in (["--help"], ["-h"], ["--version"]):
            print_output(f"{PRODUCT} {VERSION}" if words[0] == "--version" else _USAGE)
        elif words and words[0] in SUBCOMMANDS:
            return import_module(f"roccore.cli.{words[0]}").run(words[1:]) or 0
        else:
            for line in _USAGE.splitlines():
                print_message(line)
            return 2
    except InputError as error:
        return refuse("roccore", error)
    except MemoryError:
        return refuse("roccore", InputError("There is not enough memory for this file."))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    return 0


def refuse(command: str, error: InputError) -> int:
    print_message(f"{command}: {error}" + (f" Try: {as_flags(error.ways_out)}" if error.ways_out else ""))
    return 2
