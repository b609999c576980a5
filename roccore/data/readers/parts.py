"""The files of a table that was saved in parts, as Spark, DuckDB and Dask do."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from roccore.data.readers.binary import lakehouse
from roccore.errors import InputError
from roccore.i18n import _
from roccore.tasks import checkpoint

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def find_parts(folder: Path, is_part: Callable[[Path], bool]) -> list[Path]:
    if lake := lakehouse.table_at(folder):  # among plain parts
        raise lakehouse.refusal(lake, folder)
    parts = []
    for entry in sorted(folder.iterdir(), key=_in_counting_order):
        checkpoint()
        if entry.name.startswith((".", "_")) and "=" not in entry.name:
            continue
        if entry.is_dir():
            parts += find_parts(entry, is_part) if "=" in entry.name and not entry.is_symlink() else []
        elif is_part(entry):
            parts.append(entry)
    return parts


def partition(path: Path) -> dict[str, str]:
    """Folders named like site=A stand for a column."""
    pairs = (folder.partition("=") for folder in path.parent.parts)
    return {unquote(key): "" if value == _NULL_PARTITION else unquote(value) for key, _sign, value in pairs}


def other_columns(name: str, part: Path, first: Path) -> InputError:
    message = _("In {name}, {part} has other columns than {first}. Keep only the parts of one table there.")
    return InputError(message.format(name=name, part=part.name, first=first.name))


def _in_counting_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)
