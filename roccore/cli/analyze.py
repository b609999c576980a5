"""`roccore analyze`."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from roccore.analysis import Analysis
from roccore.cli.arguments import Parser
from roccore.cli.notices import note, ways_out
from roccore.cli.request import Request
from roccore.cli.terminal import print_message, print_output
from roccore.errors import InputError
from roccore.export import FORMATS
from roccore.i18n import set_language
from roccore.options.output import OUTPUT_OPTIONS
from roccore.options.table import GROUPS
from roccore.stats.operating.cutoffs import RULES


def _epilog() -> str:
    from roccore.present.sections import TABLE_NAMES
    from roccore.present.views import VIEWS

    rules = [rule.key if rule.limit is None else f"{rule.key}={rule.limit}" for rule in RULES.values()]
    lines = (
        f"{title:8}{', '.join(names)}"
        for title, names in (("rules:", rules), ("views:", VIEWS), ("tables:", TABLE_NAMES))
    )
    return "\n".join(textwrap.fill(line, 110, subsequent_indent=" " * 8, break_on_hyphens=False) for line in lines)


def parser() -> Parser:
    output = [replace(option, help=option.help.format(endings=" ".join(FORMATS))) for option in OUTPUT_OPTIONS]
    description = "The ROC curve of a file of labels and scores."
    return Parser("roccore analyze", description, _epilog, {**GROUPS, "output": output})


def run(words: Sequence[str]) -> int:
    arguments = parser().read(words)
    set_language(arguments.output().language)
    if not arguments.files:
        raise InputError("Name a file of labels and scores. Try: roccore analyze FILE")
    request = Request(arguments)
    analysis = request.run(to_print=True)
    request.check_output(analysis)
    text = request.printed(analysis)
    for warning in request.export(analysis):
        print_message(f"roccore: {warning}")
    if request.output.rule:
        for notice in analysis.notices:
            print_message(f"roccore: {note(notice)}")
            for line in ways_out(analysis, notice):
                print_message(f"  {line}")
    print_output(text)
    return _gate_code(analysis) if analysis.settings.requirements else 0


def _gate_code(analysis: Analysis) -> int:
    from roccore.present.gate import checks, verdict

    found = checks(analysis)
    if all(check.met for check in found):
        return 0
    print_message(f"roccore: {verdict(found)}")
    return 1
