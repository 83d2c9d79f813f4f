"""Annotates batches of records in order, in this process or in several."""

import gc
import math
import multiprocessing
import os
import signal
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import Any

from ..errors import DialnormError
from ..files.records import Record
from .annotator import Annotator, Describe, Setup

# Input of this many bytes or characters pays for the start of one more process.
_PROCESS_WORTH = 500_000

_worker: Annotator


class Workers:
    """This process and any others. Close it when done.

    count: of processes, or -1 for one on each core, or None for as many as the input pays for.
    size: that of the input in bytes, as far as it is known.
    """

    def __init__(self, setup: Setup, count: int | None, size: int = 0) -> None:
        if count is not None and count < 1 and count != -1:
            raise DialnormError("Give --n-process a number from 1, or -1 for all cores.")
        self._setup, self._is_automatic, self._size, self._seen = setup, count is None, size, 0
        self.count = count if count and count > 0 else _cores()
        self._pools: list[tuple[ProcessPoolExecutor, Future]] = []
        try:
            if self._is_automatic and _is_light(setup):
                # The others load their model while this process does.
                self._grow(0)
            self.annotator = Annotator(setup)
        except BaseException:
            self.close()
            raise
        if self._is_automatic and _has_threads(self.annotator):
            self.count = 1

    def close(self) -> None:
        for pool, _ in self._pools:
            pool.shutdown(cancel_futures=True)

    def annotate(
        self, batches: Iterable[list[Record]], describe: Describe
    ) -> Iterator[tuple[list[Record], Any]]:
        """Each batch with what `describe` makes of it. An empty one brings out all before it."""
        pending: deque[tuple[list[Record], Future, ProcessPoolExecutor | None]] = deque()
        try:
            for batch in chain(batches, [[]]):
                if batch:
                    self._grow(sum(len(record.text) for record in batch))
                    pool = self._free_pool(Counter(p for _, job, p in pending if not job.done()))
                    pending.append((batch, self._start(batch, describe, pool), pool))
                most = 4 * (1 + len(self._pools)) if batch else 0
                while pending and (len(pending) > most or pending[0][1].done()):
                    records, job, _ = pending.popleft()
                    yield records, job.result()
        except BrokenExecutor:
            raise DialnormError(
                "A worker process died, perhaps for lack of memory. Give a lower --n-process."
            ) from None

    def _grow(self, characters: int) -> None:
        self._seen += characters
        paid = max(self._size, self._seen) // _PROCESS_WORTH if self._is_automatic else self.count
        while len(self._pools) < min(paid, self.count - 1):
            self._pools.append(_start_pool(self._setup))

    def _free_pool(self, jobs: Counter[Any]) -> ProcessPoolExecutor | None:
        """The least busy one, unless all have their next job already, or are still starting."""
        ready = (pool for pool, start in self._pools if start.done() or not self._is_automatic)
        return min((pool for pool in ready if jobs[pool] < 2), key=jobs.__getitem__, default=None)

    def _start(
        self, batch: list[Record], describe: Describe, pool: ProcessPoolExecutor | None
    ) -> Future:
        if pool:
            slim = [Record(*record[:4], {}, "") for record in batch]
            return pool.submit(_annotate_in_worker, slim, describe)
        done: Future = Future()
        try:
            done.set_result(self.annotator(batch, describe))
        except DialnormError as error:
            # An earlier batch may have a fault too, which is to be reported first.
            done.set_exception(error)
        return done


def _cores() -> int:
    """Those that this process may use, within any quota of its container."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, math.ceil(quota / period))
    return cores or 1


def _is_light(setup: Setup) -> bool:
    return bool(setup.lang and not setup.tagger)


def _has_threads(annotator: Annotator) -> bool:
    """Whether the model may run on PyTorch, which uses all cores itself, and much memory."""
    engine = getattr(annotator.model, "engine", None)
    is_light = _is_light(annotator.setup) or (engine and engine.kind == "edit")
    return "torch" in sys.modules and not is_light


def _start_pool(setup: Setup) -> tuple[ProcessPoolExecutor, Future]:
    """One process, and a job that is done once it has loaded the model."""
    # Each process has one core's share of the work, so more threads would only compete.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Forking is unsafe beside threads and torch, and Windows has none.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(1, context, _start_worker, (setup, gc.get_threshold()))
    # A worker starts with its first job. It inherits this, and leaves Ctrl-C to its parent.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return pool, pool.submit(int)
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(setup: Setup, gc_threshold: tuple[int, int, int]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*gc_threshold)
    Thread(target=_end_with_parent, daemon=True).start()
    # The parent meets the same fault in the options, and reports it.
    with suppress(DialnormError):
        _worker = Annotator(setup)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _annotate_in_worker(records: Sequence[Record], describe: Describe) -> Any:
    return _worker(records, describe)
