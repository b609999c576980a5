"""Lists of numbers that were saved as text, such as "[0.2, 0.8]" or "tensor([0.2 0.8])"."""

import numpy as np

from roccore.data.table import arrow, limits, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.column import Column, Words
from roccore.data.table.column_names import line_of, listed
from roccore.data.table.table import Table
from roccore.errors import InputError
from roccore.i18n import _

_NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|inf|nan)"
_WRAPPING = r"^(?:tensor|array)|np\.[a-z0-9]+|, *[a-z_]+=.*|[\[\](){},;]"
_OPENING = ("[", "(", "{", "tensor(", "array(")


def list_length(column: Column) -> int:
    """How many numbers the cells hold, going by the first few; 0 if they are not such lists."""
    if column.numbers is not None or not column.words or not column.words[0].startswith(_OPENING):
        return 0
    first = Words.of(column.words).array.slice(0, 20)
    lengths = _split(first)[1]
    is_list = arrow.matches(first, r"^(?:\[.*\]|\{.*\}|(?:\(|tensor\(|array\().*\))$")  # not a band, as "(0, 5]" is
    return int(lengths[0]) if is_list[0] and 2 <= lengths[0] <= limits.longest_list(column.name) else 0


def by_place(table: Table, name: str) -> list[Column]:
    """A column for each place in the lists, named as those of a JSON file are."""
    length = list_length(table.head[name])
    [column] = table.fetch([name])
    assert column.codes is not None
    parts, lengths = _split(Words.of(column.words).array)
    unlike = np.append(lengths != length, False)[column.codes] | (~column.missing() & (column.codes < 0))
    if unlike.any():
        row = int(np.argmax(unlike))
        message = _("“{column}” holds lists of {count} numbers, but line {line} has “{text}”. Correct that cell.")
        raise InputError(
            message.format(column=name, count=length, line=line_of(table, row), text=listed([column.text(row)]))
        )
    values = np.append(numbers.parse(parts.flatten(), "."), [np.nan] * length).reshape(-1, length)
    return [Column(f"{name}.{place}", values[column.codes, place]) for place in range(length)]


def _split(texts: Arrow) -> tuple[Arrow, np.ndarray]:
    """Each text's parts and their number, which is 0 unless all are numbers."""
    bare = arrow.compute().ascii_trim_whitespace(arrow.replaced(texts, _WRAPPING, " ", "replace_substring_regex"))
    parts = arrow.compute().ascii_split_whitespace(bare)
    are_numbers = arrow.matches(bare, rf"^{_NUMBER}(?:\s+{_NUMBER})*$")
    return parts, np.where(are_numbers, arrow.to_numpy(arrow.compute().list_value_length(parts)), 0)
