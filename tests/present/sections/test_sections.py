"""Every row of the list of sections, in every output."""

import html
import json
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from roccore.analysis import Analyzer, edits
from roccore.cli.summary import summary
from roccore.export import ExportOptions, export
from roccore.present.json_document import document
from roccore.present.methods import methods
from roccore.present.sections import SECTIONS, TABLES, TABS, table_name
from roccore.present.views import VIEWS
from roccore.settings import File, Holdout, Settings, Source

KEYS = [section.key for section in SECTIONS]
each_section = pytest.mark.parametrize("section", SECTIONS, ids=KEYS)


@pytest.fixture(scope="module")
def analyses(tmp_path_factory):
    """A plain one, and others that between them have something for every section. The data is synthetic."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("sections") / "study.csv"
    lines = ["sick,kind,site,level,a,b,c,p_cat,p_dog,p_fox,late"]
    for row in range(90):
        scores = [3 * random.normal(row % 2), *(random.random(3) * 0.7 + 0.3 * (row % 2)), *random.dirichlet([1] * 3)]
        cells = [row % 2, ("cat", "dog", "fox")[row % 3], "xy"[row < 40], *np.round(scores, 4), int(row > 50)]
        lines.append(",".join(map(str, cells)))
    path.write_text("\n".join(lines))
    file, analyzer = File(str(path)), Analyzer()

    def run(label, scores, group=None, **more):
        settings = Settings(sources=(Source(file, label=label, scores=scores, group=group),), **more)
        return analyzer.run(edits.with_methods(settings, resamples=100))

    full = run(
        "sick", ("a", "b", "c"), "site", holdout=Holdout(file), requirements=("auc>=0.6",), llr=True, slices=True
    )
    full = analyzer.run(edits.with_source(edits.pinned(full.settings, full.operating), 0, screen=True))
    full = analyzer.run(
        edits.with_source(edits.with_display(full.settings, binormal=True), 0, zones={"a": ("0.4", "eer")})
    )
    split = Source(file, label="sick", scores=("a",), develop_on="site=x", fold="kind")
    split = analyzer.run(edits.with_methods(Settings(sources=(split,)), resamples=100))
    combined = Source(file, label="sick", cost_fn="p_dog", combinations={"both": ("a", "level", "site")})
    combined = analyzer.run(edits.with_methods(Settings(sources=(combined,)), resamples=100))
    followed = Source(file, label="sick", scores=("a",), time="p_cat", horizons=(0.3,))
    followed = analyzer.run(edits.with_methods(Settings(sources=(followed,)), resamples=100))
    truths = Source(file, label="sick", truths=("sick", "late"), scores=("a", "b"))
    truths = analyzer.run(edits.with_methods(Settings(sources=(truths,)), resamples=100))
    return run("sick", ("level",)), full, run("kind", ("p_cat", "p_dog", "p_fox")), truths, split, combined, followed


@pytest.fixture
def analysis(section, analyses):
    return next(each for each in analyses[1:] if section.why_not(each) is None)


@pytest.fixture(scope="module")
def files(analyses, tmp_path_factory):
    """For each analysis, its workbook's tabs and its report."""
    folder, found = tmp_path_factory.mktemp("exports"), {}
    for each in analyses[1:]:
        for name in ("all.xlsx", "all.html"):
            export(each, str(folder / name), ExportOptions())
        report = html.unescape((folder / "all.html").read_text(encoding="utf-8"))
        found[each] = openpyxl.load_workbook(folder / "all.xlsx").sheetnames, report
    return found


def test_keys_are_unique_and_views_exist():
    tables = [table.key for section in SECTIONS for table in section.tables]
    assert len(set(KEYS)) == len(KEYS) and len({*tables, "thresholds", "rows"}) == len(tables) + 2
    assert {section.view for section in SECTIONS} <= {None, *VIEWS}


def test_no_section_overwrites_the_json_of_another(analyses):
    full = analyses[1]
    for keys in (
        [key for section in SECTIONS for key in section.json(full)],
        [key for section in SECTIONS for key in section.curve_json(full, full.active)],
    ):
        assert len(set(keys)) == len(keys)


def test_a_plain_file_has_few_tabs(analyses):
    shown = [tab.key for tab in TABS if tab.why_not(analyses[0]) is None]
    assert shown == ["summary", "measures", "validation", "fixed-rates"]


@each_section
def test_a_section_that_does_not_apply_has_no_tables_and_keeps_its_json_keys(section, analyses, analysis):
    for each in analyses:
        assert section.json(each).keys() == section.json(analysis).keys()
        if section.why_not(each):
            assert not any(table.make(each) for table in section.tables)


@each_section
def test_a_section_is_in_every_output(section, analysis, files, tmp_path):
    tabs, report = files[analysis]
    printed = summary(analysis, requested=KEYS)
    in_window = [table.key for tab in TABS for table in tab.tables(analysis)]
    for table in section.tables:
        sheet = table.make(analysis)
        assert sheet.key == table.key and sheet.shown_rows()
        assert (table.key in in_window) == ("window" in table.outputs)
        assert (table_name(table.key) in tabs) if "files" in table.outputs else table.key not in TABLES
        assert (f'<section id="{table.key}">' in report) == ("report" in table.outputs)
        assert not table.printed or table.printed(analysis).title in printed
        if "files" in table.outputs:
            export(analysis, str(tmp_path / "table.csv"), ExportOptions(table=table.key))
            assert (tmp_path / "table.csv").read_text(encoding="utf-8-sig").startswith(sheet.fields[0].key)
    found = json.loads(json.dumps(document(analysis, requested=KEYS), allow_nan=False))
    assert section.json(analysis).keys() <= found.keys()
    assert section.curve_json(analysis, analysis.active).keys() <= (found["overall"] or found["curves"])[0].keys()
    assert all(sentence in " ".join(methods(analysis)) and sentence in report for sentence in section.methods(analysis))


@each_section
def test_the_command_leaves_out_only_what_waits_for_a_request(section, analysis):
    text = summary(analysis)
    for table in section.tables:
        assert not table.printed or (table.printed(analysis).title in text) != section.on_request
    found = document(analysis)
    for key in section.curve_json(analysis, analysis.active):
        assert (key in (found["overall"] or found["curves"])[0]) != section.on_request


@each_section
def test_the_window_is_told_the_truth_about_each_table(section, analysis):
    moved = replace(analysis, settings=edits.with_threshold(analysis.settings, analysis.active.key, "0.9"))
    for table in section.tables:
        make = table.in_window or table.make
        sheet = make(analysis)
        assert set(table.columns) <= {field.key for field in sheet.shown_fields}
        assert len(sheet.edits) == len(sheet.rows) * bool(table.click_hint)
        assert all(Analyzer().run(edit(analysis.settings)).results for edit in sheet.edits)
        assert not table.preview or table.preview(analysis).shown(table.columns)[0] == sheet.shown(table.columns)[0]
        assert table.updates != "with-curves" or make(moved).shown_rows() == sheet.shown_rows()
