"""The values that options take: their type, and how they are read from text and written as text."""

import csv
import io
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Value(NamedTuple):
    metavar: str  # what stands for it in the help
    type: type = str
    parse: Callable[[str], Any] = str  # raises ValueError, with a reason that follows the option's name
    show: Callable[[Any], str] = str


def only(values: Sequence[T]) -> T:
    """The value of an option that takes one. Saying the same twice does no harm."""
    if any(value is not values[0] and value != values[0] for value in values):
        raise ValueError("it takes one value, so give it once")
    return values[0]


def check_keys(pairs: Iterable[tuple[str | None, object]], identity: Callable[[str], Hashable] = str) -> None:
    """Of KEY=VALUE given several times, each key may have one value. `None` is the key of a bare VALUE."""
    seen: dict[Hashable, object] = {}
    for key, value in pairs:
        if seen.setdefault(key and identity(key), value) != value:
            raise ValueError(f"it takes one value for “{key}”" if key else "it takes one value, so give it once")


def split(text: str) -> tuple[str, ...]:
    """Items with commas between them; one that holds a comma is put in double quotes."""
    return tuple(next(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True), ()))


def joined(items: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(items)
    return text.getvalue().removesuffix("\r\n")


def pair(text: str) -> tuple[str, ...]:
    if len(items := split(text)) != 2:
        raise ValueError("it takes two values with a comma between them")
    return items


def named(text: str, columns: Iterable[str]) -> tuple[str | None, str]:
    """COL and VALUE of [COL=]VALUE, where either may hold "=", as the word ">=5" does."""
    column = max((each for each in columns if text.startswith(f"{each}=")), key=len, default=None)
    if column is None and (match := re.match(r"[^=]*(?<![<>])(?==)", text)):
        column = match[0]
    return (None, text) if column is None else (column, text[len(column) + 1 :])


def one_of(*choices: str) -> Value:
    def parse(text: str) -> str:
        for choice in choices:
            if choice.lower() == text.strip().lower():
                return choice
        raise ValueError(f"choose one of: {', '.join(choices)}")

    return Value("|".join(choices), str, parse)


def number(text: str) -> float:
    try:
        return float(text[:-1] + "e-2" if text.endswith("%") else text)
    except ValueError:
        raise ValueError("it takes a number") from None


def whole(text: str) -> int:
    if not text.strip().isdecimal():
        raise ValueError("it takes a whole number")
    return int(text)


COLUMN = Value("COL")
CONDITION = Value("CONDITION")  # read with the table, whose names may hold = < >
TWO_COLUMNS = Value("COL,COL", tuple, pair, joined)
