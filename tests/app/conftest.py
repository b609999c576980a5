"""A session and a window with their own preferences, which must leave no thread or window behind."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from app.shell import language
from app.shell.theme import theme
from app.state.session import Session
from roccore.settings import File, Settings, Source


@pytest.fixture(autouse=True)
def isolated(qapp, tmp_path, monkeypatch):
    monkeypatch.setenv("ROC_EXPLORER_HOME", str(tmp_path / "home"))
    theme.choose("light")
    threads = set(threading.enumerate())
    gc.disable()  # as in the app: a collection on a worker thread would destroy Qt objects there
    yield
    language.speak("en")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def settle(qtbot):
    """Wait until a session has no work left."""

    def wait(session):
        QApplication.processEvents()
        qtbot.waitUntil(lambda: session.jobs.idle, timeout=60_000)
        QApplication.processEvents()

    return wait


@pytest.fixture
def load(settle):
    """Open a file in a session: load(session, path, label="disease", scores=("risk",))."""

    def open_file(session, path, **source):
        session.open(Settings((Source(File(str(path)), **source),)))
        settle(session)
        assert session.analysis is not None
        return session.analysis

    return open_file


def _raise(error):
    raise error


@pytest.fixture
def session(qtbot):
    session = Session()
    session.jobs.crashed.connect(_raise)
    yield session
    session.jobs.shut_down()
    session.deleteLater()


@pytest.fixture
def window(qtbot):
    from app.shell.window import MainWindow

    window = MainWindow()
    window.session.jobs.crashed.connect(_raise)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
    yield window
    window.opener.projects.confirm_discard = lambda: True
    window.close()
    window.deleteLater()
