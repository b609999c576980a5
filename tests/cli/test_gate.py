"""The release gate and its Markdown. The data is synthetic."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sklearn.metrics import recall_score, roc_auc_score

import roccore
from roccore.analysis.requirements import NAMES, Requirement
from roccore.export.documents import markdown

BOTH = ("--label", "y", "--score", "new", "--score", "old")
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def rows(tmp_path):
    random, y = np.random.default_rng(1), np.arange(240) % 2
    frame = pd.DataFrame({"y": y, "new": random.normal(2 * y), "old": random.normal(y)}).round(3)
    frame["site"], frame["part"] = random.choice(["n", "s"], 240), random.choice(["dev", "test"], 240)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    return frame


@pytest.fixture
def gate(analyze, rows, tmp_path):
    def run(*words, file="rows.csv"):
        code, out, _err = analyze.run(tmp_path / file, *words, "--json")
        return code, json.loads(out)

    return run


def test_the_exit_code_follows_the_requirements_and_files_are_still_written(gate, rows, tmp_path):
    assert gate(*BOTH, "--require", "auc>=60%")[0] == 0
    code, found = gate(*BOTH, "--require", "AUC >= 0.85", "--export", tmp_path / "gate.md")
    assert code == 1
    assert [(each["text"], each["curve"], each["value"], each["met"]) for each in found["requirements"]] == [
        ("auc>=0.85", name, pytest.approx(roc_auc_score(rows.y, rows[name])), name == "new") for name in ("new", "old")
    ]
    text = (tmp_path / "gate.md").read_text(encoding="utf-8")
    assert "Checks not met: 1 of 2" in text and str(tmp_path) not in text


def test_every_name_and_end_has_the_value_of_the_json(gate):
    ends = [f"{key}.{end}" for key in NAMES for end in ("low", "high") if Requirement(key, ">", 0).has_interval]
    words = [word for key in (*NAMES, *ends) for word in ("--require", f"{key}>=-1")]
    _code, found = gate("--label", "y", "--score", "new", "--partial", "specificity=0.8,1", *words)
    curve = found["curves"][0]
    values = curve | curve["point"] | {"partial_auc": curve["partial_auc"]["raw"]}
    for key, (low, high) in (
        {"auc": curve["auc_ci"], "partial_auc": curve["partial_auc"]["ci"]} | values["ci"]
    ).items():
        values |= {f"{key}.low": low, f"{key}.high": high}
    assert [each["value"] for each in found["requirements"]] == [values[key] for key in (*NAMES, *ends)]


def test_groups_and_frozen_rows_are_checked_against_the_reference(gate, rows):
    asked = ("difference.auc>0", "difference.auc.low>0", "difference.sensitivity>=-1", "sensitivity>=0")
    words = [word for text in asked for word in ("--require", text)]
    _code, found = gate(
        *BOTH, "--reference", "old", "--group", "site", "--develop-on", "part=dev", "--threshold", "1", *words
    )
    assert len(found["requirements"]) == 3 * 6 + 12
    for each in found["requirements"][:18]:
        own = rows[
            (rows.part == ("test" if each["validation"] else "dev")) & (rows.site == (each["group"] or rows.site))
        ]
        expected = {
            asked[0]: roc_auc_score(own.y, own.new) - roc_auc_score(own.y, own.old),
            asked[1]: roccore.compare(own.y, own.new, own.old).low,
            asked[2]: recall_score(own.y, own.new >= 1) - recall_score(own.y, own.old >= 1),
        }
        assert each["value"] == pytest.approx(expected[each["text"]])


def test_a_second_file_and_a_long_table_are_paired_too(gate, rows, tmp_path):
    for name, part in (("long.csv", rows[:140]), ("later.csv", rows[140:])):
        long = part.rename_axis("id").reset_index().melt(["id", "y"], ["new", "old"], "model", "score")
        long.sample(frac=1, random_state=0).to_csv(tmp_path / name, index=False)
    words = ("--label", "y", "--score", "score", "--model", "model", "--id", "id", "--reference", "score [old]")
    _code, found = gate(*words, "--apply", tmp_path / "later.csv", "--require", "difference.auc.low>0", file="long.csv")
    expected = [roccore.compare(part.y, part.new, part.old).low for part in (rows[:140], rows[140:])]
    assert [each["value"] for each in found["requirements"]] == pytest.approx(expected)


@pytest.mark.parametrize(
    "words",
    [
        ("--threshold", "99", "--require", "ppv>=0"),
        ("--threshold", "99", "--require", "ppv.high<=1"),
        ("--require", "calibration.brier<=1"),
        ("--require", "folds.mean>=0"),
        ("--reference", "new", "--require", "difference.auc>=-1"),
    ],
)
def test_an_undefined_value_fails(gate, words):
    code, found = gate("--label", "y", "--score", "new", *words)
    (check,) = found["requirements"]
    assert (code, check["value"], check["met"]) == (1, None, False) and check["undefined"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sensitivty>=0.8", "sensitivity"),
        ("auc", "in quotes"),
        ("auc=0.8", "in quotes"),
        ("auc>=0.8.1", "in quotes"),
        ("fpr<=5", "90%"),
        ("eer.low<0.1", "no interval"),
        ("difference.auc>=0", "--reference"),
        ("calibration.breir<0.1", "calibration.brier"),
    ],
)
def test_a_misspelt_requirement_is_bad_input(analyze, rows, tmp_path, text, cause):
    assert cause in analyze.refusal(tmp_path / "rows.csv", *BOTH, "--require", text)


def test_a_value_on_the_limit_meets_it_and_a_near_miss_shows_its_digits(analyze, rows, tmp_path):
    assert Requirement.parse("difference.sensitivity>=-0.1").is_met(0.7 - 0.8)
    assert not Requirement.parse("difference.sensitivity>0.1").is_met(0.8 - 0.7)
    limit = roc_auc_score(rows.y, rows.new)
    for text in (f"auc>={limit + 1e-7}", f"auc<={limit - 1e-7}"):
        out = analyze.run(tmp_path / "rows.csv", "--label", "y", "--score", "new", "--require", text)[1]
        assert not Requirement.parse(text).is_met(float(re.search(r"([\d.]+) +NOT MET", out)[1]))


PIECES = [*"\\`*_[]()<>&|~$@#!:-+=. a1\n", "<b>", "&amp;", "www.", "http://", "[x](y)", "\\|"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip))
def test_any_text_stays_text(text):
    for page in (f"| {markdown._cell(text)} |\n|--|", markdown._prose(f"{text} end").removesuffix(" end")):
        tokens = PARSER.parse(page)
        assert tokens[0].type in ("table_open", "paragraph_open")
        (inline,) = (token for token in tokens if token.type == "inline")
        assert {child.type for child in inline.children} <= {"text", "code_inline"}
        assert "".join(child.content for child in inline.children) == " ".join(text.split())
        assert not any(re.search("[@#$]|://", child.content) for child in inline.children if child.type == "text")


def test_names_from_the_data_stay_text_in_the_export(gate, rows, tmp_path):
    name = "<b>[a](b)|@team ```"
    rows.rename(columns={"new": name}).replace({"n": "# *n*"}).to_csv(tmp_path / "odd.csv", index=False)
    words = ("--score", name, "--score", "old", "--group", "site", "--require", "auc>0.5")
    gate("--label", "y", *words, "--export", tmp_path / "gate.md", file="odd.csv")
    tokens = PARSER.parse((tmp_path / "gate.md").read_text(encoding="utf-8"))
    children = [child for token in tokens for child in token.children or ()]
    assert name in [child.content for child in children if child.type == "code_inline"]
    assert not [child for child in children if child.type in ("html_inline", "link_open", "em_open")]
    assert not [child for child in children if child.type == "text" and "@" in child.content]
