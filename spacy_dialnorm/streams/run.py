"""Carries out jobs: reads, annotates and writes, and tells a terminal how far it has come."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from tqdm import tqdm

from ..errors import DialnormError, FileError
from ..files.batches import LARGEST, SMALLEST, arriving_batches, batches
from ..files.lines import STDIN, WouldChange, replacing
from .conllu import describe_conllu, write_conllu
from .docbins import describe_doc_bin, write_doc_bin
from .jobs import Job
from .layout import MissingColumn
from .results import ResultsFor
from .sources import Reading, Record, Source, WorkbookSource, open_file, open_source, skip_table
from .workers import Batch, Workers
from .writers import Writer

# These formats hold whole docs, and so need spaCy's tokens.
_DOC_FORMATS = {
    "conllu": (describe_conllu, write_conllu),
    "spacy": (describe_doc_bin, write_doc_bin),
}


def run_file(job: Job, reading: Reading, workers: Workers, results: ResultsFor) -> None:
    source = open_source(job.input, reading)
    # A bar would break up results that go to the same terminal.
    shown = sys.stderr.isatty() and bool(job.output or not sys.stdout.isatty())
    total = _count_lines(source) if shown else None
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
    count, added = 0, results(job.format)

    def reported(done: Iterable[Batch]) -> Iterator[Batch]:
        nonlocal count
        for batch in done:
            yield batch
            stream.flush()
            count += len(batch[0])
            if progress is not None:
                progress.update(len(batch[0]))

    with _opened(job) as stream:
        describe, write = _DOC_FORMATS.get(job.format, (None, None))
        groups = _batches(source, workers.count)
        done = reported(workers.annotate(groups, describe or added, tokenize=bool(describe)))
        if write:
            write(done, stream)
        else:
            Writer(source, added.names, stream, bool(job.output)).write(job.format, done)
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


def _count_lines(source: Source) -> int | None:
    """Roughly how many records there are, if that is quick to tell."""
    if isinstance(source, WorkbookSource):
        return sum(source.book.stated_rows[sheet.title] for sheet, _ in source.sheets) or None
    if source.path == STDIN or not source.path.is_file():
        return None
    with source.path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b"")) or None
