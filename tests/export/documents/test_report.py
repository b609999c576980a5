import json
import os
import re
import shlex
import sys
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from roccore.cli import main
from roccore.export import ExportOptions, export
from roccore.options.shell import quoted_for_windows
from roccore.present.methods import methods
from roccore.settings import Costs, File, Holdout, Methods
from roccore.version import VERSION


class Report(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source = path.read_text(encoding="utf-8")
        self.tags, self.links, self.rows, self.texts = set(), [], [], {}
        self._tag = self._section = None
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self._tag = tag
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.rows += [[]] if tag == "tr" else []

    def handle_endtag(self, tag):
        self._tag = None

    def handle_data(self, data):
        self.texts.setdefault(self._tag, []).append(data)
        if self._tag in ("td", "th", "b"):
            self.rows[-1].append(data)


@pytest.fixture
def report(tmp_path):
    def write(analysis, **options):
        export(analysis, tmp_path / "report.html", ExportOptions(**options))
        return Report(tmp_path / "report.html")

    return write


def test_numbers_privacy_and_the_command(clinic, clinic_path, report, monkeypatch, capsys):
    settings = {"methods": Methods(resamples=100), "classic_intervals": True}
    page = report(clinic(scores=("risk", "marker"), settings=settings))
    assert ["Truly positive", "True positives", "71", "False negatives", "18"] in page.rows
    assert ["Sensitivity (recall)", "0.798", "0.703 – 0.868", "Wilson score"] in page.rows
    assert ["Classic DeLong interval", "0.869 – 0.944", "0.772 – 0.877"] in page.rows
    assert ["risk", "Read", "240", "89", "151"] in page.rows
    assert page.source.count("Classic intervals, which ignore the choice.") == 2
    assert len(page.links) == 3
    assert all(link.startswith("data:image/svg+xml;base64,") for link in page.links)
    assert not re.search(r"ward7|south|https?://|<script", page.source)

    monkeypatch.chdir(clinic_path.parent)
    assert main([*shlex.split(page.texts["pre"][0])[1:], "--json"]) == 0
    curves = json.loads(capsys.readouterr().out)["curves"]
    assert [(curve["score"], curve["point"]["tp"]) for curve in curves] == [("risk", 71), ("marker", 69)]


def test_rows_and_folders_when_asked(analyse, table_file, report, tmp_path):
    columns = {"who": list("abcdefg"), "y": [0, 0, 0, 1, 1, 1, 0], "s": [0.6, 0.9, 0.1, 0.8, 0.4, 0.2, ""]}
    analysis = analyse(table_file(columns), label="y", scores=("s",), threshold="0.5")
    page = report(analysis, report_rows=True, report_folders=True)
    assert [(row[2], row[1]) for row in page.rows[-4:]] == [("b", "FP"), ("a", "FP"), ("f", "FN"), ("e", "FN")]
    assert f"{tmp_path}{os.sep}data.csv" in page.texts["pre"][0]


def test_names_stay_text(hostile, hostile_names, report):
    page = report(
        replace(hostile, settings=replace(hostile.settings, methods=Methods(resamples=100))), report_rows=True
    )
    assert set(hostile_names) <= set(page.texts["td"])
    if sys.platform == "win32":
        assert all(quoted_for_windows(name) in page.texts["pre"][0] for name in hostile_names)
    else:
        assert set(hostile_names) <= set(shlex.split(page.texts["pre"][0]))
    assert "r" not in page.tags
    assert "x" not in page.texts["b"]


def test_methods_say_where_the_threshold_came_from(clinic):
    chosen = " ".join(methods(clinic(settings={"cutoff": "max-fpr=0.1", "guarantee": 0.95})))
    typed = " ".join(methods(clinic(threshold="0.5")))
    for words in ("not fixed in advance", "FPR at most 10%", "with 95% confidence", "all 240 rows", VERSION):
        assert words in chosen
    assert "risk ≥ 0.5. The analyst set this by hand" in typed
    for words in ("optimistic", "compared", "weights", "cluster", "left out"):
        assert words not in typed


def test_methods_follow_the_settings(clinic, clinic_path):
    settings = {
        "methods": Methods(0.9, "clopper-pearson", "bootstrap", 200, 7),
        "costs": Costs(1, 5, 0.02),
        "holdout": Holdout(File(str(clinic_path))),
    }
    text = " ".join(methods(clinic(scores=("risk", "albumin", "marker"), weight="weight", settings=settings)))
    for words in (
        "at 90%",
        "Clopper-Pearson",
        "AUC interval: Stratified percentile bootstrap",
        "200 resamples with seed 7",
        "226 of 240 rows",
        "No score: 14",
        "sampling weights in “weight”",
        "Paired DeLong test",
        "all 3 comparisons",
        "prevalence of 2%",
        "false negative 5",
        "applied unchanged",
    ):
        assert words in text
