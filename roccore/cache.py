"""Work that is done once, whichever thread asks first."""

import threading
from collections.abc import Callable, Hashable, MutableMapping
from typing import Any, TypeVar

from roccore.tasks import checkpoint

T = TypeVar("T")


class Memo:
    """A thread waits only for the result it asks for, and can be cancelled while it waits. Failures are not kept."""

    def __init__(self, store: MutableMapping[Hashable, Any] | None = None) -> None:
        self._store = {} if store is None else store
        self._busy: dict[Hashable, threading.Event] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        while True:
            with self._lock:
                if (value := self._store.get(key)) is not None:
                    return value  # type: ignore[no-any-return]
                done = self._busy.get(key)
                if done is None:
                    done = self._busy[key] = threading.Event()
                    break
            while not done.wait(0.05):
                checkpoint()
        try:
            value = compute()
            with self._lock:
                self._store[key] = value
            return value
        finally:
            with self._lock:
                del self._busy[key]
            done.set()

    def items(self) -> list[tuple[Any, Any]]:
        with self._lock:
            return list(self._store.items())

    def retain(self, wanted: Callable[[Any], bool]) -> None:
        with self._lock:
            for key in [key for key in self._store if not wanted(key)]:
                del self._store[key]
