from functools import partial

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete


@pytest.mark.parametrize("wrap", [lambda method: method, partial], ids=["method", "partial"])
def test_a_job_does_not_answer_a_deleted_object(session, settle, wrap):
    answers = []

    class Receiver(QObject):
        def take(self, value):
            answers.append(value)

    kept, deleted = Receiver(), Receiver()
    session.jobs.submit("kept", lambda: "kept", wrap(kept.take))
    session.jobs.submit("deleted", lambda: "deleted", wrap(deleted.take))
    delete(deleted)
    settle(session)
    assert answers == ["kept"]
