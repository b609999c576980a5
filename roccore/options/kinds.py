"""A row of the table of options, and the usual kinds of row."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from roccore.errors import WayOut
from roccore.options.flags import flag
from roccore.options.values import Value, check_keys, named, only
from roccore.settings import File, Source


class Need(NamedTuple):
    """What must hold for an option to do anything. The commands refuse the option otherwise."""

    is_met: Callable[[Any, Any], object]  # called with the Settings and the Output
    message: str  # {flag} is the option
    ways_out: Sequence[WayOut] = ()


@dataclass(frozen=True)
class Option:
    """An option. Its owner is the `Source`, `Settings` or `Output` that it changes."""

    name: str  # as a keyword; the flag has hyphens for its underscores
    metavar: str
    type: type  # of one value: bool for a switch, Path for a file, tuple for a list, dict for KEY=VALUE
    help: str
    read: Callable[[Any, list[str]], Any]  # the owner, with the option's values applied
    write: Callable[[Any], list[str]]  # the owner's values; none where the default stands
    repeats: bool = False
    needs: Sequence[Need] = ()

    @property
    def flag(self) -> str:
        return flag(self.name)


def _get(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value and getattr(value, name)
    return value


def _set(value: Any, path: str, new: Any) -> Any:
    name, _dot, rest = path.partition(".")
    if rest and getattr(value, name) is None:
        raise ValueError("it needs the option that names that file")
    return replace(value, **{name: _set(getattr(value, name), rest, new) if rest else new})


def field(name: str, value: Value, help: str, path: str = "", *, needs: Sequence[Need] = ()) -> Option:
    """One value for the owner's attribute at the dotted `path`, or else for the attribute of the option's name."""
    path = path or name

    def read(owner: Any, texts: list[str]) -> Any:
        return _set(owner, path, only([value.parse(text) for text in texts]))

    def write(owner: Any) -> list[str]:
        default = Source(File()) if isinstance(owner, Source) else type(owner)()
        present = _get(owner, path)
        is_off = value.type is bool and not present and not _get(default, path)  # also the switch of an absent file
        return [] if is_off or present == _get(default, path) else [value.show(present)]

    return Option(name, value.metavar, value.type, help, read, write, needs=needs)


def switch(name: str, help: str, path: str = "", *, sets: bool = True, needs: Sequence[Need] = ()) -> Option:
    return field(name, Value("", bool, lambda _text: sets, lambda _value: ""), help, path, needs=needs)


def file(name: str, help: str, path: str = "", parse: Callable[[str], Any] = File, inner: str = "path") -> Option:
    return field(name, Value("FILE2", Path, parse, lambda value: _get(value, inner)), help, path)


def repeated(name: str, value: Value, help: str, path: str) -> Option:
    """Any number of values, kept as a tuple without duplicates."""

    def read(owner: Any, texts: list[str]) -> Any:
        return _set(owner, path, tuple(dict.fromkeys(map(value.parse, texts))))

    def write(owner: Any) -> list[str]:
        return list(map(value.show, _get(owner, path)))

    return Option(name, value.metavar, value.type, help, read, write, repeats=True)


def keyed(
    name: str,
    key: str,
    value: Value,
    help: str,
    path: str,
    *,
    general: str = "",
    identity: Callable[[str], Hashable] = str,
    free_text: bool = False,
) -> Option:
    """KEY=VALUE, repeatable. With `general`, a bare VALUE sets that field and so stands for every key.

    With `free_text`, the key is a score and the value may hold "=".
    """
    metavar, parse = f"[{key}=]{value.metavar}" if general else f"{key}={value.metavar}", value.parse

    def divided(owner: Any, text: str) -> tuple[str | None, str]:
        if free_text or (general and re.search("[<>]=[^=]*$", text)):
            return named(text, owner.scores)
        key, equals, rest = text.rpartition("=")
        return key if equals else None, rest

    def read(owner: Any, texts: list[str]) -> Any:
        pairs = sorted((divided(owner, text) for text in texts), key=lambda parts: parts[0] is not None)
        for key, text in pairs:
            if key is not None:
                others = {old: kept for old, kept in _get(owner, path).items() if identity(old) != identity(key)}
                owner = _set(owner, path, {**others, key: parse(text)})
            elif general:
                owner = _set(_set(owner, path, {}), general, parse(text))
            else:
                raise ValueError(f"write it as {metavar}")
        check_keys(((key, parse(text)) for key, text in pairs), identity)
        return owner

    def write(owner: Any) -> list[str]:
        bare = field(general, value, help).write(owner) if general else []
        return bare + [f"{key}={value.show(each)}" for key, each in _get(owner, path).items()]

    return Option(name, metavar, dict, help, read, write, repeats=True)
