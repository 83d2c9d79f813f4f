"""The user's say in what changes: protected text, own replacements, and a least score."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence

import regex

from ..attributes.protection import kept_ranges
from ..engines.base import Output, Sentence
from ..engines.forms import gap_owner
from ..errors import DialnormError
from ..text.arabic import plain_arabic
from ..text.memo import Memo
from ..text.projection import divide
from ..text.segments import PROTECTED, WORD, segment
from ..text.spelling import fold, match_case
from .passage import Passage, words_of


def _match_key(word: str) -> str:
    return plain_arabic(fold(word))


_KEYS = Memo(_match_key)


class Controls:
    def __init__(
        self, keep: Iterable[str], patterns: Iterable[str], replacements: Mapping[str, str]
    ) -> None:
        self._keep = {_KEYS[word] for entry in keep for word in words_of(segment(entry))}
        self._patterns = [_compile(pattern) for pattern in patterns]
        self._replacements = {
            _phrase(old): " ".join(new.split()) for old, new in replacements.items()
        }
        self._lengths = sorted({len(phrase) for phrase in self._replacements}, reverse=True)
        self._first_words = {phrase[0] for phrase in self._replacements}

    def protect(self, passage: Passage) -> dict[int, str]:
        """Hide from the engine what the user has settled, and return the segments' own norms."""
        texts, kinds, starts = (
            passage.segments.texts,
            passage.segments.kinds,
            passage.segments.starts,
        )
        ranges = kept_ranges(passage.tokens) if passage.doc.user_data else []
        if not (ranges or self._keep or self._patterns or self._replacements):
            return {}
        ranges += [
            m.span() for p in self._patterns for m in p.finditer(passage.tokens.text) if m[0]
        ]
        for start, end in ranges:
            for index in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
                if start < starts[index] + len(texts[index]):
                    kinds[index] = PROTECTED
        keys = ["" if kind == PROTECTED else _KEYS[text] for text, kind in zip(texts, kinds)]
        for index, word in enumerate(keys):
            if word in self._keep:
                keys[index], kinds[index] = "", PROTECTED
        norms = dict(self._replace(keys, passage))
        for index in norms:
            kinds[index] = PROTECTED
        return norms

    def _replace(self, keys: Sequence[str], passage: Passage) -> Iterator[tuple[int, str]]:
        """The longest phrase wins, from left to right."""
        free = 0
        for first, word in enumerate(keys):
            if first < free or word not in self._first_words:
                continue
            phrases = (tuple(keys[first : first + length]) for length in self._lengths)
            if phrase := next(filter(self._replacements.__contains__, phrases), None):
                free = first + len(phrase)
                old, new = passage.segments[first:free], self._replacements[phrase]
                if new == new.lower():
                    new = match_case(new, "".join(old.texts))
                space = " " if new and old.spaces[-1] else ""
                yield from enumerate(divide(old.pieces(), new + space), first)


def from_config(text: str) -> str:
    """spaCy doubles each dollar sign whenever it saves a config."""
    return regex.sub(r"\$+", "$", text)


def configured_replacements(given: Mapping[str, str] | Sequence[Sequence[str]]) -> dict[str, str]:
    if isinstance(given, Mapping) and (old := next((k for k in given if ":" in k), None)):
        raise DialnormError(
            f"A saved config would lose the colon in '{old}'. "
            "Give `replacements` as a list of pairs, each a list of two strings."
        )
    pairs = given.items() if isinstance(given, Mapping) else given
    return {old: from_config(new) for old, new in pairs}


def _compile(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise DialnormError(
            f"The pattern '{pattern}' is no regular expression: {error}. "
            "Put a backslash before a mark that is to stand for itself."
        ) from None


def _phrase(text: str) -> tuple[str, ...]:
    segments = segment(" ".join(text.split()))
    if WORD not in segments.kinds or PROTECTED in segments.kinds:
        raise DialnormError(
            f"'{text}' cannot be replaced: numbers, addresses and markup are always left alone. "
            "Give a word, or several."
        )
    return tuple(_KEYS[each] for each in segments.texts)


def undo_unsure(sentence: Sentence, output: Output, least: float) -> None:
    """Take back the changes of words whose score is under `least`, with the gaps they own."""
    unsure = [index for index, score in enumerate(output.scores) if score < least]
    deleted = {index for index in unsure if not output.norms[index]}
    for index in unsure:
        output.norms[index] = sentence.words[index]
    for index in unsure:
        for gap in (index - 1, index):
            owned = gap >= 0 and (index in deleted or gap_owner(sentence, gap) == index)
            if owned and output.norms[gap]:
                output.spaces[gap] = sentence.spaces[gap]
