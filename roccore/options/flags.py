"""Options in the command line's words."""

from collections.abc import Sequence

from roccore.errors import WayOut
from roccore.options.shell import quoted


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_flags(ways_out: Sequence[WayOut]) -> str:
    """Ways out as they are typed in a shell, with bars between the alternatives.

    Examples
    --------
    >>> as_flags([WayOut("model", "net"), WayOut("label_as", "positive", "omit", key="2")])
    '--model net | --label-as 2=positive|omit'
    """
    texts = [" ".join(map(_worded, (way, *way.also))) for way in ways_out]
    if len(texts) > 1 and ways_out[0].option.endswith("encoding"):  # a doubt apart from the question itself
        return f"{texts[0]}, or {' | '.join(texts[1:])}"
    return " | ".join(texts)


def _worded(way: WayOut) -> str:
    value = "|".join(map(_quoted, way.values)) or way.placeholder
    if way.key is None:
        return f"{flag(way.option)} {value}".rstrip()
    is_missing_code = way.option == "text" and way.key.lstrip("-").isdecimal()  # -999 would look like a flag
    return f"{flag(way.option)}{'=' if is_missing_code else ' '}{_quoted(way.key)}={value}"


def _quoted(text: str) -> str:
    return text if text.isalnum() else quoted(text) if text else '""'
