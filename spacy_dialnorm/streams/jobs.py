"""Decides what is written where, so that no input is ever written over."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from ..errors import DialnormError, FileError
from ..files.lines import STDIN, visible_files
from .formats import OUTPUT_SUFFIXES, OutputFormat, input_format, output_format, suffix_of
from .sources import Reading, folder_files


class Job(NamedTuple):
    """An output of None is standard output."""

    input: Path
    output: Path | None
    format: OutputFormat


def plan(
    input: Path,
    output: str | None,
    reading: Reading,
    format: OutputFormat | None,
    usual: OutputFormat | None = None,
) -> list[Job]:
    """A job for each file to write.

    format: the user's choice. usual: for when neither that nor the output's name gives one.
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
        files = folder_files(input, reading, _check_apart(input, target)) if is_folder else [input]
        jobs = _mirrored(
            files, input if is_folder else input.parent, target, reading, format or usual
        )
        if is_folder and target.resolve().is_relative_to(input.resolve()):
            _check_only_output(target, jobs)
    else:
        own = "text" if is_folder else reading.format or input_format(input)
        chosen = format or (target and output_format(target)) or usual or own
        if target and OUTPUT_SUFFIXES.get(target.suffix.lower(), chosen) != chosen:
            problem = f"--format {chosen} needs a name that ends in {suffix_of(chosen)}."
            raise FileError(target, None, problem)
        if not target and chosen in ("xlsx", "spacy"):
            raise DialnormError(
                f"Name the file to write, as in --output result.{chosen}, or print the results "
                "with --format csv or --format text."
            )
        jobs = [Job(input, target, chosen)]
    _check_inputs_are_safe(jobs)
    return jobs


def _mirrored(
    files: Sequence[Path], root: Path, target: Path, reading: Reading, format: OutputFormat | None
) -> list[Job]:
    jobs = []
    for file in files:
        own, place = reading.format or input_format(file), target / file.relative_to(root)
        chosen = format or own
        jobs.append(
            Job(file, place if chosen == own else place.with_suffix(suffix_of(chosen)), chosen)
        )
    # a.txt and a.csv must not both become a.jsonl.
    uses = Counter(str(job.output).casefold() for job in jobs)
    return [
        job._replace(output=job.output.with_name(job.input.name + job.output.suffix))
        if job.output and job.output.name != job.input.name and uses[str(job.output).casefold()] > 1
        else job
        for job in jobs
    ]


def _check_apart(folder: Path, target: Path) -> Path:
    if target.exists() and target.samefile(folder):
        raise FileError(target, None, "this is the input. Give --output another folder.")
    return target


def _check_only_output(target: Path, jobs: Sequence[Job]) -> None:
    """A subfolder of the input may hold an earlier run's results, but no input of its own."""
    planned = {job.output.with_suffix("") for job in jobs if job.output}
    if any(file.with_suffix("") not in planned for file in visible_files(target)):
        problem = "this is part of the input, and holds other files. Give --output a new folder."
        raise FileError(target, None, problem)


def _identity(path: Path | None) -> tuple[int, int] | None:
    """What tells a plain file from all others, under any name. None is standard output."""
    try:
        if path is None or path == STDIN:
            status = os.fstat((sys.stdout if path is None else sys.stdin).fileno())
        else:
            status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) and status.st_ino else None


def _check_inputs_are_safe(jobs: Sequence[Job]) -> None:
    files = visible_files(jobs[0].input) if jobs[0].input.is_dir() else [job.input for job in jobs]
    inputs = {*map(_identity, files)} - {None}
    for job in jobs:
        if _identity(job.output) in inputs:
            problem = "the results would go into the input. Give --output another place."
            raise FileError(job.output or job.input, None, problem)
