"""Files that change while they are open. Rows are left out by number, so a change puts them back."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from roccore.analysis.results import Analysis
from roccore.data.question.layouts import files_of
from roccore.data.readers import access
from roccore.data.table.column_names import listed
from roccore.data.table.table import Table
from roccore.i18n import ngettext
from roccore.settings import Settings

_first_listings: WeakKeyDictionary[Table, list[Path]] = WeakKeyDictionary()


def tables_read(analysis: Analysis) -> list[Table]:
    """Each file's own table, without pasted cells and data frames."""
    datasets = analysis.datasets + ((analysis.new_data.dataset,) if analysis.new_data else ())
    return [table for dataset in datasets for table in dataset.files if table.file.is_on_disk]


def stamps(analysis: Analysis) -> dict[str, object]:
    """By path, the size and date that each file had when it was read."""
    return {table.file.path: table.stamp for table in tables_read(analysis)}


def mixes_versions(*analyses: Analysis) -> bool:
    """Whether any file was read both before and after a change to it."""
    seen: dict[str, object] = {}
    tables = (table for analysis in analyses for table in tables_read(analysis))
    return any(seen.setdefault(table.file.path, table.stamp) != table.stamp for table in tables)


def is_outdated(table: Table) -> bool:
    """Whether the file has changed since it was read. One that was deleted or moved does not count."""
    path = Path(table.file.path)
    with suppress(OSError):
        if not path.is_dir():
            return access.fingerprint(table.paths) != table.stamp
        endings = {part.suffix for part in table.paths}
        listing = [part for part in data_files(path) if part.suffix in endings]
        return (
            _first_listings.setdefault(table, listing) != listing
            or not all(part.exists() for part in table.paths)
            or access.fingerprint(table.paths) != table.stamp
        )
    return False


def outdated_names(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys(table.name for table in tables_read(analysis) if is_outdated(table)))


def outdated_notice(names: list[str]) -> str:
    message = ngettext(
        "These results are old: {names} has changed since it was read.",
        "These results are old: {names} have changed since they were read.",
        len(names),
    )
    return message.format(names=listed(names))


def data_files(path: Path) -> Iterator[Path]:
    """A file, or a folder's parts. Its hidden files and markers, such as _SUCCESS, are no part of its data."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "_")) and not (child.is_symlink() and child.is_dir()):
                yield from data_files(child)


def with_rows_put_back(settings: Settings, changed: Collection[str]) -> Settings:
    sources = (
        replace(source, left_out=()) if any(file.path in changed for file in files_of(source)) else source
        for source in settings.sources
    )
    others = tuple(with_rows_put_back(other, changed) for other in settings.others)
    return replace(settings, sources=tuple(sources), others=others)
