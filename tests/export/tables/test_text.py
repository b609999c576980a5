import csv
import html
import io
import math
import re
import shutil
import subprocess

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from roccore.export import export
from roccore.export.tables.streaming import LongTable, write_delimited
from roccore.export.tables.text import as_latex, as_markdown, as_tsv, inert, operating_point
from roccore.present.sheet import Field, Sheet

FIELDS = [
    Field("name", "Name"),
    Field("value", "Value", "rate"),
    Field("low", "Interval", "rate"),
    Field("high", "", "rate"),
]


def sheet_of(names):
    return Sheet("test", "At x ≥ 50%", FIELDS, [[name, -1 / 3, math.nan, None] for name in names], "A_note")


def test_tsv_has_every_digit_and_no_formula():
    names = ["=1+2", "@A1", "+x", " -A1", "-1.5e3", "-", "a\tb", 'say "x"', "two\nlines", "old\rmac", "风险"]
    header, *rows = csv.reader(io.StringIO(as_tsv(sheet_of(names)), newline=""), delimiter="\t")
    assert header == ["name", "value", "low", "high"]
    assert [row[0] for row in rows] == ["'=1+2", "'@A1", "'+x", "' -A1", *names[4:]]
    assert {(float(row[1]), *row[2:]) for row in rows} == {(-1 / 3, "", "")}


@given(st.lists(st.text('=+-@ \t\r\n1.e%"a,风', min_size=1, max_size=6), min_size=1, max_size=20))
def test_long_tables_guard_text_as_small_ones_do(texts):
    stream = io.BytesIO()
    write_delimited(LongTable("", lambda: iter([pa.table({"=a": texts})])), stream, ",")
    rows = list(csv.reader(io.StringIO(stream.getvalue().decode("utf-8-sig"), newline="")))
    assert rows == [["'=a"], *([inert(text)] for text in texts)]


def test_markdown_shows_names_as_they_are(hostile_names):
    names = [*hostile_names, "`a` **b** ![c](d) &amp; ~~e~~", "two\nlines"]
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(as_markdown(sheet_of(names)))
    cells = re.findall(r"<td[^>]*>(.*?)</td>", page)
    assert cells[::3] == [html.escape(name).replace("&#x27;", "'").replace("\n", "<br>") for name in names]
    assert cells[1:3] == ["−0.333", "undefined"]


def test_latex_escapes():
    text = as_latex(sheet_of(["$x^$ & 5%", r"\input{a}", "[a]", "a--b|c"]))
    for escaped in (r"\$x{\textasciicircum}\$ \& 5\% &", r"{\textbackslash}input\{a\}", "{}[a]", r"a-{}-b\textbar{}c"):
        assert escaped in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_without_packages(tmp_path, hostile_names):
    table = as_latex(
        sheet_of(["[a]", "*b", "TNF-α", *(name for name in hostile_names if name.isascii() and "$" not in name)])
    )
    (tmp_path / "a.tex").write_text(r"\documentclass{article}\begin{document}" + table + r"\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, capture_output=True, input=b"")


def test_operating_point_is_a_row_of_the_threshold_table(clinic, tmp_path):
    analysis = clinic()
    export(analysis, tmp_path / "a.tsv")
    table = [line.split("\t") for line in (tmp_path / "a.tsv").read_text().splitlines()]
    header, values = (line.split("\t") for line in operating_point(analysis).split("\n"))
    assert header == table[0]
    assert header[:7] == ["threshold", "tp", "fp", "tn", "fn", "tpr", "fpr"]
    assert values[1:5] == ["71", "18", "133", "18"]
    assert [list(map(float, row)) for row in table[1:] if row[0] == values[0]] == [list(map(float, values))]
