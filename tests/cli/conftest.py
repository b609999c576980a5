import json
import os
import shlex

import pytest

from roccore.cli import main
from roccore.i18n import set_language
from tests.support import CASES


def _no_constants(name):
    raise AssertionError(f"{name} is not JSON")


def _split(line):
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = words.escape.replace(os.sep, "")  # on Windows a backslash belongs to a path
    return words


class Command:
    """`roccore analyze`, run in the folder of the cases."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *words):
        words = _split(words[0]) if len(words) == 1 and isinstance(words[0], str) else map(str, words)
        code = main(["analyze", *words])
        return code, *self._capsys.readouterr()

    def text(self, *words):
        code, out, err = self.run(*words)
        assert (code, err) == (0, "")
        return out

    def json(self, *words):
        words = (f"{words[0]} --json",) if len(words) == 1 and isinstance(words[0], str) else (*words, "--json")
        return json.loads(self.text(*words), parse_constant=_no_constants)

    def refusal(self, *words):
        code, out, err = self.run(*words)
        assert (code, out) == (2, "")
        assert err.count("\n") == 1
        return err


@pytest.fixture
def analyze(capsys, monkeypatch):
    monkeypatch.chdir(CASES)
    yield Command(capsys)
    set_language("en")
