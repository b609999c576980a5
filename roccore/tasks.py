"""Long work: progress, cancellation, threads and remembered results.

Slow code calls `checkpoint` now and then. Outside a `Task` that does nothing, so no signature carries a callback.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar, copy_context
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_LONGEST_PAUSE = 0.2  # seconds


class Cancelled(Exception):
    """Raised by `checkpoint` in a task that was cancelled."""


class Task:
    """One piece of work, as seen from another thread: read `stage` and `fraction`, set `cancelled`.

    It waits at its next checkpoint while `may_run` is clear, but only for a moment.
    """

    def __init__(self, may_run: threading.Event | None = None) -> None:
        self.may_run = may_run
        self.cancelled = False
        self.stage = ""
        self.fraction: float | None = None

    def run(self, work: Callable[[], T]) -> T:
        token = _task.set(self)
        try:
            checkpoint()
            return work()
        finally:
            _task.reset(token)


_task: ContextVar[Task | None] = ContextVar("task", default=None)


def checkpoint(fraction: float | None = None) -> None:
    """Stop here if the task was cancelled; otherwise note how much of the present stage is done."""
    task = _task.get()
    if task is None:
        return
    if task.may_run and not task.may_run.is_set() and not task.may_run.wait(_LONGEST_PAUSE):
        task.may_run.set()  # whoever cleared it may be waiting for this task
    if task.cancelled:
        raise Cancelled
    if fraction is not None:
        task.fraction = fraction


def stage(text: str) -> None:
    """Say what the task does from here on."""
    checkpoint()
    if task := _task.get():
        task.stage, task.fraction = text, None


def parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map on threads that belong to the caller's task. Worth it only for work that releases the GIL.

    Each thread, the caller's included, takes the next item when it is free, so one that starts late delays little.
    """
    from concurrent.futures import ThreadPoolExecutor

    pending = deque(enumerate(items))
    results: list[Any] = [None] * len(pending)

    def work() -> None:
        try:
            while True:
                try:
                    index, item = pending.popleft()
                except IndexError:
                    return
                results[index] = function(item)
        finally:
            pending.clear()  # after a failure, the others stop too

    with ThreadPoolExecutor(THREADS) as pool:
        others = [pool.submit(copy_context().run, work) for _thread in range(min(THREADS, len(results)) - 1)]
        work()
        for other in others:
            other.result()
    return results


def prefetched(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made on a thread of the caller's task while the one before is in use."""
    from concurrent.futures import ThreadPoolExecutor

    context, boxed = copy_context(), ([item] for item in items)

    def following() -> list[T]:
        return context.run(lambda: next(boxed, []))

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(following)
        while box := coming.result():
            coming = pool.submit(following)
            yield box.pop()


class cached(Generic[T]):
    """A property computed once.

    On Python 3.11 `functools.cached_property` holds one lock for all instances, so a worker computing one curve's
    value would stall the window reading another's.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> T | Self:
        if instance is None:
            return self
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
