import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from roccore.cache import Cache
from roccore.tasks import Cancelled, Task


@pytest.fixture
def busy():
    """A cache in which a worker is computing "key", until `finish` is set."""
    cache, started, finish = Cache(), threading.Event(), threading.Event()

    def slow():
        started.set()
        assert finish.wait(30)
        return "worker"

    with ThreadPoolExecutor(4) as pool:
        first = pool.submit(cache.get, "key", slow)
        assert started.wait(30)
        yield cache, pool, first, finish
        finish.set()


def test_workers_share_one_computation(busy):
    cache, pool, first, finish = busy
    others = [pool.submit(cache.get, "key", lambda: pytest.fail("computed twice")) for _ in range(3)]
    finish.set()
    assert {each.result() for each in (first, *others)} == {"worker"}


def test_the_main_thread_never_waits_and_all_get_the_same_result(busy):
    cache, _pool, first, finish = busy
    assert cache.peek("key") is None and "key" not in cache
    assert cache.get("key", lambda: "main") == "main"
    finish.set()
    assert first.result() == "main"


def test_a_waiting_worker_can_be_cancelled(busy):
    cache, pool, _first, _finish = busy
    task = Task()

    def wait():
        task.cancelled = True
        return cache.get("key", str)

    with pytest.raises(Cancelled):
        pool.submit(task.run, wait).result()


def test_none_is_a_result_and_a_failure_is_not():
    cache = Cache()
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: None) is None
    assert cache.get("key", lambda: 1) is None


def test_a_weak_cache_keeps_only_what_is_in_use():
    cache = Cache(weak=True)
    held = cache.get("key", set)
    assert cache.get("key", set) is held
    del held
    assert "key" not in cache


def test_a_pickled_cache_is_empty():
    cache = Cache()
    cache.get("key", lambda: 1)
    assert pickle.loads(pickle.dumps(cache)).items() == []
