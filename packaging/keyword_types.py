"""Write roccore/api/keyword_types.py from the table of options. Run it after changing an option."""

import json
import re
import textwrap
from pathlib import Path

from roccore.export import FORMATS
from roccore.options.kinds import Option
from roccore.options.table import OPTIONS

TARGET = Path(__file__).parents[1] / "roccore" / "api" / "keyword_types.py"
_HEAD = '''\
"""The options as typed keywords. Written by packaging/keyword_types.py from the table of options: do not edit."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

Scalar: TypeAlias = str | float
Values: TypeAlias = Scalar | Iterable[Scalar]
FilePath: TypeAlias = str | PathLike[str]
Data: TypeAlias = Any  # a path, or a data frame of any library


class Options(TypedDict, total=False):
    """The keywords of `analyze` and `explore`. `None` leaves an option out."""
'''


def annotation(option: Option) -> str:
    if option.type is bool:
        return "bool"
    if option.type is Path:
        return "FilePath | Iterable[FilePath]" if option.repeats else "Data"
    if option.type is dict:
        return "Mapping[Any, Values] | Values"
    if option.type is tuple:
        return "str | Iterable[Values]" if option.repeats else "Values"
    if option.repeats or "COL" in option.metavar.split("|"):
        return "Values"
    if option.type in (int, float):
        return f"{option.type.__name__} | str"
    if re.fullmatch(r"[\w.,-]+(\|[\w.,-]+)+", option.metavar) and "; or " not in option.help:
        return f"Literal{json.dumps(option.metavar.split('|'))}"
    if "=" in option.metavar or option.metavar == "RULE":
        return "str | Mapping[str, Values]"
    return "Scalar" if option.metavar in ("VALUE", "X") else "str"


def source() -> str:
    lines = [_HEAD]
    for option in OPTIONS.values():
        text = option.help.replace("{endings}", " ".join(FORMATS)).removesuffix("; see below")
        text = re.sub(r"--([a-z][a-z-]*)", lambda flag: f"`{flag[1].replace('-', '_')}`", text)
        text = f"{option.metavar}: {text}." if option.metavar else f"{text}."
        lines.append(f"    {option.name}: {annotation(option)} | None")
        lines.append(textwrap.fill(f'"""{text}"""', 120, initial_indent="    ", subsequent_indent="    "))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8", newline="\n")
