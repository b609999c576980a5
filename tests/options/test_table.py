"""The table of options, and the ways out that name its rows."""

import ast
import os
import shlex
from pathlib import Path

import pytest

import roccore
from roccore.cli.arguments import Parser
from roccore.errors import InputError, WayOut, together
from roccore.options.flags import as_flags
from roccore.options.table import GROUPS, OPTIONS, OUTPUT_OPTIONS, with_way_out
from roccore.settings import File, Source

READING = ("sheet", "encoding", "separator", "decimal", "header")


def test_every_way_out_in_the_source_names_an_option():
    names = {
        node.args[0].value
        for path in Path(roccore.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "WayOut" and isinstance(node.args[0], ast.Constant)
    }
    assert len(names) > 20 and names - OPTIONS.keys() == {"help", "confirm"}  # the second is `roccore export`'s own


@pytest.mark.parametrize("prefix", ["", "negatives_", "labels_", "apply_"])
def test_ways_out_that_are_built_from_a_prefix_name_an_option(prefix):
    assert {prefix + name for name in READING} <= OPTIONS.keys()


def test_each_option_has_one_row_and_one_place_in_the_help():
    listed = [option.name for options in (*GROUPS.values(), OUTPUT_OPTIONS) for option in options]
    assert sorted(listed) == sorted(OPTIONS)


def test_a_row_agrees_with_its_help():
    for option in OPTIONS.values():
        assert (option.type is bool) == (not option.metavar), option.name
        assert option.repeats or "repeatable" not in option.help, option.name


@pytest.mark.parametrize(
    ("way_out", "flags"),
    [
        (WayOut("positive", "not spam"), "--positive 'not spam'"),
        (WayOut("label_as", "omit", key="a=b"), "--label-as a=b=omit"),
        (together(WayOut("model", ""), WayOut("cluster", "病人")), '--model "" --cluster 病人'),
        (
            together(WayOut("text", "omit", key="-999"), WayOut("text", "lowest", key="*")),
            "--text=-999=omit --text '*'=lowest",
        ),
    ],
)
def test_a_way_out_does_the_same_typed_or_applied(way_out, flags):
    shown = as_flags([way_out])
    assert shown == flags if os.name == "posix" else shlex.split(shown) == shlex.split(flags)  # Windows' quotes differ
    (typed,) = Parser("test", "").read(["d.csv", *shlex.split(flags)]).settings().sources
    assert with_way_out(Source(File("d.csv")), way_out) == typed != Source(File("d.csv"))


def test_a_command_without_data_options_takes_no_file():
    parser = Parser("test", "", groups={"output": [OPTIONS["json"]]})
    assert parser.read(["--json"]).output().json
    assert "FILE" not in parser.format_help()
    with pytest.raises(InputError, match="Unrecognized"):
        parser.read(["d.csv"])
