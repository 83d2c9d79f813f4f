"""Scores speech recognition output, with and without counting spelling variants."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex
from rapidfuzz.distance import LCSseq

from ..corpus.aligned import Aligned, split_words
from ..errors import FileError
from ..text.spelling import fold, match_case
from .measures import Counts, check_length, count_errors, error_rates, summarize
from .predictions import Model, normalize_texts

# Notes on what is not speech, such as [laughter], <sil> and ((lacht)).
_MARKUP = regex.compile(
    r"\[[^\[\]]{1,200}\]|\{[^{}]{1,200}\}|<[^<>\s][^<>]{0,200}>|\(\([^()]{0,200}\)\)"
)
_DIGIT = regex.compile(r"\d")
_SAME_SPELLING = str.maketrans({"ß": "ss", "ẞ": "SS", "٫": ".", "٬": ",", "٪": "%"})
_ID_FORMS = [
    # Kaldi's "id text". A plain number is an ID only before a tab.
    regex.compile(r"(?P<id>(?=\S*\d)(?!\d+(?: |$))\S++)(?P<text>.*)", regex.DOTALL),
    # NIST's "text (id)".
    regex.compile(r"(?P<text>.*)\((?P<id>(?=[^()]*\d)[^()\s]++)\)", regex.DOTALL),
]


class SpeechScorer:
    """Normalizes the references once, for any number of systems.

    model: best with `keep_standard` off, or a standard reference leaves its hypothesis as it is.
    dialects: of each reference. Those that are None are identified.
    """

    def __init__(
        self, model: Model, references: Sequence[str], dialects: Sequence[str | None]
    ) -> None:
        references = _spoken(references)
        self._model = model
        self._dialects = [each.dialect for each in normalize_texts(model, references, dialects)]
        # Once more, since the sentences of one utterance may have been given several dialects.
        self._references = normalize_texts(model, references, self._dialects)

    def count(self, hypotheses: Sequence[str]) -> dict[str, list[Counts]]:
        """Each utterance's errors, `before` and `after` both sides are normalized."""
        hypotheses = _spoken(hypotheses)
        pairs = [
            (reference, _agreeing(reference, hypothesis))
            for reference, hypothesis in zip(
                self._references, normalize_texts(self._model, hypotheses, self._dialects)
            )
        ]
        return {
            "before": [_count(right.source, found.source) for right, found in pairs],
            "after": [_count(_plain(right.target), _plain(found.target)) for right, found in pairs],
        }

    def scores(self, counts: dict[str, list[Counts]]) -> dict[str, Any]:
        """The error rates from what `count` gave."""
        return {when: summarize(some, self._dialects, error_rates) for when, some in counts.items()}


def _spoken(texts: Sequence[str]) -> list[str]:
    spoken = [_MARKUP.sub(" ", text).split() for text in texts]
    for index, words in enumerate(spoken):
        check_length(index, words)
    return list(map(" ".join, spoken))


def _plain(text: str) -> str:
    """Without the variants that a normalizer leaves, since both are right."""
    text = unicodedata.normalize("NFKC", text).translate(_SAME_SPELLING)
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text)


def _count(reference: str, hypothesis: str) -> Counts:
    return count_errors([split_words(reference)], split_words(hypothesis))


def _agreeing(reference: Aligned, hypothesis: Aligned) -> Aligned:
    """Give each word that was recognized rightly the norm that it has in the reference.

    Norms depend on context, so an error would otherwise spread to its neighbours. A word is also
    right if its norm is the other side's word: a model may respell what is standard already.
    """
    right, found = reference.source_pieces(), hypothesis.source_pieces()
    pieces = list(hypothesis.pieces)

    def adopt(own: int, other: int) -> None:
        """The letter case stays the hypothesis's own, and so does the gap after the word."""
        norm = reference.pieces[other].strip()
        if found[own][0].isupper() != right[other][0].isupper():
            norm = match_case(fold(norm), found[own])
        pieces[own] = norm + " " * (pieces[own] or found[own]).endswith(" ")

    for words, others in ((hypothesis.pieces, right), (found, reference.pieces)):
        for own, other, _ in _matches(words, others):
            adopt(own, other)
    for own, other, is_last in _matches(found, right):
        if found[own] == right[other] and not is_last:
            pieces[own] = reference.pieces[other]
        else:
            adopt(own, other)
    return replace(hypothesis, pieces=pieces)


def _matches(words: Sequence[str], others: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
    """The places of the words that two lists share, and whether each ends a run of them."""
    keys = ([_plain(fold(word.strip())) for word in side] for side in (words, others))
    for own, other, size in LCSseq.opcodes(*keys).as_matching_blocks():
        yield from ((own + step, other + step, step == size - 1) for step in range(size))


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
