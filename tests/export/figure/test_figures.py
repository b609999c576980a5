import base64
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image
from pyarrow import parquet
from pypdf import PdfReader

from roccore.errors import InputError
from roccore.export import export
from roccore.export.figure import render
from roccore.export.figure.fonts import fonts_for
from roccore.options.presets import PRESETS
from roccore.present.plot.figure import Line
from roccore.present.views import VIEWS
from roccore.settings import Display, FigureStyle


def styled(analysis, view="roc", style=None, **changes):
    figure = replace(style or FigureStyle(dpi=100), **changes)
    return replace(analysis, settings=replace(analysis.settings, figure=figure, display=Display(view, band=False)))


def svg_texts(data):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(data).findall(".//{*}text")]


@pytest.mark.parametrize(("ending", "kind"), [(".png", "PNG"), (".TIFF", "TIFF")])
def test_an_image_has_the_chosen_size_and_no_alpha(clinic, tmp_path, ending, kind):
    export(styled(clinic(), width_mm=85, height_mm=60.5, dpi=300, font_size=7), tmp_path / f"a{ending}")
    with Image.open(tmp_path / f"a{ending}") as image:
        assert (image.format, image.size, image.mode) == (kind, (1004, 715), "RGB")
        assert round(image.info["dpi"][0]) == 300


def test_pdf_has_live_text_in_embedded_fonts(clinic, tmp_path):
    export(
        styled(clinic(), matrix_beside=True, crosshair=True, title="$x^$ <b>x</b> =1+2", width_mm=175),
        tmp_path / "a.pdf",
    )
    [page] = PdfReader(tmp_path / "a.pdf").pages
    assert float(page.mediabox.width) == pytest.approx(175 / 25.4 * 72)
    for words in ("$x^$ <b>x</b> =1+2", "0.907", "TP 71", "133", "79.8%"):
        assert words in page.extract_text()
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]


def test_svg_has_live_text_and_the_outlines_of_its_letters(hostile, hostile_names):
    data = render.render(styled(hostile, width_mm=250, title="one\ntwo\x00\x1b", x_label="&amp;"), "svg").data
    assert {*hostile_names, "one", "&amp;"} <= set(svg_texts(data))
    embedded = re.findall(rb"data:font/woff;base64,([^)]+)", data)
    letters = {chr(code) for font in embedded for code in TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap()}
    assert set("".join(svg_texts(data))) - letters == set(fonts_for(hostile_names).missing)


def test_words_and_switches(clinic):
    changes = {"x_label": "Across", "y_label": "Up", "curve_names": {"risk": "Our model"}}
    texts = svg_texts(render.render(styled(clinic(), marker=False, auc_in_legend=False, **changes), "svg").data)
    assert [text for text in texts if not re.fullmatch(r"[\d.]+", text)] == ["Across", "Up", "Our model"]


def test_greyscale_has_no_colour(clinic):
    data = render.render(styled(clinic(scores=("risk", "marker")), greyscale=True, matrix_beside=True), "svg").data
    assert all(len({each[:2], each[2:4], each[4:]}) == 1 for each in re.findall(rb": #([0-9a-f]{6})", data))


@pytest.mark.skipif(bool(fonts_for(["风险"]).missing), reason="no Chinese font is installed")
def test_chinese_renders(clinic, tmp_path):
    assert export(styled(clinic(), title="风险评分"), tmp_path / "a.pdf") == ()
    assert "风险评分" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


@pytest.mark.parametrize("ending", [".png", ".svg", ".pdf"])
def test_the_search_for_fonts_logs_nothing(clinic, tmp_path, caplog, ending):
    export(styled(clinic(), title="风险 \U0010fff0", font_size=9.25), tmp_path / f"a{ending}")
    assert "findfont" not in caplog.text


def test_the_user_is_told_of_a_character_that_no_font_has(clinic, tmp_path, recwarn):
    [warning] = export(styled(clinic(), title="a\U0010fff0"), tmp_path / "a.png")
    assert "\U0010fff0" in warning
    assert not recwarn


@pytest.mark.parametrize("view", VIEWS)
def test_no_text_leaves_the_page(clinic, monkeypatch, view):
    def check(page, fonts):
        renderer = FigureCanvasAgg(page.canvas).get_renderer()
        page.canvas.draw(renderer)
        for axes in page.canvas.axes:
            names = [*axes.get_xticklabels(), *axes.get_yticklabels(), axes.xaxis.label, axes.yaxis.label]
            for text in filter(Text.get_text, [*axes.texts, *(names if axes.axison else ())]):
                assert page.canvas.bbox.padded(1).count_contains(text.get_window_extent(renderer).corners()) == 4, text
        for artist in page.canvas.artists:  # the legend and its details
            assert page.canvas.bbox.padded(1).count_contains(artist.get_window_extent(renderer).corners()) == 4, artist
        return b""

    monkeypatch.setattr(render, "_svg", check)
    analysis, long = clinic(scores=("risk", "marker"), group="site"), "a long name " * 6
    for name, preset in PRESETS.items():
        words = {"title": long, "y_label": long, "curve_names": {"risk": long}}
        render.render(
            styled(analysis, view, preset.applied(FigureStyle()), matrix_beside=name == "slide", **words), "svg"
        )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"width_mm": float("nan")}, "width"),
        ({"dpi": 0}, "resolution"),
        ({"width_mm": 1000, "height_mm": 1000, "dpi": 1200}, "too large"),
        ({"width_mm": 30, "font_size": 40}, "too small"),
    ],
)
def test_impossible_sizes_are_refused(clinic, tmp_path, changes, words):
    with pytest.raises(InputError, match=words):
        export(styled(clinic(), **changes), tmp_path / "a.png")


def test_a_view_with_nothing_to_show_writes_no_file(clinic, tmp_path):
    with pytest.raises(InputError, match="probabilit"):
        export(styled(clinic(scores=("marker",)), "calibration"), tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()


def test_a_long_curve_makes_a_small_file_of_the_same_shape(analyse, tmp_path):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 400_000)
    parquet.write_table(pa.table({"y": y, "s": random.normal(y)}), tmp_path / "in.parquet")
    analysis = analyse(tmp_path / "in.parquet", label="y", scores=("s",))
    rendered = render.render(styled(analysis), "svg")
    assert len(rendered.data) < 100_000
    [line] = [layer for layer in rendered.figure.layers if isinstance(layer, Line) and layer.name]
    full = analysis.active.curve.points()
    # Turned by 45°, both are functions, and their gap is a distance on the page.
    gap = np.interp(full.fpr + full.tpr, line.x + line.y, line.y - line.x) - (full.tpr - full.fpr)
    assert np.abs(gap).max() < 1 / 1500
