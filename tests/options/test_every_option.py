"""Every option gives the same analysis from the command, as a keyword, and through the window's two copies."""

import ctypes
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace

import keyword_types
import numpy as np
import pandas as pd
import pytest

import roccore
from roccore.cli import main
from roccore.i18n import set_language
from roccore.options.command import arguments, reproducing_command
from roccore.options.shell import quoted_for_windows
from roccore.options.table import OPTIONS, OUTPUT_OPTIONS


@dataclass(frozen=True)
class Call:
    """The same thing said twice: as the command's words, and as keywords."""

    words: str = ""
    keywords: dict = field(default_factory=dict)
    file: str = ""

    def __add__(self, other):
        return Call(f"{self.words} {other.words}", self.keywords | other.keywords, other.file or self.file)


def given(words, file="", **keywords):
    return Call(words, keywords, file)


SCORE = given("--score a", "study.parquet", score="a")
TRUTH = given("--label y", "study.parquet", label="y")
PLAIN = TRUTH + SCORE
TWO = TRUTH + given("--score a --score b", score=["a", "b"])
TIME = PLAIN + given("--time months --horizon 20", time="months", horizon=20)
EVENTS = given("--label y --score a --gather person", "events.csv", label="y", score="a", gather="person")
APPLY = PLAIN + given("--apply study.csv", apply="study.csv")
NEGATIVES = given("--score a --negatives negatives.csv", "positives.csv", score="a", negatives="negatives.csv")
LABELS = PLAIN + given("--labels study.csv", "scores.csv", labels="study.csv")
TABLE = PLAIN + given("--export out.csv", export="out.csv")
REPORT = PLAIN + given("--export out.html", export="out.html")
PROJECT = given("--export out.rocproj", "study.rocproj", export="out.rocproj")

# By the option's name: what it goes with, then its words after the flag, and its value as a keyword.
SAMPLES = {
    "positive_if": (SCORE, "stage>=3", "stage>=3"),
    "label": (SCORE, "y", "y"),
    "score": (TRUTH, ["b", "a"], ["b", "a"]),
    "combine": (TRUTH, "both=a,b", {"both": ["a", "b"]}),
    "recalibrate": (PLAIN, "a=platt", {"a": "platt"}),
    "categorical": (TRUTH + given("--combine c=a,stage", combine="c=a,stage"), "stage", "stage"),
    "label_as": (
        SCORE + given("--label stage", label="stage"),
        ["1=negative", "2=omit", "3=positive"],
        {1: "negative", 2: "omit", 3: "positive"},
    ),
    "positive": (PLAIN, "0", 0),
    "direction": (TWO, ["lower", "b=higher"], {None: "lower", "b": "higher"}),
    "threshold": (TWO, ["a=0.25", "b=-1e-3"], {"a": np.float64(0.25), "b": "-1e-3"}),
    "zones": (PLAIN, "0.2,0.8", [0.2, 0.8]),
    "negatives": (SCORE + given("", "positives.csv"), "negatives.csv", "negatives.csv"),
    "labels": (PLAIN + given("", "scores.csv"), "study.csv", "study.csv"),
    "join": (LABELS, "case", "case"),
    "same": (SCORE, "y,guess", ("y", "guess")),
    "counts": (SCORE, "stage,visits", ("stage", "visits")),
    "class_columns": (given("", "study.csv"), "a,b", ("a", "b")),
    "percent": (TRUTH + given("--score share", score="share"), "divide", "divide"),
    "predicted": (TRUTH + given("--score sure", score="sure"), "guess", "guess"),
    "levels": (TRUTH + given("--score grade", score="grade"), '"a,b",>=5,top', ["a,b", ">=5", "top"]),
    "text": (TRUTH + given("--score assay", score="assay"), "faint=lowest", {"faint": "lowest"}),
    "time": (PLAIN + given("--horizon 20", horizon=20), "months", "months"),
    "horizon": (PLAIN + given("--time months", time="months"), ["15", "25.5"], [15, 25.5]),
    "censored": (TIME, "1", 1),
    "weight": (PLAIN, "visits", "visits"),
    "frequency": (PLAIN, "visits", "visits"),
    "group": (PLAIN, ["site", "arm"], ["site", "arm"]),
    "bins": (PLAIN, "months=10,20.5", {"months": [10, 20.5]}),
    "blank_group": (PLAIN + given("--group ward", group="ward"), "", True),
    "model": (PLAIN, "site", "site"),
    "id": (PLAIN, "case", "case"),
    "gather": (PLAIN + given("--take a=first", "events.csv", take="a=first"), "person", "person"),
    "take": (EVENTS, "a=highest", {"a": "highest"}),
    "cluster": (PLAIN, "person", "person"),
    "where": (PLAIN, ["stage>=2", "site=St Mary's"], ["stage>=2", "site=St Mary's"]),
    "date_order": (PLAIN + given("--where 'day>=2024-04-01'", where="day>=2024-04-01"), "day-first", "day-first"),
    "develop_on": (PLAIN, "arm=x", "arm=x"),
    "fold": (PLAIN, "stage", "stage"),
    "leave_out_rows": (PLAIN, "3,5", [3, 5]),
    "score_name": (PLAIN, "a=Risk = high", {"a": "Risk = high"}),
    "unit": (PLAIN, "a=mg/L", {"a": "mg/L"}),
    "cutoff": (PLAIN, "min-sensitivity=0.9", {"min-sensitivity": 0.9}),
    "guarantee": (PLAIN + given("--cutoff max-fpr=0.3", cutoff="max-fpr=0.3"), "0.9", 0.9),
    "cost_fp": (PLAIN, "2.5", 2.5),
    "cost_fn": (PLAIN, "visits", "visits"),
    "prevalence": (PLAIN, "0.1", 0.1),
    "level": (PLAIN, "90%", 0.9),
    "auc_interval": (PLAIN, "delong", "delong"),
    "proportions": (PLAIN, "clopper-pearson", "clopper-pearson"),
    "resamples": (PLAIN, "300", 300),
    "seed": (PLAIN, "7", np.int64(7)),
    "partial": (PLAIN, "specificity=0.8,1", {"specificity": (0.8, 1)}),
    "reference": (TWO, "b", "b"),
    "columns": (PLAIN, "auc,ppv", ["auc", "ppv"]),
    "apply": (PLAIN, "study.csv", "study.csv"),
    "apply_second": (NEGATIVES + given("--apply positives.csv", apply="positives.csv"), *["negatives.csv"] * 2),
    "apply_score": (TWO + given("--apply study.csv", apply="study.csv"), "b", "b"),
    "apply_threshold": (APPLY, "0.4", 0.4),
    "active": (TWO, "b", "b"),
    "pin": (PLAIN, ['"low, safe",a,0.1', "high,a,0.9"], [("low, safe", "a", 0.1), ("high", "a", 0.9)]),
    "view": (PLAIN, "pr", "pr"),
    "measures": (PLAIN, "ppv,npv", ["ppv", "npv"]),
    "width": (PLAIN, "90.5", 90.5),
    "height": (PLAIN, "90", 90),
    "dpi": (PLAIN, "150", 150),
    "font_size": (PLAIN, "11", 11),
    "title": (PLAIN, 'It\'s "$5"', 'It\'s "$5"'),
    "x_label": (PLAIN, "--x", "--x"),
    "y_label": (PLAIN, "灵敏度", "灵敏度"),
    "name": (PLAIN, "a=k=2", {"a": "k=2"}),
    "colour": (PLAIN, "a=#102030", {"a": "#102030"}),
    "line_width": (PLAIN, "a=2.5", {"a": 2.5}),
    "dash": (PLAIN, "a=dotted", {"a": "dotted"}),
    "legend": (PLAIN, "below", "below"),
    "threshold_labels": (PLAIN, "all", "all"),
    "panel": (TWO, ["roc", "pr,score=b"], ["roc", "pr,score=b"]),
    "panel_columns": (PLAIN, "2", 2),
    "export_language": (PLAIN, "zh_CN", "zh_CN"),
    "leave_out": (PLAIN, "3,5", [3, 5]),
    "require": (PLAIN, ["auc>=0.6", "ppv.low>=0.99"], ["auc>=0.6", "ppv.low>=0.99"]),
    "rule": (PLAIN, "sql", "sql"),
    "export": (PLAIN, ["one.csv", "two.tsv"], ["one.csv", "two.tsv"]),
    "table": (TABLE, "summary", "summary"),
    "at": (TABLE, "0.2,0.4", np.array([0.2, 0.4])),
    "intervals": (TABLE, "", True),
    "preset": (PLAIN, "slide", "slide"),
    "report_rows": (REPORT, "", True),
    "report_folders": (REPORT, "", True),
    "analysis": (PROJECT, "first", "first"),
    "duplicate": (PROJECT, "third", "third"),
    "rename": (PROJECT + given("--analysis second", analysis="second"), "renamed", "renamed"),
    "delete": (PROJECT, "first", ["first"]),
    "language": (PLAIN, "zh_CN", "zh_CN"),
}
READING = {
    "sheet": (".xlsx", "second", "second"),
    "encoding": (".csv", "gbk", "gbk"),
    "separator": (".tsv", "tab", "\t"),
    "decimal": ("-commas.csv", ",", ","),
    "header": (".csv", "1", 1),
    "transpose": ("-turned.csv", "", True),
}
for name, (ending, words, value) in READING.items():
    SAMPLES[name] = (PLAIN + given("", f"study{ending}"), words, value)
    for option, stem, beside in (
        ("negatives", "negatives", SCORE + given("", "positives.csv")),
        ("labels", "study", PLAIN + given("", "scores.csv")),
        ("apply", "study", PLAIN),
        ("apply_second", "negatives", SAMPLES["apply_second"][0]),
    ):
        second = given(f"{OPTIONS[option].flag} {stem}{ending}", **{option: stem + ending})
        SAMPLES[f"{option}_{name}"] = (beside + second, words, value)
SAMPLES |= {name: (TWO, "", True) for name, option in OPTIONS.items() if option.type is bool and name not in SAMPLES}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, random, rows = tmp_path_factory.mktemp("options"), np.random.default_rng(0), 120
    y = random.integers(0, 2, rows)
    a, b = (np.round(0.3 * y + 0.7 * random.random(rows), 4) for _score in "ab")
    study = pd.DataFrame({"case": [f"c{row}" for row in range(rows)], "y": y, "a": a, "b": b})
    whole = study.assign(
        stage=random.integers(1, 4, rows),
        visits=random.integers(1, 5, rows),
        months=random.integers(1, 40, rows),
        person=[f"p{row // 2}" for row in range(rows)],
        guess=(a > 0.5).astype(int),
        sure=np.maximum(a, 1 - a),
        share=[f"{value:.1%}" for value in a],
        grade=random.choice(["a,b", ">=5", "top"], rows),
        assay=[str(value) if value > 0.1 else "faint" for value in a],
        site=random.choice(["St Mary's", "north"], rows),
        arm=random.choice(["x", "z"], rows),
        ward=random.choice(["east", "west", ""], rows),
        day=[f"0{day}/0{month}/2024" for day, month in random.integers(1, 9, (rows, 2))],
    )
    for stem, table in (("study", study), ("negatives", study[y == 0][["case", "a"]])):
        table.to_csv(folder / f"{stem}.csv", index=False)
        table.to_csv(folder / f"{stem}.tsv", index=False, sep="\t")
        table.to_csv(folder / f"{stem}-commas.csv", index=False, sep=";", decimal=",")
        table.set_index("case").astype(object).T.to_csv(folder / f"{stem}-turned.csv")
        with pd.ExcelWriter(folder / f"{stem}.xlsx") as book:
            table[:9].to_excel(book, sheet_name="first", index=False)
            table.to_excel(book, sheet_name="second", index=False)
    whole.to_parquet(folder / "study.parquet")
    study[y == 1][["case", "a"]].to_csv(folder / "positives.csv", index=False)
    study[["case", "a"]].to_csv(folder / "scores.csv", index=False)
    whole.assign(y=y[::2].repeat(2))[["person", "y", "a"]].to_csv(folder / "events.csv", index=False)
    project = folder / "study.rocproj"
    roccore.analyze(folder / "study.csv", label="y", score="a", rename="first", export=project)
    roccore.analyze(project, duplicate="second", score="b", export=project)
    return folder


@pytest.fixture
def command(folder, monkeypatch, capsys):
    def run(words):
        code = main(["analyze", *words])
        set_language("en")
        printed = capsys.readouterr()
        assert code in (0, 1) and printed.out, printed.err
        return printed.out

    monkeypatch.chdir(folder)
    return run


def check_copies(results, command, **output):
    """`output` has the options that only shape what is printed, and so are no part of what is on screen."""
    analysis, flags = results._analysis, [OPTIONS[name].flag for name, value in output.items() if value is True]
    flags += ["--language", output.get("language", "en"), *(f"--require={each}" for each in output.get("require", ()))]
    again = eval(results.code, {"roccore": SimpleNamespace(analyze=partial(roccore.analyze, **output))})
    assert again.to_dict() == results.to_dict()
    assert again._analysis.settings.figure == analysis.settings.figure
    assert again._analysis.settings.display == analysis.settings.display
    assert again.code == results.code
    assert json.loads(command([*arguments(analysis, folders=True), *flags, "--json"])) == results.to_dict()


@pytest.mark.parametrize("name", OPTIONS)
def test_the_command_the_keyword_and_the_copies_give_the_same_json(name, command):
    assert name in SAMPLES, f"The option {name} has no sample value. Add a row for it to SAMPLES in {__file__}."
    option, (beside, texts, value) = OPTIONS[name], SAMPLES[name]
    texts = texts if isinstance(texts, list) else [texts]
    own = [option.flag] if option.type is bool else [word for text in texts for word in (option.flag, text)]
    words = [beside.file, *shlex.split(beside.words), *own]

    results = roccore.analyze(beside.file, **beside.keywords, **{name: value})
    if name == "rule":
        assert command(words).strip() == str(results).strip()
    else:
        assert json.loads(command([*words, "--json"])) == results.to_dict()
    if option not in OUTPUT_OPTIONS:
        assert f"{name}=" in results.code
    check_copies(results, command, **({name: value} if name in ("validate", "language", "require") else {}))


def test_several_files_with_options_of_their_own(command):
    results = roccore.analyze([("study.csv", {"score": "b"}), "study.tsv"], label="y", score="a", level=0.9)
    words = "study.csv --label y --score b --and study.tsv --label y --score a --level 0.9 --json"
    assert json.loads(command(words.split())) == results.to_dict()
    check_copies(results, command)


def test_the_typed_keywords_are_those_of_the_table():
    is_current = keyword_types.TARGET.read_text("utf-8") == keyword_types.source()
    assert is_current, "The table of options has changed. Run: python packaging/keyword_types.py"


@pytest.mark.parametrize("title", ['"a" & $b', '"%a%" & $b'])
def test_the_command_runs_in_the_platforms_own_shell(command, title):
    if "%" in title and sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("Wine has its own Command Prompt, which keeps the carets that protect a percent sign")
    results = roccore.analyze("study.parquet", label="y", score="a", where=["stage>=2", "site=St Mary's"], title=title)
    line = reproducing_command(results._analysis, folders=True).removeprefix("roccore")
    start = f'"{sys.executable}" -c "import sys; print(ascii(sys.argv[2:]))"'
    heard = subprocess.run(start + line, shell=True, capture_output=True, text=True, check=True).stdout
    assert heard.strip() == ascii(arguments(results._analysis, folders=True))


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\data\a.csv", r"C:\data\a.csv"),
        ("stage>=3", '"stage>=3"'),
        ("St Mary's", '"St Mary\'s"'),
        ("", '""'),
        ("a,b", '"a,b"'),
        ("C:\\my data\\", '"C:\\my data\\\\"'),
        ('"a" & b', '"""a"" & b"'),
        ("max-fpr=5%", '"max-fpr=5%"'),
        ("%PATH%", '""^%"PATH"^%""'),
    ],
)
def test_quoting_for_windows(word, quoted):
    assert quoted_for_windows(word) == quoted
