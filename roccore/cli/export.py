"""`roccore export`: write again every file that a project's analyses have exported."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from roccore.analysis import Analyzer
from roccore.cli.arguments import Parser
from roccore.cli.terminal import print_message, print_output
from roccore.errors import InputError, WayOut
from roccore.export.project.file import load_project
from roccore.export.project.saved_exports import Planned, export_again, plan
from roccore.i18n import LANGUAGES, set_language


def run(words: Sequence[str]) -> None:
    parser = Parser("roccore export", "Writes again every file that a project's analyses have exported.", groups={})
    parser.usage = "%(prog)s PROJECT [options]"
    parser.add_argument("project", metavar="PROJECT")
    parser.add_argument("--list", action="store_true", default=False, help="only list the files")
    parser.add_argument("--confirm", metavar="CODE", default="", help="agree to the list that came with this code")
    parser.add_argument("--language", choices=list(LANGUAGES), default="en", help="of figures and reports")
    arguments = parser.parse_args(words)
    set_language(arguments.language)
    project = load_project(arguments.project)
    for notice in project.notices:
        print_message(f"roccore: {notice}")
    planned = plan(project.settings, Path(os.path.realpath(arguments.project)).parent)
    if not planned:
        raise InputError("This project has no exports yet. Those made before a project is saved are remembered.")
    for each in planned:
        print_output(f"{each.shown} ({each.analysis}): {each.effect}")
    if arguments.list:
        return
    if any(each.replaces or each.is_outside for each in planned) and arguments.confirm != _code(planned):
        raise InputError(
            "Nothing was written, since this would replace files or leave the project's folder. Check the list.",
            ways_out=[WayOut("confirm", _code(planned))],
        )
    written = 0
    for outcome in export_again(project.settings, planned, Analyzer()):
        written += outcome.written
        for message in outcome.messages:
            print_message(f"roccore: {outcome.planned.shown}: {message}")
    if written < len(planned):
        raise InputError(f"Only {written} of {len(planned)} files could be written.")
    print_output(f"Files written: {written}.")


def _code(planned: Sequence[Planned]) -> str:
    """It holds for these places alone, so a script's consent does not pass to a project that names others."""
    return hashlib.sha256(b"\0".join(sorted(os.fsencode(each.target) for each in planned))).hexdigest()[:16]
