"""An encoding guessed from a few words may be wrong, so an error that quotes those words mentions the guess."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from roccore.data.table.table import Table
from roccore.errors import InputError, WayOut
from roccore.i18n import _
from roccore.settings import File

_RIVALS = ("gb18030", "big5", "cp932", "cp949", "cp1252", "cp1250", "cp1251")
_MOST_WORDS = 1000


def has_guessed_encoding(asked: File, table: Table) -> bool:
    return asked.encoding is None and not (table.file.encoding or "utf").startswith("utf")


def add_encoding_hint(error: InputError, table: Table, option: str) -> None:
    """`option` names this table's encoding."""
    texts = [*table.names, *(word for column in table.head.values() for word in column.words[:_MOST_WORDS])]
    if quoted := [text for text in texts if not text.isascii() and text[:50] in str(error)]:
        encoding = table.file.encoding or ""
        hint = _("The encoding of {name} was guessed to be {encoding}. If these letters look wrong, choose another.")
        error.args = (f"{error} {hint.format(name=table.name, encoding=encoding)}",)
        error.ways_out = (WayOut(option, *_rivals(quoted, encoding), placeholder="NAME"), *error.ways_out)


def _rivals(texts: Sequence[str], encoding: str) -> Iterator[str]:
    """The common encodings that read the same bytes as other letters."""
    text = "\n".join(texts)
    for rival in _RIVALS:
        with suppress(UnicodeError):
            if text.encode(encoding).decode(rival) != text:
                yield rival
