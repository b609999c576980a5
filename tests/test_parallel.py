"""Work shared among threads."""

import threading

import pytest

from roccore import tasks
from roccore.stats.core.arrays import THREADED_ROWS, each


@pytest.mark.parametrize("count", [0, 1, 500])
def test_results_come_in_order(count):
    assert tasks.parallel(str, iter(range(count))) == list(map(str, range(count)))


@pytest.mark.parametrize("on_caller", [True, False])
def test_a_failure_on_any_thread_is_raised(on_caller, monkeypatch):
    monkeypatch.setattr(tasks, "THREADS", 2)
    caller, both = threading.current_thread(), threading.Barrier(2, timeout=30)

    def work(_item):
        both.wait()
        if (threading.current_thread() is caller) == on_caller:
            raise IndexError("from the work")

    with pytest.raises(IndexError, match="from the work"):
        tasks.parallel(work, range(2))


def test_cancelling_stops_every_thread():
    task, done = tasks.Task(), []

    def work(item):
        done.append(item)
        task.cancelled = True

    with pytest.raises(tasks.Cancelled):
        task.run(lambda: each(work, range(1000), THREADED_ROWS))
    assert 1 <= len(done) <= tasks.THREADS
