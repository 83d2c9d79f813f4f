"""Decides what is written where, so that no input is ever written over."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import DialnormError, FileError
from ..files.lines import STDIN
from ..files.paths import check_outputs, walk
from ..files.text_column import Reading
from .formats import BY_SUFFIX, FORMATS, folder_files, input_format, output_format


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
    """A job for each file to write.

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
