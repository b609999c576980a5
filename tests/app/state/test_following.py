"""Following a file that a training run rewrites."""

import sys

import pytest
from PySide6.QtCore import Qt

from app.shell import outdated_bar
from roccore.analysis import Analyzer
from roccore.analysis.following import Follower
from roccore.settings import File, Settings, Source


def epoch(lift, rows=40):
    return "y,score,other\n" + "".join(f"{row % 2},{row + lift * (row % 2)},{row % 7}\n" for row in range(rows))


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "scores.csv").write_text(epoch(1))
    return path


@pytest.fixture
def poll(path):
    analysis, follower = Analyzer().run(Settings((Source(File(str(path)), label="y", scores=("score",)),))), Follower()

    def twice():
        assert "Waiting" in follower.poll(analysis)  # a version must last from one poll to the next
        return follower.poll(analysis)

    return twice


@pytest.mark.parametrize("text", ["", "y,sc", "y,score,other\n", epoch(100, 39), epoch(100)[:150]])
def test_a_file_cut_short_is_not_taken_until_it_is_whole(path, poll, text):
    path.write_text(text)
    assert isinstance(poll(), str)
    path.write_text(epoch(100))
    assert isinstance(poll(), Analyzer)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_longer_file_is_not_taken_while_its_writer_has_it_open(path, poll):
    with path.open("w") as writer:
        writer.write(epoch(100, 60))
        writer.flush()
        assert "Waiting" in poll()
        writer.write("1,500,1\n")
    with path.open():  # a reader does no harm
        assert isinstance(poll(), Analyzer)


def test_the_window_follows_and_keeps_the_question_and_the_threshold(request, monkeypatch, qtbot, load, path):
    monkeypatch.setattr(outdated_bar, "CHECK_EVERY_MS", 20)
    window = request.getfixturevalue("window")
    session, bar = window.session, window.outdated
    load(session, path, label="y", scores=("score",), where=("other<6",))
    session.move_to(20, typed=True)
    settings, first = session.settings, session.analysis.active.curve.auc

    path.write_text(epoch(100, 20))
    qtbot.waitUntil(bar.isVisible)
    qtbot.mouseClick(bar.follow, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: "20 rows where it had 40" in bar.label.text())
    assert session.analysis.active.curve.auc == first and "old results" in window.windowTitle()

    path.write_text(epoch(100))
    qtbot.waitUntil(lambda: session.analysis.active.curve.auc == 1)
    assert session.settings == settings and session.analysis.point.fn == 0
    assert not bar.isVisible() and bar.stop_following.isVisible()

    qtbot.mouseClick(bar.stop_following, Qt.MouseButton.LeftButton)
    path.write_text(epoch(3))
    qtbot.waitUntil(bar.isVisible)
    assert bar.follow.isVisible() and session.analysis.active.curve.auc == 1
