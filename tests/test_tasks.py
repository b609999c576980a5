import threading

import pytest

from roccore.tasks import Cancelled, Task, checkpoint, prefetched


def test_prefetched_items_keep_their_order_and_may_be_empty():
    items = [1, None, [], 0, "last"]
    assert list(prefetched(iter(items))) == items
    assert list(prefetched(iter([]))) == []


def test_the_next_item_is_made_while_one_is_in_use():
    second_made = threading.Event()

    def items():
        yield "first"
        second_made.set()
        yield "second"

    stream = prefetched(items())
    assert next(stream) == "first"
    assert second_made.wait(30)
    assert list(stream) == ["second"]


def test_prefetching_reports_progress_and_is_cancelled_with_its_task():
    task, seen = Task(), []

    def items():
        for number in range(100):
            checkpoint(number / 100)
            yield number

    def work():
        for number in prefetched(items()):
            seen.append(number)
            task.cancelled = number >= 3

    with pytest.raises(Cancelled):
        task.run(work)
    assert seen in ([0, 1, 2, 3], [0, 1, 2, 3, 4])
    assert task.fraction == seen[-1] / 100
