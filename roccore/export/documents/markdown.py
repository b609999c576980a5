"""A short summary in GitHub's Markdown, for a pull request or a CI job's page."""

import re
from collections.abc import Iterator

from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.options.command import reproducing_command
from roccore.present.gate import checks
from roccore.present.sections import TABLES
from roccore.present.sheet import Sheet
from roccore.present.text import phrases

_MOST_ROWS = 50  # of a table; a pull request's comment holds 65,536 characters
_TABLES = ("paper", "comparisons", "holdout")
# Markup, and what GitHub would turn into a link, a mention, an emoji or a formula. Only code is safe from those.
_ACTIVE = re.compile(
    r"[\\`*\[\]&|~$@#]|<(?! )|(?<![^\W_])_|_(?![^\W_])|:[^\s]|www\.|gh-\d|^([-+>=]|\d+[.)](\s|$))", re.I
)


def markdown(analysis: Analysis) -> str:
    return "\n\n".join(_blocks(analysis)) + "\n"


def _blocks(analysis: Analysis) -> Iterator[str]:
    if gate := TABLES["requirements"].make(analysis):
        mark = "✅" if all(check.met for check in checks(analysis)) else "❌"
        yield f"## {mark} " + _("Release gate")
        yield f"**{gate.title}**"
        yield from _table(gate)
    for key in _TABLES:
        table = TABLES[key]
        if sheet := (table.printed or table.make)(analysis):
            yield f"### {_prose(sheet.title)}"
            yield from _table(sheet)
    accounts = (f"{result.dataset.name}: {phrases.account(result)}" for result in analysis.results)
    lines = [*dict.fromkeys(accounts), *(notice.text for notice in analysis.notices)]
    yield "\n".join(f"- {_prose(line)}" for line in lines[:_MOST_ROWS])
    yield "### " + _("To reproduce")
    command = reproducing_command(analysis, folders=False)
    fence = "``" + _fence(command)
    yield f"{fence}sh\n{command}\n{fence}"


def _table(sheet: Sheet) -> Iterator[str]:
    fields, rows = sheet.shown()
    lines = [
        [_cell(field.heading) for field in fields],
        [":--" if field.kind == "text" else "--:" for field in fields],
        *(map(_cell, row) for row in rows[:_MOST_ROWS]),
    ]
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    if len(rows) > _MOST_ROWS:
        yield _("These are the first {shown} of {count} rows.").format(shown=_MOST_ROWS, count=len(rows))
    if sheet.note:
        yield _prose(sheet.note)


def _cell(text: str) -> str:
    return _literal(_one_line(text)).replace("|", r"\|")


def _prose(text: str) -> str:
    """Only the words that need it become code."""
    first, *others = _one_line(text).split(" ")
    return " ".join([_literal(first), *(word if word in "<>=-+" else _literal(word) for word in others)])


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _literal(text: str) -> str:
    if not _ACTIVE.search(text):
        return text
    fence, gap = _fence(text), " " * ("`" in text)
    return f"{fence}{gap}{text}{gap}{fence}"


def _fence(text: str) -> str:
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
