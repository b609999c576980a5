"""The one cache. Each belongs to the object that its results describe, so their memory goes when that object does."""

import threading
from collections.abc import Callable, Hashable, MutableMapping
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from roccore.tasks import checkpoint

T = TypeVar("T")
_ABSENT: Any = object()


class Cache:
    """Results by key, for any thread. Failures are not kept. A `weak` one keeps a result only while it is in use."""

    def __init__(self, *, weak: bool = False) -> None:
        self._results: MutableMapping[Hashable, Any] = WeakValueDictionary() if weak else {}
        self._running: dict[Hashable, threading.Event] = {}
        self._lock = threading.Lock()  # never held while a result is computed

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cache, ()  # a copied or pickled owner starts with an empty one

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def peek(self, key: Hashable) -> Any:
        """The result if it is ready, or else `None`."""
        return self._results.get(key)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result, computed if need be. `key` must hold every setting that `compute` reads.

        A worker waits for another that is computing the same key, and can be cancelled meanwhile. The main thread,
        which draws the window, never waits: it computes the result too, and both get the one that was ready first.
        """
        result: T
        while (result := self._results.get(key, _ABSENT)) is _ABSENT:
            done = threading.Event()
            running = self._running.setdefault(key, done)
            if running is not done and threading.current_thread() is not threading.main_thread():
                while not running.wait(0.05):
                    checkpoint()
                continue
            try:
                if (result := self._results.get(key, _ABSENT)) is _ABSENT:  # it may have arrived just now
                    result = compute()
                with self._lock:
                    result = self._results.setdefault(key, result)
                return result
            finally:
                if running is done:
                    del self._running[key]
                    done.set()
        return result

    def items(self) -> list[tuple[Any, Any]]:
        with self._lock:
            return list(self._results.items())

    def retain(self, wanted: Callable[[Any], bool]) -> None:
        """Drop the results whose keys are not wanted."""
        with self._lock:
            dropped = [self._results.pop(key) for key in list(self._results) if not wanted(key)]
        del dropped  # freed outside the lock, since large arrays take a while
