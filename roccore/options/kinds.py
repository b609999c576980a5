"""Kinds of command-line option. Each reads its text into settings, and writes it back for the report."""

import csv
import io
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from roccore.settings import File, Settings, Source

T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    flag: str
    metavar: str  # empty for a switch
    help: str
    read: Callable[[Any, list[str]], Any]  # the Source or Settings, with the option's values applied
    write: Callable[[Any], list[str]]  # its values; none where the default stands
    is_path: bool = False


def _get(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value and getattr(value, name)
    return value


def _set(value: Any, path: str, new: Any) -> Any:
    name, _dot, rest = path.partition(".")
    if rest and getattr(value, name) is None:
        raise ValueError("it needs the option that names that file")
    return replace(value, **{name: _set(getattr(value, name), rest, new) if rest else new})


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


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.strip().lower() not in choices:
            raise ValueError(f"choose one of: {', '.join(choices)}")
        return text.strip().lower()

    return parse


def number(text: str) -> float:
    try:
        return float(text[:-1] + "e-2" if text.endswith("%") else text)
    except ValueError:
        raise ValueError("it takes a number") from None


def whole(text: str) -> int:
    if not text.strip().isdecimal():
        raise ValueError("it takes a whole number")
    return int(text)


def field(
    flag: str,
    metavar: str,
    help: str,
    path: str,
    parse: Callable[[str], Any] = str,
    show: Callable[[Any], str] = str,
) -> Option:
    def write(owner: Any) -> list[str]:
        value, usual = _get(owner, path), _get(Settings() if isinstance(owner, Settings) else Source(File()), path)
        return [] if value == usual else [show(value)]

    return Option(
        flag, metavar, help, lambda owner, texts: _set(owner, path, only([parse(text) for text in texts])), write
    )


def switch(flag: str, help: str, path: str, value: bool = True) -> Option:
    return field(flag, "", help, path, lambda _text: value, lambda _value: "")


def file(flag: str, help: str, path: str, parse: Callable[[str], Any] = File, inner: str = "path") -> Option:
    return replace(field(flag, "FILE2", help, path, parse, lambda value: _get(value, inner)), is_path=True)


def keyed(
    flag: str,
    metavar: str,
    help: str,
    path: str,
    parse: Callable[[str], Any] = str,
    *,
    general: str = "",
    show: Callable[[Any], str] = str,
    identity: Callable[[str], Hashable] = str,
) -> Option:
    """KEY=VALUE, repeatable. With `general`, a bare VALUE sets that field and so stands for every key."""

    def divided(owner: Any, text: str) -> tuple[str | None, str]:
        if general and re.search("[<>]=[^=]*$", text):
            return named(text, owner.scores)
        key, equals, value = text.rpartition("=")
        return key if equals else None, value

    def read(owner: Any, texts: list[str]) -> Any:
        pairs = sorted((divided(owner, text) for text in texts), key=lambda parts: parts[0] is not None)
        for key, text in pairs:
            if key is not None:
                others = {old: value for old, value in _get(owner, path).items() if identity(old) != identity(key)}
                owner = _set(owner, path, {**others, key: parse(text)})
            elif general:
                owner = _set(_set(owner, path, {}), general, parse(text))
            else:
                raise ValueError(f"write it as {metavar}")
        check_keys(((key, parse(text)) for key, text in pairs), identity)
        return owner

    def write(owner: Any) -> list[str]:
        bare = field(flag, metavar, help, general).write(owner) if general else []
        return bare + [f"{key}={show(value)}" for key, value in _get(owner, path).items()]

    return Option(flag, metavar, help, read, write)
