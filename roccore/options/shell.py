"""Words quoted for the platform's own shell."""

import re
import shlex
import sys


def quoted(word: str) -> str:
    return quoted_for_windows(word) if sys.platform == "win32" else shlex.quote(word)


def quoted_for_windows(word: str) -> str:
    """For the Command Prompt. PowerShell reads it alike, unless the word is empty or holds $, `, " or %NAME%."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word) and not re.match(r"-[^-]", word):
        return word
    import subprocess

    # The space makes `list2cmdline` quote. A doubled quote, unlike \", keeps the shell inside the quotation.
    inner = subprocess.list2cmdline([f" {word}"])[2:-1].replace('\\"', '""')
    if re.search("%[^%]+%", inner):  # a variable is expanded even between quotes
        inner = re.sub(r"(\\*)%", r'\1\1"^%"', inner)
    return f'"{inner}"'
