"""Plans and carries out the jobs of a command: each an input that is streamed to an output."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Condition, Thread
from typing import Any, BinaryIO, NamedTuple

from tqdm import tqdm

from ..core.model import BATCH_CHARACTERS, bounded
from ..errors import DialnormError, FileError
from ..files.headers import MissingColumn, Reading
from ..files.lines import STDIN, WouldChange, note, replacing
from ..files.paths import check_outputs, walk
from ..files.records import Record, Source
from ..files.writers import Writer
from .fields import FieldsFor
from .formats import (
    BY_SUFFIX,
    FORMATS,
    folder_files,
    input_format,
    open_file,
    open_source,
    output_format,
    skip_table,
)
from .workers import Workers

_SMALLEST_BATCH = 10_000
# What a record costs beside its characters.
_OVERHEAD = 20
_IDLE_SECONDS = 0.05


class Job(NamedTuple):
    """An input, and the file to write from it, or None for standard output.

    may_change: whether an output that exists may get another content.
    """

    input: Path
    output: Path | None
    format: str
    may_change: bool = True


def plan(
    input: Path,
    output: str | None,
    reading: Reading,
    format: str | None,
    also_read: Sequence[Path | str | None],
    usual: str | None = None,
) -> list[Job]:
    """A job for each file to write, such that no input is ever written over.

    format: the user's choice.
    also_read: other files and folders that the command reads.
    usual: the format for when neither the user nor the output's name gives one.
    """
    if input != STDIN:
        input.stat()
    is_folder = input != STDIN and input.is_dir()
    target = None if output in (None, "-") else Path(str(output))
    if target and (
        target.is_dir()
        or str(output).endswith(("/", os.sep))
        or (is_folder and not target.exists() and not output_format(target))
    ):
        if input == STDIN:
            raise FileError(target, None, "this is a folder. Give --output the name of a file.")
        is_inside = is_folder and _is_inside(input, target)
        without, root = target if is_inside else None, input if is_folder else input.parent
        files = folder_files(input, reading, without) if is_folder else [input]
        jobs = _mirrored(files, root, target, reading, format or usual)
        if is_inside:
            jobs = _sparing_originals(target, jobs)
    else:
        own = "text" if is_folder else input_format(input, reading)
        chosen = format or (target and output_format(target)) or usual or own
        if target and BY_SUFFIX.get(target.suffix.lower(), chosen) != chosen:
            problem = f"--format {chosen} needs a name that ends in {FORMATS[chosen].suffixes[0]}."
            raise FileError(target, None, problem)
        if not target and FORMATS[chosen].is_binary:
            raise DialnormError(
                f"Name the file to write, as in --output result.{chosen}, or print the results "
                "with --format csv or --format text."
            )
        jobs = [Job(input, target, chosen)]
    check_outputs((job.output for job in jobs), [*(job.input for job in jobs), *also_read])
    return jobs


def _mirrored(
    files: Sequence[Path], root: Path, target: Path, reading: Reading, format: str | None
) -> list[Job]:
    jobs = []
    for file in files:
        own, place = input_format(file, reading), target / file.relative_to(root)
        chosen = format or own
        suffix = place.suffix if chosen == own else FORMATS[chosen].suffixes[0]
        jobs.append(Job(file, place.with_suffix(suffix), chosen))
    # a.txt and a.csv must not both become a.jsonl.
    uses = Counter(str(job.output).casefold() for job in jobs)
    return [
        job._replace(output=job.output.with_name(job.input.name + job.output.suffix))
        if job.output and job.output.name != job.input.name and uses[str(job.output).casefold()] > 1
        else job
        for job in jobs
    ]


def _is_inside(folder: Path, target: Path) -> bool:
    if target.exists() and target.samefile(folder):
        raise FileError(target, None, "this is the input. Give --output another folder.")
    return target.resolve().is_relative_to(folder.resolve())


def _sparing_originals(target: Path, jobs: Sequence[Job]) -> list[Job]:
    """A subfolder of the input may hold an earlier run's results. Only their content tells
    these from originals, so they are made first, and must come out the same."""
    there = {file for file, skipped in walk(target) if not skipped} if target.exists() else set()
    if there - {job.output for job in jobs}:
        problem = "this is part of the input, and holds other files. Give --output a new folder."
        raise FileError(target, None, problem)
    spared = (job._replace(may_change=False) for job in jobs)
    return sorted(spared, key=lambda job: job.output not in there)


def run_jobs(
    jobs: Sequence[Job],
    file: Path,
    output: str | None,
    reading: Reading,
    workers: Workers,
    fields: FieldsFor,
) -> None:
    """Carry out the jobs for an input `file`. In a folder, one that fails stops no other."""
    if jobs[0].input == file:
        return _run_file(jobs[0], reading, workers, fields)
    written = failed = 0
    for job in tqdm(jobs, unit=" files", leave=False, disable=not sys.stderr.isatty()):
        try:
            try:
                _write(open_file(job.input, reading), job, workers, fields)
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
    note(f"{report}.")


def _run_file(job: Job, reading: Reading, workers: Workers, fields: FieldsFor) -> None:
    source = open_source(job.input, reading)
    # A bar would break up results that go to the same terminal.
    shown = sys.stderr.isatty() and bool(job.output or not sys.stdout.isatty())
    total = source.estimate_length() if shown else None
    with tqdm(total=total, unit=" lines", leave=False, disable=not shown) as progress:
        count = _write(source, job, workers, fields, progress)
    if job.output:
        column = f" of the column '{source.text_column}'" if source.text_column else ""
        note(f"Wrote {job.output} from {_counted(count, 'line')}{column}.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _write(
    source: Source, job: Job, workers: Workers, fields: FieldsFor, progress: tqdm | None = None
) -> int:
    """Returns the number of records."""
    count, added, format = 0, fields(job.format), FORMATS[job.format]

    def annotated() -> Iterator[tuple[Record, Any]]:
        nonlocal count
        groups, describe = batches_of(source, workers.count), format.describe or added
        for records, found in workers.annotate(groups, describe):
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


def batches_of(source: Source, processes: int) -> Iterator[list[Record]]:
    """A source's records, in batches for some processes to share."""
    path = source.path
    if path == STDIN or not (path.is_file() or path.is_dir()):
        return _arriving_batches(source)
    # Each file of a folder is shared too, as far as that pays.
    share = path.stat().st_size // (2 * processes) if path.is_file() else BATCH_CHARACTERS
    return bounded(source, _size, max(_SMALLEST_BATCH, min(share, BATCH_CHARACTERS)))


def _size(record: Record) -> int:
    # The rest of a row takes memory too, though no time.
    return max(len(record.text), len(record.raw) // 20) + _OVERHEAD


def _arriving_batches(pipe: Source) -> Iterator[list[Record]]:
    """A batch is whatever has arrived. An empty one says that the pipe is idle."""
    changed, size = Condition(), 0
    waiting: list[Record] = []
    ended: list[Exception | None] = []

    def read() -> None:
        nonlocal size
        failure = None
        try:
            for record in pipe:
                with changed:
                    waiting.append(record)
                    size += _size(record)
                    changed.notify()
                    while size >= BATCH_CHARACTERS:
                        changed.wait()
        except Exception as error:
            failure = error
        with changed:
            ended.append(failure)
            changed.notify()

    Thread(target=read, daemon=True).start()
    batch: list[Record] = []
    while not ended or waiting:
        with changed:
            changed.wait_for(lambda: waiting or ended, _IDLE_SECONDS if batch else None)
            batch, size = waiting.copy(), 0
            waiting.clear()
            changed.notify()
        yield batch
    if ended[0]:
        raise ended[0]
