"""Lists and runs of sentences, with the punctuation of the language in use."""

import re
from collections.abc import Iterable

from roccore.i18n import _, language


def items(texts: Iterable[str]) -> str:
    return _joined(texts, ", ", "、")


def series(texts: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = list(texts) or [""]
    return _("{first} and {last}").format(first=items(first), last=last) if first else last


def within_sentence(name: str) -> str:
    """A measure's or a method's name in lower case, unless it starts with a person's name or an abbreviation."""
    is_common = re.match(r"(?!Wilson|Newcombe|Clopper|Obuchowski|Youden)[A-Z][a-z]+\b", name)
    return name[0].lower() + name[1:] if is_common else name


def clauses(texts: Iterable[str]) -> str:
    """A list whose items may have commas of their own."""
    return _joined(texts, "; ", "；")


def sentences(texts: Iterable[str]) -> str:
    return _joined(filter(None, texts), " ", "")


def lines(texts: Iterable[str]) -> str:
    """One to a line, without empty ones or repeats."""
    return "\n".join(dict.fromkeys(filter(None, texts)))


def _joined(texts: Iterable[str], latin: str, chinese: str) -> str:
    return (chinese if language() == "zh_CN" else latin).join(texts)
