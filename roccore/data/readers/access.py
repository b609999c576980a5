"""Opening a file, with a clear message when that fails."""

import stat
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa

from roccore.data.table import limits
from roccore.data.table.column import ValueLabels
from roccore.data.table.table import display_name
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.labels import as_number
from roccore.settings import File
from roccore.tasks import checkpoint

if TYPE_CHECKING:
    from io import BufferedIOBase
    from zipfile import ZipFile


class EmptyFile(InputError):
    pass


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
    return EmptyFile(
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


def check_archive(file: File, archive: "ZipFile", limit: int) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_size(display_name(file), unpacked, Path(file.path).stat().st_size, limit)


def unpacked_chunks(file: File, stream: "IO[bytes] | BufferedIOBase", limit: int) -> Iterator[bytes]:
    """What `stream` unpacks from the file, refused as soon as it passes a limit."""
    total, packed = 0, Path(file.path).stat().st_size
    while chunk := stream.read(1 << 20):
        checkpoint()
        total += len(chunk)
        limits.check_size(display_name(file), total, packed, limit)
        yield chunk


def value_labels(declared: Mapping[Any, str]) -> ValueLabels:
    """Keyed as the cells are read: a text code such as "1" is a number."""
    labels: dict[float | str, str] = {}
    for code, label in declared.items():
        number = as_number(str(code))
        labels[str(code).strip() if number is None else number] = label
    return labels


def choose_sheet(file: File, sheets: Sequence[str]) -> str:
    """The sheet that `file` names, exactly, in any letter case or by its number; or else the only one."""
    if file.sheet is None:
        if len(sheets) == 1:
            return sheets[0]
        message = _("{name} holds several tables: {sheets}. Choose one.")
    else:
        spellings = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
        spellings |= {sheet.strip().casefold(): sheet for sheet in sheets}
        if found := file.sheet if file.sheet in sheets else spellings.get(file.sheet.strip().casefold()):
            return found
        message = _("{name} has no sheet “{sheet}”. Its sheets are: {sheets}.")
    raise ChoiceNeeded(
        message.format(name=display_name(file), sheet=file.sheet, sheets=", ".join(sheets)),
        field="sheet",
        candidates=sheets,
        ways_out=[WayOut("sheet", sheet) for sheet in sheets[:1]],
    )
