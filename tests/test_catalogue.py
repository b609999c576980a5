"""The Chinese catalogue against the source. `python packaging/catalogue.py` brings its entries up to date."""

import ast
import re
import runpy
from pathlib import Path
from string import Formatter

import polib
import pytest

from roccore.i18n import _, ngettext, set_language
from roccore.resources import resource

CHINESE = re.compile("[\u4e00-\u9fff]")
# Names and symbols that Chinese texts also write in Latin letters.
KEPT = re.compile(
    "A|AP|ARFF|AUC|B|Bootstrap|Brier|CI|Clopper|DET|EER|Explorer|F|Feather|Holm|Kappa|MCC|Parquet|Pearson|ROC|UTF"
    "|Unicode|Wilson|SAS|SPSS|Stata|dpi|p|n|LR|Logit|softmax|GraphPad|Prism|Markdown|Word"
)


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(str(resource("locale", "zh_CN.po")))


@pytest.fixture(scope="module")
def pairs(catalogue):
    """Each English text with its translation. Chinese has one form, which serves for both singular and plural."""
    return [
        (english, entry.msgstr_plural[0] if entry.msgid_plural else entry.msgstr)
        for entry in catalogue
        for english in filter(None, (entry.msgid, entry.msgid_plural))
    ]


@pytest.fixture
def chinese():
    set_language("zh_CN")
    yield
    set_language("en")


def placeholders(text):
    return sorted((name, spec, cast or "") for _text, name, spec, cast in Formatter().parse(text) if name is not None)


def words(text):
    return set(re.findall("[A-Za-z]+", " ".join(literal for literal, *_field in Formatter().parse(text))))


def test_no_entry_is_missing_or_stale(catalogue):
    template = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "catalogue.py"))["template"]()
    wanted, present = ({(entry.msgid, entry.msgid_plural) for entry in each} for each in (template, catalogue))
    assert {"missing": wanted - present, "stale": present - wanted} == {"missing": set(), "stale": set()}


def test_no_entry_is_empty_fuzzy_or_obsolete(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_placeholders_and_their_formats_are_kept(pairs):
    assert [pair for pair in pairs if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_menus_keep_their_access_keys(pairs):
    assert [pair for pair in pairs if re.findall(r"&\w", pair[0]) != re.findall(r"&\w", pair[1])] == []


def test_only_names_and_symbols_stay_in_latin_letters(pairs):
    latin = [text for _english, text in pairs if not CHINESE.search(text)]
    assert [text for text in latin if not all(map(KEPT.fullmatch, words(text)))] == []


def test_punctuation_after_chinese_is_chinese(pairs):
    assert [text for _english, text in pairs if re.search(CHINESE.pattern + "[,.:;?!]", text)] == []


@pytest.mark.parametrize(
    ("english", "term"),
    [
        ("threshold", "阈值"),
        ("confusion matrix", "混淆矩阵"),
        ("sensitivity", "灵敏度"),
        ("specificity", "特异度"),
        ("prevalence", "患病率"),
        ("true positives", "真阳性"),
        ("false positives", "假阳性"),
        ("true negatives", "真阴性"),
        ("false negatives", "假阴性"),
        ("hit rate", "命中率"),
        ("fall-out", "虚警率"),
    ],
)
def test_the_fields_usual_terms_are_used(pairs, english, term):
    assert any(term in text for source, text in pairs if english in source.lower())


def test_the_header_says_who_made_it(catalogue):
    assert "language model" in catalogue.header


@pytest.mark.usefixtures("chinese")
def test_the_catalogue_is_what_the_product_speaks():
    assert (_("&File"), _("")) == ("文件(&F)", "")
    assert {ngettext("{count} row", "{count} rows", count) for count in (0, 1, 2)} == {"{count} 行"}


def test_no_text_hides_in_an_f_string():
    """Before Python 3.12, the extractor does not see it there."""
    hidden = [
        ast.unparse(call)
        for package in ("app", "roccore")
        for path in (Path(__file__).parents[1] / package).rglob("*.py")
        for string in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(string, ast.FormattedValue)
        for call in ast.walk(string)
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("_", "N_", "ngettext")
        if isinstance(call.args[0], ast.Constant)
    ]
    assert hidden == []
