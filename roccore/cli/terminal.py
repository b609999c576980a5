"""Users' text on a terminal."""

import unicodedata


def printable(text: str) -> str:
    """A name in a file must not send control codes."""
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
