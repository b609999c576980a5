import json
import os
import re
import subprocess
import sys
from string import Formatter

import polib
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMenu, QTabBar, QTableView, QWidget

from app import widgets
from app.plots.tabs import TABS
from app.shell import language
from app.shell.actions import NUMBERED_VIEWS
from app.state import preferences
from roccore.cli import main
from roccore.i18n import _
from roccore.present.views import VIEWS
from roccore.resources import resource
from tests.app.driving import (
    answer_file_dialog,
    choose,
    click,
    matrix_on_screen,
    open_dialog,
    open_tab,
    press,
    tabs_that_apply,
    type_into,
)
from tests.support import CASES, CLINIC, read_rows

SYMBOLS = {"TP", "FP", "TN", "FN", "TPR", "FPR", "NPV", "e", "inf"}
# Refusals quote these as words to type, which does not make them Chinese anywhere else.
OPTION_WORDS = {"higher", "lower", "low", "high", "positive", "scores", "sensitivity", "specificity", "default"}
TEXT_PROPERTIES = ("text", "plainText", "placeholderText", "toolTip", "accessibleName", "windowTitle")


@pytest.fixture(scope="module")
def english_in():
    """Those texts that have a word which is no symbol, no name from the file, and not kept by any translation."""
    translations = [entry.msgstr for entry in polib.pofile(str(resource("locale", "zh_CN.po")))]
    kept = [literal for text in translations for literal, *_field in Formatter().parse(text)]
    names = [CLINIC.name, CLINIC.read_text(encoding="utf-8")]
    known = (SYMBOLS | set(re.findall("[A-Za-z]+", " ".join(kept + names)))) - OPTION_WORDS

    def find(texts):
        return sorted({text for text in texts if set(re.findall("[A-Za-z]+", without_tags(text))) - known})

    return find


@pytest.fixture
def chinese(request):
    """A window that starts in Chinese."""
    language.speak("zh_CN")
    return request.getfixturevalue("window")


@pytest.fixture
def marked(chinese, load):
    load(chinese.session, CLINIC, scores=("risk", "marker"), group="site")
    return chinese


@pytest.fixture
def analyze(capsys):
    def run(*words, speaking="zh_CN"):
        code = main(["analyze", *map(str, words), "--language", speaking])
        out, err = capsys.readouterr()
        return err if code else out

    return run


def without_tags(text):
    return re.sub(r"</?[a-z][^>]*>|&#?\w+;", " ", text)


def texts_on(root, tables=True):
    """What can be seen, pointed at or heard from a screen reader."""
    for widget in (root, *root.findChildren(QWidget)):
        if not widget.isVisible():
            continue
        yield from filter(None, map(widget.property, TEXT_PROPERTIES))
        if isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QTableView) and tables:
            yield from texts_in(widget.model())


def texts_in(model):
    for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
        for column in range(model.columnCount()):
            cells = [model.index(row, column).data(role) for row in range(min(model.rowCount(), 20))]
            yield from map(str, filter(None, [model.headerData(column, Qt.Orientation.Horizontal, role), *cells]))


def titles(window):
    return [action.text() for action in window.menuBar().actions()]


def pick(window, *path):
    """Click a menu's title, and press Enter on each entry."""
    menu = window.menuBar()
    for text in path:
        [action] = [each for each in menu.actions() if each.text() == text]
        if isinstance(menu, QMenu):
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)
        else:
            click(menu, menu.actionGeometry(action).center())
        menu = action.menu()
        assert menu is None or menu.isVisible()
    window.activateWindow()


def figure_words(svg):
    return re.findall("<text[^>]*>([^<]+)</text>", svg)


def test_a_file_opens_after_the_language_was_switched(window, load, settle):
    load(window.session, CLINIC, scores=("marker",))
    pick(window, "&View", "Language", "简体中文")
    settle(window.session)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    load(window.session, CLINIC, scores=("risk",))
    assert window.workspace.readout.threshold.score.text() == "risk"


def test_the_view_menu_switches_language_and_keeps_the_analysis(window, load, settle):
    load(window.session, CLINIC, scores=("marker", "albumin"))
    type_into(window.workspace.readout.threshold.box, "3.5")
    settle(window.session)
    before = window.session.analysis.settings, matrix_on_screen(window)

    pick(window, "&View", "Language", "简体中文")
    settle(window.session)
    assert titles(window) == ["文件(&F)", "编辑(&E)", "分析(&A)", "视图(&V)", "帮助(&H)"]
    assert window.workspace.readout.measures.table.view.text_at(0, 0) == "灵敏度（召回率）"
    assert any("方向相反" in text for text in window.messages.texts)
    assert (window.session.analysis.settings, matrix_on_screen(window)) == before
    assert preferences.language() == "zh_CN"

    pick(window, "视图(&V)", "语言 (Language)", "English")
    settle(window.session)
    assert titles(window) == ["&File", "&Edit", "&Analyse", "&View", "&Help"]
    assert any("runs backwards" in text for text in window.messages.texts)
    assert (window.session.analysis.settings, matrix_on_screen(window)) == before


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's language is not in the environment")
@pytest.mark.parametrize(
    ("system", "chosen", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "", "文件(&F) 取消"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "zh_CN:en"}, "", "文件(&F) 取消"),
        ({"LANG": "de_DE.UTF-8"}, "", "&File Cancel"),
        ({"LANG": "zh_CN.UTF-8"}, "en", "&File Cancel"),
    ],
)
def test_the_systems_language_is_followed_until_one_is_chosen(tmp_path, system, chosen, expected):
    script = f"""
from app.shell import application
from app.state import preferences
from roccore.i18n import _
preferences.remember("language", {chosen!r})
print(application.Application().translate("QPlatformTheme", "Cancel"), _("&File"))
"""
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("LANG", "LC_"))}
    environment = {**plain, **system, "ROC_EXPLORER_HOME": str(tmp_path), "PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert done.stdout.decode().split()[::-1] == expected.split()


def test_an_english_window_is_noticed(window, load, english_in):
    load(window.session, CLINIC)
    assert {"Sensitivity (recall)", "Called positive", "All measures", "Best Youden J"} <= {
        *english_in(texts_on(window))
    }


def test_the_empty_window_and_the_menus_are_chinese(chinese, english_in):
    texts = [text for text in texts_on(chinese) if "CC BY" not in text]  # a sample's source is cited as published
    for menu in chinese.findChildren(QMenu):
        menu.aboutToShow.emit()
        texts += [action.text() for action in menu.actions()]
    assert "跟随系统" in texts and english_in(texts) == ["English"]


def test_every_tab_is_chinese(marked, settle, english_in):
    choose(marked.workspace.readout.threshold.rule, "灵敏度不低于")
    settle(marked.session)
    marked.workspace.pin()
    choose(open_tab(marked, "summary").controls.focus, "按特异度范围")
    click(open_tab(marked, "costs").other_prevalence)
    click(open_tab(marked, "validation").controls.choose)
    answer_file_dialog(marked, CLINIC)
    settle(marked.session)
    texts = []
    for key in tabs_that_apply(marked):
        open_tab(marked, key)
        settle(marked.session)
        texts += texts_on(marked)
    assert {"约登指数", "部分 AUC", "袋外", "AUC 差异", "标记 1", "行号"} <= {*texts}
    assert english_in(texts) == []


def test_every_view_is_chinese(marked, settle, english_in):
    tabs = marked.workspace.plots.findChild(QTabBar)
    for index, view in enumerate(TABS):  # a view's tab may be under More
        if view in NUMBERED_VIEWS:
            press(marked, Qt.Key(Qt.Key.Key_1 + NUMBERED_VIEWS.index(view)), Qt.KeyboardModifier.ControlModifier)
        else:
            pick(marked, "视图(&V)", _(VIEWS[view].title))
        settle(marked.session)
        assert tabs.currentIndex() == index and english_in(texts_on(marked.workspace.plots)) == []


@pytest.mark.parametrize("command", ["options", "export", "export-table", "report", "account", "about"])
def test_dialogs_are_chinese(marked, settle, english_in, command):
    marked.commands.by_key[command].trigger()
    settle(marked.session)
    dialog = open_dialog(marked)
    for fold in dialog.findChildren(widgets.Fold):
        fold.heading.setChecked(True)
    QApplication.processEvents()
    # The previewed table has the headers that are meant for programs, and the report ends with a command.
    texts = [text.partition("roccore analyze")[0] for text in texts_on(dialog, tables=command != "export-table")]
    offers_languages = command in ("export", "export-table", "report")  # each under its own name
    assert english_in(texts) == (["English"] if offers_languages else [])
    dialog.close()


@pytest.mark.parametrize(
    "view", ["roc", "pr", "det", "distribution", "threshold", "calibration", "net-benefit", "matrix"]
)
def test_figures_are_chinese(analyze, english_in, tmp_path, view):
    analyze(CLINIC, "--score", "risk", "--view", view, "--export", tmp_path / "figure.svg")
    words = figure_words((tmp_path / "figure.svg").read_text(encoding="utf-8"))
    assert not "".join(words).isascii() and english_in(words) == []


def test_the_report_is_chinese(analyze, english_in, tmp_path):
    options = ["--score", "risk", "--score", "albumin", "--group", "site", "--apply", CLINIC, "--report-rows"]
    analyze(CLINIC, *options, "--export", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert '<html lang="zh-CN">' in page and "<h1>clinic.csv 的 ROC 分析</h1>" in page
    assert english_in(re.findall(">([^<>]+)<", page.partition("<body>")[2].partition("<pre>")[0])) == []


def test_the_report_leaves_the_files_own_words_alone(analyze, tmp_path):
    (tmp_path / "data.csv").write_text("label,score,decision\n0,0.9,positive\n1,0.8,later\n0,0.1,later\n")
    options = ["--label", "label", "--score", "score", "--threshold", "0.5", "--report-rows"]
    analyze(tmp_path / "data.csv", *options, "--export", tmp_path / "report.html")
    table = (tmp_path / "report.html").read_text(encoding="utf-8").partition('id="rows"')[2].partition("</table>")[0]
    cells = re.findall("<t[hd][^>]*>([^<]+)</t", table)
    assert cells[:5] == ["行号", "结果", "label", "score", "decision"]
    assert cells[5:] == ["2", "FP", "0", "0.9", "positive"]


def test_a_refusal_is_chinese(analyze):
    assert "绘制曲线需要同时有阳性行和阴性行。" in analyze(CASES / "one_class.csv")


def test_json_keys_stay_english(analyze):
    def keys(speaking):
        found = []
        text = analyze(CLINIC, "--score", "risk", "--score", "albumin", "--group", "site", "--json", speaking=speaking)
        json.loads(text, object_hook=found.extend)
        return found

    assert "auc" in keys("zh_CN") == keys("en")


@pytest.mark.parametrize("table", ["thresholds", "rows", "summary", "measures", "comparisons", "groups", "account"])
def test_csv_headers_stay_english(analyze, tmp_path, table):
    def headers(speaking):
        path = tmp_path / f"{speaking}.csv"
        options = ["--score", "risk", "--score", "marker", "--group", "site", "--table", table]
        analyze(CLINIC, *options, "--export", path, speaking=speaking)
        return list(read_rows(path)[0])

    assert headers("zh_CN") == headers("en")
