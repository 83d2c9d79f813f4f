"""Annotates batches of records in order, in this process or in several."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from threading import Thread
from typing import Any

from spacy.language import Language

from ..errors import DialnormError, FileError
from ..files.lines import too_long
from ..files.records import Record
from ..streams.annotator import Annotator, Describe

Batch = tuple[list[Record], Any]

_worker: Annotator


class Workers:
    """load: makes `nlp` again in another process. dialect: for records that have none."""

    def __init__(
        self, nlp: Language, load: Callable[[], Language], count: int, dialect: str | None = None
    ) -> None:
        self.count, self._dialect = count, dialect
        self._annotator = Annotator(nlp)
        if dialect:
            # A wrong label is the option's fault, and not that of the first line.
            self._annotator(["a"], [dialect], len)
        self._pool = _start_pool(load, count) if count > 1 else None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def annotate(
        self, batches: Iterable[list[Record]], describe: Describe, tokenize: bool
    ) -> Iterator[Batch]:
        """An empty batch brings out all that came before it."""
        pending: deque[tuple[list[Record], Future]] = deque()
        try:
            for batch in batches:
                job = [self._slim(record) for record in batch], describe, tokenize
                if batch and self._pool:
                    pending.append((batch, self._pool.submit(_annotate_in_worker, *job)))
                elif batch:
                    yield batch, _annotate(self._annotator, *job)
                while len(pending) > (2 * self.count if batch else 0) or (
                    pending and pending[0][1].done()
                ):
                    records, future = pending.popleft()
                    yield records, future.result()
            for records, future in pending:
                yield records, future.result()
        except BrokenExecutor:
            raise DialnormError(
                "A worker process died, perhaps for lack of memory. Lower --n-process."
            ) from None

    def _slim(self, record: Record) -> Record:
        """What a worker needs of a record."""
        if len(record.text) > self._annotator.nlp.max_length:
            raise too_long(record.path, record.line, self._annotator.nlp.max_length)
        dialect = record.dialect or self._dialect
        return Record(record.path, record.line, record.text, dialect, {}, "")


def _annotate(
    annotator: Annotator, records: Sequence[Record], describe: Describe, tokenize: bool
) -> Any:
    texts, dialects = [each.text for each in records], [each.dialect for each in records]
    try:
        return annotator(texts, dialects, describe, tokenize)
    except DialnormError:
        # If the fault is a label in the file, say where it first stands.
        annotator(["a"], [None], len)
        for label in filter(None, dict.fromkeys(dialects)):
            try:
                annotator(["a"], [label], len)
            except DialnormError as error:
                record = records[dialects.index(label)]
                raise FileError(record.path, record.line, str(error)) from None
        raise


def _start_pool(load: Callable[[], Language], count: int) -> ProcessPoolExecutor:
    # Each process has one core's share of the work, so more threads would only compete.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Forking is unsafe beside threads and torch, and Windows has none.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker, (load,))
    # Workers start with their first task. They inherit this, and leave Ctrl-C to their parent.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for _ in range(count):
            pool.submit(int)
    finally:
        signal.signal(signal.SIGINT, handler)
    return pool


def _start_worker(load: Callable[[], Language]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    _worker = Annotator(load())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _annotate_in_worker(records: Sequence[Record], describe: Describe, tokenize: bool) -> Any:
    return _annotate(_worker, records, describe, tokenize)
