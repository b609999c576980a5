"""`roccore plan`: the rows that a study needs."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict

from roccore.cli.arguments import Parser
from roccore.cli.summary import table_text
from roccore.cli.terminal import print_output
from roccore.errors import InputError
from roccore.options.flags import flag
from roccore.options.values import number
from roccore.present.planning import INPUTS, achieved_field, paragraph, plan_sheet
from roccore.stats.inference.planning import PLANS


def _defaults() -> str:
    lines = (
        f"  {aim:<12}" + " ".join(f"{flag(key)} {value:g}" for key, value in asdict(kind()).items())
        for aim, kind in PLANS.items()
    )
    return "\n".join(["The options of each aim, with their defaults:", *lines])


def run(words: Sequence[str]) -> None:
    parser = Parser("roccore plan", "Says how many rows a study needs.", _defaults, groups={})
    parser.usage = "%(prog)s AIM --expected X [options]"
    parser.add_argument("aim", metavar="AIM", choices=list(PLANS), help=", ".join(PLANS))
    for key, each in INPUTS.items():
        parser.add_argument(flag(key), type=number, metavar="X", help=each.name, required=key == "expected")
    parser.add_argument("--json", action="store_true", default=False, help="print JSON")
    given = vars(parser.parse_args(words))
    aim, as_json = given.pop("aim"), given.pop("json")
    usual = asdict(PLANS[aim]())
    if unused := [flag(key) for key in given if key not in usual]:
        raise InputError(f"A plan for {aim} does not use {', '.join(unused)}. It takes {', '.join(map(flag, usual))}.")
    if missing := [flag(key) for key in ("against", "prevalence") if key in usual and key not in given]:
        raise InputError(f"A plan for {aim} needs {missing[0]}.")
    plan = PLANS[aim](**given)
    size, sheet = plan.size_at(plan.count), plan_sheet(plan)
    if as_json:
        found = {"aim": aim, **asdict(plan), **asdict(size), "rows": size.rows}
        found[f"achieved_{achieved_field(plan).key}"] = plan.achieved(plan.count)
        found["sizes"] = [dict(zip((each.key for each in sheet.fields), row, strict=True)) for row in sheet.rows]
        print_output(json.dumps(found, indent=2))
    else:
        print_output(f"{textwrap.fill(paragraph(plan), 100)}\n\n{table_text(sheet)}")
