"""Pairs the lines of a recognizer's output with those of the reference."""

from collections.abc import Sequence
from pathlib import Path

import regex

from ..errors import FileError

_ID_FORMS = [
    # Kaldi's "id text". A plain number is an ID only before a tab.
    regex.compile(r"(?P<id>(?=\S*\d)(?!\d+(?: |$))\S++)(?P<text>.*)", regex.DOTALL),
    # NIST's "text (id)".
    regex.compile(r"(?P<text>.*)\((?P<id>(?=[^()]*\d)[^()\s]++)\)", regex.DOTALL),
]


def pair_utterances(
    references: Sequence[str], hypotheses: Sequence[str], path: Path
) -> list[tuple[str, str]]:
    """A pair for each reference line, by ID if every line has one, and otherwise by place.

    A hypothesis that is missing from a file with IDs is empty. `path` names the hypotheses.
    """
    for form in _ID_FORMS:
        right, found = _with_ids(form, references), _with_ids(form, hypotheses)
        names = [name for name, _ in right if name]
        if len({*names}) == len(names) > 1 and {*names} & {name for name, _ in found}:
            return _pair_by_id(right, found, path)
    # Blank lines at the end of the longer file stand for nothing.
    surplus = *references[len(hypotheses) :], *hypotheses[len(references) :]
    if any(map(str.strip, surplus)):
        problem = (
            f"{len(hypotheses)} lines for {len(references)} references. Give one line for each, "
            "and an empty one where nothing was recognized."
        )
        raise FileError(path, None, problem)
    return list(zip(references, hypotheses))


def _with_ids(form: regex.Pattern, lines: Sequence[str]) -> list[tuple[str, str]]:
    """Each line's ID and text, or nothing unless all filled lines have an ID."""
    found = []
    for line in map(str.strip, lines):
        match = form.fullmatch(line)
        if line and not match:
            return []
        found.append((match["id"], match["text"]) if match else ("", ""))
    return found


def _pair_by_id(
    references: Sequence[tuple[str, str]], hypotheses: Sequence[tuple[str, str]], path: Path
) -> list[tuple[str, str]]:
    unused = {name for name, _ in references}
    for number, (name, _) in enumerate(hypotheses, 1):
        if name and name not in unused:
            problem = f"the ID '{name}' is repeated, or is not in the reference. Correct it."
            raise FileError(path, number, problem)
        unused.discard(name)
    texts = dict(hypotheses)
    return [(text, texts.get(name, "")) for name, text in references]
