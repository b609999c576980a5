"""A condition on a column, `COL OP VALUE`, as text and as a value. It is parsed, never evaluated as code."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass

from roccore.errors import InputError
from roccore.i18n import _

RANGE = ".."  # between the two ends of a value such as 40..65, which includes both

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_OPERATOR = r"\s*(==|!=|<>|<=|>=|[=<>≠≤≥])(.*)"


@dataclass(frozen=True)
class Condition:
    """`str(condition)` is what settings and options hold, and `parse` reads it back."""

    column: str
    operator: str  # = != < <= > >=
    values: tuple[str, ...]  # several only with = and !=

    @staticmethod
    def parse(text: str, columns: Iterable[str] = ()) -> "Condition":
        """A name that holds one of = < > is put in double quotes, unless it is among `columns`."""
        known = sorted((name for name in columns if name in text), key=len, reverse=True)
        forms = (*(f"({re.escape(name)})" for name in known), '("(?:[^"]|"")+")', "([^=<>≠≤≥]+?)")
        match = next(filter(None, (re.fullmatch(form + _OPERATOR, text.strip(), re.DOTALL) for form in forms)), None)
        if match and match[1] != "!":
            column = match[1] if match[1] in known else _unquoted(match[1])
            operator, rest = _SPELLINGS.get(match[2], match[2]), " ".join(match[3].split())[:100_000]
            values = next(csv.reader([rest], skipinitialspace=True)) if operator in ("=", "!=") else [_unquoted(rest)]
            if values and all(value.strip() for value in values):
                return Condition(column, operator, tuple(value.strip() for value in values))
        message = _(
            "The condition “{text}” cannot be read. Write a column, one of = != < <= > >=, and a value: "
            "age>=40, or stage=3,4."
        )
        raise InputError(message.format(text=text))

    def __str__(self) -> str:
        return _quoted(self.column, "=<>≠≤≥!") + self.operator + ",".join(_quoted(v, ",=<>") for v in self.values)

    @property
    def text(self) -> str:
        """For people to read: "stage ≥ 3"."""
        values = ", ".join(value.replace(RANGE, " … ") for value in self.values)
        return f"{self.column} {_SIGNS.get(self.operator, self.operator)} {values}"


def _quoted(text: str, special: str) -> str:
    return '"' + text.replace('"', '""') + '"' if set(text) & {*special, '"'} else text


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
