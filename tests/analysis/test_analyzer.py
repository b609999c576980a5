import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roccore.analysis import Analyzer, OperatingPoint, edits, rows
from roccore.errors import InputError
from roccore.present.sections import working
from roccore.present.text import numbers
from roccore.settings import File, Pin, ScoreKey, Settings, Source
from tests.support import CLINIC, WORKED_EXAMPLE, cell_of, read_rows, write_synthetic


def settings_for(path, **source):
    return Settings((Source(File(str(path)), **source),))


def pasted(pairs, **source):
    text = "label\tscore\n" + "".join(f"{label}\t{score}\n" for label, score in pairs)
    return Analyzer().run(Settings((Source(File(pasted=text), **source),)))


def test_changes_of_view_need_neither_the_file_nor_another_sort(tmp_path):
    path = write_synthetic(tmp_path / "scores.csv", 20_000)
    analyzer, key = Analyzer(interactive=True), ScoreKey(0, "score")
    first = analyzer.run(settings_for(path))
    analyzer.keep(first)
    path.unlink()
    flipped = analyzer.run(edits.flipped(first.settings, key))
    swapped = analyzer.run(edits.with_positive(first.settings, 0, first.datasets[0], "0"))
    other = analyzer.run(edits.activated(edits.with_source(first.settings, 0, group="site"), ScoreKey(0, "other")))
    assert flipped.active.curve.positive is swapped.active.curve.negative is first.active.curve.positive
    assert flipped.active.curve.auc == swapped.active.curve.auc == pytest.approx(1 - first.active.curve.auc)
    assert [result.group for result in other.groups[other.active.key]] == ["a", "b", "c"]


def test_resolved_settings_give_the_same_analysis():
    first = Analyzer().run(settings_for(CLINIC))
    again = Analyzer().run(first.settings)
    assert (again.settings, again.point) == (first.settings, first.point)


def test_only_changes_that_need_no_data_are_made_at_once():
    analysis = Analyzer().run(settings_for(CLINIC))
    settings, key = analysis.settings, analysis.active.key
    assert analysis.adjusted(edits.with_threshold(settings, key, "0.5")).point.threshold == 0.5
    assert analysis.adjusted(edits.with_display(settings, view="det")) is not None
    assert analysis.adjusted(edits.flipped(settings, key)) is None
    assert analysis.adjusted(edits.with_rule(settings, "f1")) is None
    assert analysis.adjusted(replace(settings, pins=(Pin("a", ScoreKey(0, "marker"), "4"),))) is None


def test_keeping_nothing_frees_the_arrays():
    analyzer = Analyzer(interactive=True)
    analysis = analyzer.run(settings_for(CLINIC))
    alive = [weakref.ref(each) for each in (analysis.active.curve.positive, analysis.active.dataset.table)]
    del analysis
    analyzer.keep(None)
    gc.collect()
    assert [each() for each in alive] == [None, None]


def test_closing_a_source_renumbers_what_points_at_the_others():
    sources = settings_for(CLINIC).sources + settings_for(WORKED_EXAMPLE).sources
    pins = (Pin("a", ScoreKey(0, "risk"), "0.5"), Pin("b", ScoreKey(1, "score"), "0.4"))
    analysis = Analyzer().run(edits.without_source(Settings(sources, ScoreKey(1, "score"), pins=pins), 0))
    assert [(pin.name, at.point.tp) for pin, at in analysis.pins] == [("b", 1)]


def test_thresholds_of_words_are_words():
    pairs = [(0, "none"), (0, "mild"), (1, "mild"), (1, "severe")]
    result = pasted(pairs, scores=("score",), levels={"score": ("none", "mild", "severe")}).active
    assert (result.at("Mild").tp, result.at("none").fp) == (2, 2)
    for point in (result.curve.strictest, result.at("severe"), result.curve.most_lenient):
        assert result.at(result.threshold_text(point.threshold)) == point
    with pytest.raises(InputError, match="none, mild, severe"):
        result.at("1")


SCORES = st.one_of(
    st.lists(st.floats(allow_nan=False), min_size=2, max_size=12),
    st.lists(st.integers(-(2**62), 2**62), min_size=2, max_size=12),
)


@given(SCORES, st.sampled_from(["higher", "lower"]))
def test_every_shown_threshold_typed_back_gives_the_same_counts(scores, direction):
    pairs = [(index % 2, score) for index, score in enumerate(scores)]
    result = pasted(pairs, label="label", scores=("score",), direction=direction).active
    point = result.curve.strictest
    for _step in range(len(scores) + 1):
        again = result.at(result.threshold_text(point.threshold))
        assert (again.tp, again.fp) == (point.tp, point.fp)
        point = result.curve.step(point.threshold, 1)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("positive", ["0", "1"])
def test_a_cells_rows_are_the_recounted_ones_most_confident_first(tmp_path, monkeypatch, direction, positive):
    monkeypatch.setattr(rows, "_ROWS_A_PASS", 50)
    path = write_synthetic(tmp_path / "scores.csv", 600)
    result = Analyzer().run(settings_for(path, scores=("other",), direction=direction, positive=positive)).active
    table, ranking = read_rows(path), rows.ranking(result)
    for cell in ("tp", "fp", "tn", "fn"):
        listed = ranking.of_cell(cell, 0.3).tolist()
        rule = ("label", positive, "other", 0.3, direction)
        assert sorted(listed) == [row for row, cells in enumerate(table) if cell_of(cells, *rule) == cell]
        distances = [abs(float(table[row]["other"]) - 0.3) for row in listed]
        assert distances == sorted(distances, reverse=True)


def test_rows_sort_by_numbers_then_words_with_gaps_last():
    text = "label\tscore\tnote\n" + "".join(f"{n % 2}\t{n}\t{note}\n" for n, note in enumerate(["b", 10, "", "A", 9]))
    dataset = Analyzer().run(Settings((Source(File(pasted=text), label="label", scores=("score",)),))).datasets[0]
    (column,) = rows.columns_as_written(dataset, ["note"])
    assert rows.sorted_by(np.arange(5), column, descending=False).tolist() == [4, 1, 3, 0, 2]
    assert rows.sorted_by(np.arange(5), column, descending=True).tolist() == [0, 3, 1, 4, 2]


def test_the_working_of_the_worked_example():
    result = Analyzer().run(settings_for(WORKED_EXAMPLE)).active
    above, below = working.ladder(OperatingPoint(result, result.at("0.4")))
    assert [*map(str, above), "-", *map(str, below)] == ["0.8 TP", "0.4 FP", "-", "0.35 FN", "0.1 TN"]
    assert " ".join(working.formula("fpr", result.at("0.4"))) == "FPR = FP / (FP + TN) = 1 / (1 + 1) = 0.5"


@given(st.lists(st.integers(0, 30), min_size=2, max_size=60), st.integers(-1, 31), st.sampled_from(["higher", "lower"]))
def test_the_ladder_descends_and_accounts_for_every_row(scores, threshold, direction):
    pairs = [(index % 2, score) for index, score in enumerate(scores)]
    result = pasted(pairs, label="label", scores=("score",), direction=direction).active
    point = result.curve.at(threshold)
    rungs = [rung for side in working.ladder(OperatingPoint(result, point)) for rung in side]
    shown = [int(rung.score) for rung in rungs if rung.score]
    assert shown == sorted(set(shown), reverse=True)
    for cell in ("tp", "fp", "tn", "fn"):
        counts = [int(text.partition("×")[2] or 1) for rung in rungs for key, text in rung.marks if key == cell]
        assert sum(counts) == getattr(point, cell)


@pytest.mark.parametrize(
    ("value", "rate", "percent"),
    [(0.5, "0.500", "50.0%"), (0, "0.000", "0.0%"), (0.00012, "0.00012", "0.012%"), (0.99996, "0.999960", "99.9960%")],
)
def test_a_rate_never_reads_as_0_or_1_unless_it_is(value, rate, percent):
    assert (numbers.rate(value), numbers.percent(value)) == (rate, percent)
