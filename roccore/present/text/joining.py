"""Lists and runs of sentences, with the punctuation of the language in use."""

from collections.abc import Iterable

from roccore.i18n import language


def items(texts: Iterable[str]) -> str:
    return _joined(texts, ", ", "、")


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
