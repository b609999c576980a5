"""The import dialog's buttons apply the ways out of its question."""

import pytest

from roccore.settings import File, Settings, Source
from tests.app.driving import click, open_dialog


@pytest.mark.parametrize(("answer", "frequency", "positives"), [(0, "count", 46), (1, "", 3)])
def test_a_column_that_may_count_rows(window, settle, tmp_path, answer, frequency, positives):
    path = tmp_path / "grouped.csv"
    path.write_text("label,score,count\n0,0.1,30\n0,0.5,12\n0,0.9,2\n1,0.1,3\n1,0.5,15\n1,0.9,28\n")
    window.session.open(Settings((Source(File(str(path))),)))
    settle(window.session)
    dialog = open_dialog(window)
    assert [button.text() for button in dialog.outcome.answers] == ["It counts rows", "It does not"]
    click(dialog.outcome.answers[answer])
    settle(window.session)
    click(dialog.open_button)
    settle(window.session)
    analysis = window.session.analysis
    assert (analysis.settings.sources[0].frequency, analysis.point.tp + analysis.point.fn) == (frequency, positives)


@pytest.mark.parametrize(("answer", "auc"), [(0, 1.0), (1, 0.0)])
def test_an_index_that_may_pair_two_files(window, settle, tmp_path, answer, auc):
    scores, labels = tmp_path / "scores.csv", tmp_path / "labels.csv"
    scores.write_text("index,score\n" + "".join(f"{row},{row / 16}\n" for row in range(12)))
    labels.write_text("index,label\n" + "".join(f"{row},{int(row > 5)}\n" for row in reversed(range(12))))
    window.session.open(Settings((Source(File(str(scores)), labels=File(str(labels))),)))
    settle(window.session)
    dialog = open_dialog(window)
    assert [button.text() for button in dialog.outcome.answers] == ["Pair by these values", "Pair by position"]
    click(dialog.outcome.answers[answer])
    settle(window.session)
    click(dialog.open_button)
    settle(window.session)
    assert window.session.analysis.active.curve.auc == auc
