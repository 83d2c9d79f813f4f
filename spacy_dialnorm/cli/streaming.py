"""Carries out jobs: reads, annotates and writes, and tells a terminal how far it has come."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from tqdm import tqdm

from ..errors import DialnormError, FileError
from ..files.batches import LARGEST, SMALLEST, arriving_batches, batches
from ..files.lines import STDIN, WouldChange, replacing
from ..files.records import Record, Source
from ..files.text_column import MissingColumn, Reading
from ..files.writers import Writer
from .fields import ResultsFor
from .formats import FORMATS, open_file, open_source, skip_table
from .jobs import Job
from .workers import Workers


def run_file(job: Job, reading: Reading, workers: Workers, results: ResultsFor) -> None:
    source = open_source(job.input, reading)
    # A bar would break up results that go to the same terminal.
    shown = sys.stderr.isatty() and bool(job.output or not sys.stdout.isatty())
    total = source.estimate_length() if shown else None
    with tqdm(total=total, unit=" lines", leave=False, disable=not shown) as progress:
        count = _write(source, job, workers, results, progress)
    if job.output:
        column = f" of the column '{source.text_column}'" if source.text_column else ""
        print(f"Wrote {job.output} from {_counted(count, 'line')}{column}.", file=sys.stderr)


def run_folder(
    jobs: Sequence[Job], output: str, reading: Reading, workers: Workers, results: ResultsFor
) -> None:
    """A file that fails does not stop the others."""
    written = failed = 0
    for job in tqdm(jobs, unit=" files", leave=False, disable=not sys.stderr.isatty()):
        try:
            try:
                _write(open_file(job.input, reading), job, workers, results)
                written += 1
            except MissingColumn as error:
                skip_table(error, reading)
        except WouldChange:
            raise
        except (FileError, PermissionError) as error:
            tqdm.write(f"Error: {error}", sys.stderr)
            failed += 1
    report = f"Wrote {_counted(written, 'file')} to {output}"
    if failed or not written:
        left = _counted(failed or len(jobs), "file")
        raise DialnormError(f"{report}, and left out {left}: see above. You can run each alone.")
    print(f"{report}.", file=sys.stderr)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _write(
    source: Source, job: Job, workers: Workers, results: ResultsFor, progress: tqdm | None = None
) -> int:
    """Returns the number of records."""
    count, added, format = 0, results(job.format), FORMATS[job.format]

    def annotated() -> Iterator[tuple[Record, Any]]:
        nonlocal count
        groups, describe = _batches(source, workers.count), format.describe or added
        for records, found in workers.annotate(groups, describe, bool(format.describe)):
            yield from zip(records, found)
            stream.flush()
            count += len(records)
            if progress is not None:
                progress.update(len(records))

    with _opened(job) as stream:
        format.write(Writer(source, added.names, stream, bool(job.output)), annotated())
        stream.flush()
    return count


@contextmanager
def _opened(job: Job) -> Iterator[BinaryIO]:
    if job.output is None:
        yield sys.stdout.buffer
    else:
        with replacing(job.output, job.may_change) as draft, draft.open("wb") as stream:
            yield stream


def _batches(source: Source, workers: int) -> Iterator[list[Record]]:
    path = source.path
    if path == STDIN or not (path.is_file() or path.is_dir()):
        return arriving_batches(source, _size)
    # Even a small file is shared among all workers.
    share = path.stat().st_size // (2 * workers) if workers > 1 and path.is_file() else LARGEST
    return batches(source, _size, max(SMALLEST, min(share, LARGEST)))


def _size(record: Record) -> int:
    # The rest of a row takes memory too, though no time.
    return max(len(record.text), len(record.raw) // 20)
