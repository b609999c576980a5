"""Parsed JSON values to columns of plain cells."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from roccore.data.table import limits
from roccore.errors import InputError
from roccore.i18n import _
from roccore.tasks import checkpoint

_MOST_CELLS_PER_VALUE = 1000  # records that each bring new keys would make a vast table of empty cells


def parse(text: str, name: str, first_line: int = 1) -> Any:
    """With the standard library, which unlike stricter parsers takes the NaN and Infinity that Python writes."""
    try:
        return json.loads(text, **_hooks(text))
    except RecursionError as error:
        raise too_deep(name) from error
    except ValueError as error:
        message = _("{name} is not valid JSON, or is cut short: line {line}, column {column} ({reason}).")
        line, column = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "colno", 1)
        reason = getattr(error, "msg", str(error)[:60])
        raise InputError(message.format(name=name, line=line, column=column, reason=reason)) from error


def too_deep(name: str) -> InputError:
    message = _("{name} is nested more than {limit} levels deep. Save it as a list of flat records.")
    return InputError(message.format(name=name, limit=limits.MAX_JSON_DEPTH))


def flattened(values: Sequence[Any], name: str, route: str = "", depth: int = 0) -> dict[str, list[object]]:
    """A column for each key of records and each place of short lists, named like "model.score" or "probs.1"."""
    checkpoint()
    if depth > limits.MAX_JSON_DEPTH:
        raise too_deep(name)
    kinds = set(map(type, values))
    columns: dict[str, list[object]] = {}
    parts: dict[str, list[Any]] = {}
    if dict in kinds:
        keys = dict.fromkeys(key for value in values if type(value) is dict for key in value)
        limits.check_columns(name, len(keys))
        if len(keys) * len(values) > limits.MAX_SHEET_CELLS:
            filled = sum(len(value) for value in values if type(value) is dict)
            if len(keys) * len(values) > filled * _MOST_CELLS_PER_VALUE:
                message = _("The records in {name} share hardly any keys. Save records that have the same keys.")
                raise InputError(message.format(name=name))
        parts = {key: [value.get(key) if type(value) is dict else None for value in values] for key in keys}
    if list in kinds:
        longest = max(len(value) for value in values if type(value) is list)
        if longest <= limits.longest_list(route):
            for place in range(longest):
                parts[str(place)] = [
                    value[place] if type(value) is list and place < len(value) else None for value in values
                ]
    if not parts or kinds - {dict, list, type(None)}:
        columns[route] = [_plain(value) for value in values] if kinds & {dict, list} else list(values)
    for key, part in parts.items():
        columns |= flattened(part, name, f"{route}.{key}" if route else key, depth + 1)
        limits.check_columns(name, len(columns))
    return columns


def _plain(value: object) -> object:
    return "[…]" if isinstance(value, list) else "{…}" if isinstance(value, dict) else value


def _hooks(text: str) -> dict[str, Any]:
    """Calls into Python, which let other threads run while a long document is parsed."""
    if len(text) < 1 << 20:
        return {}
    if text.count("{", len(text) // 2, len(text) // 2 + (1 << 16)) > 10:
        return {"object_hook": partial(_pausing, dict)}
    return {"parse_float": partial(_pausing, float), "parse_int": partial(_pausing, int)}


def _pausing(kind: Callable[[Any], object], parsed: object) -> object:
    checkpoint()
    return kind(parsed)
