"""Line numbers in words, for rows that were left out and for lines that are not rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from roccore.data.dataset import Dataset
from roccore.data.samples.account import Rows
from roccore.i18n import N_, _

MOST = 2000

_SKIPPED = {
    "title": N_("Titles"),
    "comment": N_("Comments"),
    "empty": N_("Empty lines"),
    "header": N_("Repeated column names"),
    "footer": N_("Footer"),
}


def row_lines(dataset: Dataset, rows: Rows) -> str:
    """Such as "4, 9–12, 30"; with a paragraph for each file where there are two."""
    first = rows[:MOST]
    by_file: dict[str, list[int]] = {}
    for name, line in zip(dataset.file_names(first), dataset.table.lines(first).tolist(), strict=True):
        by_file.setdefault(name, []).append(line)
    return _written(by_file, len(rows) - len(first), len(dataset.files) > 1)


def skipped_lines(dataset: Dataset) -> Iterator[tuple[str, int, str]]:
    """Each kind of line that is not a row: its name, how many there are, and which."""
    for kind, text in _SKIPPED.items():
        found = [(table.name, lines) for table in dataset.files for own, lines in table.skipped.items() if own == kind]
        if count := sum(len(lines) for _name, lines in found):
            by_file = {name: lines[:MOST].tolist() for name, lines in found if len(lines)}
            more = count - sum(map(len, by_file.values()))
            yield _(text), count, _written(by_file, more, len(dataset.files) > 1)


def _written(by_file: dict[str, list[int]], more: int, named: bool) -> str:
    text = "\n".join(f"{name}: {_ranges(lines)}" if named else _ranges(lines) for name, lines in by_file.items())
    return _("{items} and {count} more").format(items=text, count=f"{more:,}") if more else text


def _ranges(lines: Sequence[int]) -> str:
    runs = groupby(enumerate(sorted(set(lines))), lambda pair: pair[1] - pair[0])
    spans = [[line for _place, line in run] for _offset, run in runs]
    return ", ".join(f"{span[0]}–{span[-1]}" if len(span) > 2 else ", ".join(map(str, span)) for span in spans)
