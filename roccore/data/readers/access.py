"""Getting at a file, and saying plainly why that failed."""

import stat
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from roccore.data.table import display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File


@contextmanager
def refusing(file: File, *faults: type[BaseException]) -> Iterator[None]:
    """Turn what the system raises, and a library's own `faults`, into one clear message."""
    name = display_name(file)
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError) as error:
        message = _("{path} was not found. It may have been moved, renamed or deleted.")
        raise InputError(message.format(path=file.path)) from error
    except PermissionError as error:
        message = _("{name} is locked, or you may not read it. Close it in other programs, or check its permissions.")
        raise InputError(message.format(name=name)) from error
    except MemoryError as error:
        message = _("There is not enough memory to read {name}. Close other programs, or use fewer rows or columns.")
        raise InputError(message.format(name=name)) from error
    except (OSError, EOFError, UnicodeError, zlib.error, pa.ArrowException, *faults) as error:
        if isinstance(error, OSError) and error.errno and error.strerror:
            message = _("{name} could not be read ({reason}). Check the path and the drive, and open it again.")
            raise InputError(message.format(name=name, reason=error.strerror)) from error
        raise damaged(name, str(error)) from error


def damaged(name: str, reason: str) -> InputError:
    message = _("{name} is damaged, cut short, or not what its ending says ({reason}). Save or copy it again.")
    shown = "".join(letter if letter.isprintable() else " " for letter in reason[:160])
    return InputError(message.format(name=name, reason=shown.strip(" .")))


def empty(name: str) -> InputError:
    return InputError(
        _("{name} is empty: it has no rows of data. Choose a file of labels and scores.").format(name=name)
    )


def changed(name: str) -> InputError:
    return InputError(_("{name} has changed since it was opened. Open it again.").format(name=name))


def first_bytes(file: File) -> bytes:
    path = Path(file.path)
    if not stat.S_ISREG(path.stat().st_mode):
        message = _("{name} is a pipe or a device, which cannot be read twice. Save the data to a file first.")
        raise InputError(message.format(name=display_name(file)))
    with path.open("rb") as stream:
        start = stream.read(16)
    if not start:
        raise empty(display_name(file))
    return start


def fingerprint(paths: Sequence[Path]) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
