"""Batches what comes from a pipe, and never waits for a batch to fill."""

from collections.abc import Callable, Iterable, Iterator
from threading import Condition, Thread
from typing import TypeVar

Item = TypeVar("Item")

# In characters. The first batches are small, so that the first output comes soon.
SMALLEST, LARGEST = 1_000, 100_000
# What a text costs beside its characters.
OVERHEAD = 20
_IDLE_SECONDS = 0.05


def arriving_batches(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A batch is whatever has arrived. An empty one says that the pipe is idle."""
    changed = Condition()
    waiting: list[Item] = []
    size, limit = 0, SMALLEST
    ended: list[Exception | None] = []

    def read() -> None:
        nonlocal size
        failure = None
        try:
            for item in items:
                with changed:
                    waiting.append(item)
                    size += size_of(item) + OVERHEAD
                    changed.notify()
                    while size >= limit:
                        changed.wait()
        except Exception as error:
            failure = error
        with changed:
            ended.append(failure)
            changed.notify()

    Thread(target=read, daemon=True).start()
    batch: list[Item] = []
    while True:
        with changed:
            changed.wait_for(lambda: waiting or ended, _IDLE_SECONDS if batch else None)
            if ended and not waiting:
                break
            batch = waiting.copy()
            waiting.clear()
            size, limit = 0, min(4 * limit, LARGEST) if size >= limit else limit
            changed.notify()
        yield batch
    if ended[0]:
        raise ended[0]
