"""The manual's commands and examples run, its links lead somewhere, and it names every option."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from roccore.cli import main
from roccore.cli.analyze import parser
from roccore.cli.arguments import Parser
from roccore.i18n import set_language
from roccore.resources import resource
from tests.support import CASES, REFERENCE

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EACH_PAGE = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run_command(line):
    program, *words = shlex.split(line, comments=True) or [""]
    if program == "roccore":
        assert main(words) == 0, line
    elif program == "roc-explorer":
        arguments = Parser(program, "").read(words)
        arguments.settings()
        assert all(Path(path).exists() for path in arguments.files), line


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    for path in (*CASES.iterdir(), *REFERENCE.glob("*.csv"), *resource("samples").glob("*.csv")):
        shutil.copytree(path, tmp_path / path.name) if path.is_dir() else shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    names, printed = {}, ""
    for kind, text in blocks(page):
        if kind == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                run_command(line)
            set_language("en")
            printed = capsys.readouterr().out
        elif kind == "output":
            assert doctest.OutputChecker().check_output(f"...{text.strip()}...", printed, doctest.ELLIPSIS), printed
        elif kind == "python":
            exec(compile(text, str(page), "exec"), names)


@EACH_PAGE
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_contents_list_every_page():
    contents = (ROOT / "docs" / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"({page.name})" not in contents] == ["README.md"]


def test_every_option_is_in_the_manual():
    page = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    flags = set(re.findall(r"^  (--[a-z-]+)", parser().format_help(), re.MULTILINE))
    assert len(flags) > 50 and {flag for flag in flags if not re.search(rf"`{flag}[ `]", page)} == set()
