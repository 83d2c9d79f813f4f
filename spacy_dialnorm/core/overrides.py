"""The user's settings, and the one step in which they override the engine."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import compress, count, pairwise
from operator import ne
from typing import Any

import regex

from ..engines.forms import gap_owner
from ..errors import DialnormError
from ..text.arabic import plain_arabic
from ..text.memo import Memo
from ..text.projection import divide
from ..text.segments import APOSTROPHES, PROTECTED, PUNCTUATION, WORD
from ..text.sentences import Output, Sentence
from ..text.spelling import Alphabet, fold, match_case
from .corrections import Corrections
from .texts import Result, Text

Phrase = tuple[str, ...]
_APOSTROPHE = regex.compile(f"[{APOSTROPHES}]")
_KEYS = Memo(lambda word: plain_arabic(fold(word)))


@dataclass(frozen=True)
class Settings:
    """What a user can set on a normalizer.

    dialect: the dialect of all text that has none set, in place of identifying it.
    use_dialect: if false, all text is normalized, and the engine is not told any dialect.
    keep_standard: if false, text that looks standard or foreign takes the next best dialect.
    keep: words and phrases that are never changed, in any letter case.
    keep_patterns: regular expressions whose matches are never changed.
    replacements: words or phrases, each with the norm that it always gets.
    min_score: a change with a lower score is not made.
    alternatives: how many norms to list for each word.
    """

    dialect: str | None = None
    use_dialect: bool = True
    keep_standard: bool = True
    keep: tuple[str, ...] = ()
    keep_patterns: tuple[str, ...] = ()
    replacements: tuple[tuple[str, str], ...] = ()
    min_score: float = 0.0
    alternatives: int = 0


def make_settings(given: Mapping[str, Any]) -> Settings:
    """Check a user's settings. Lists may be any collections, and `replacements` a dict."""
    defaults = {field.name: field.default for field in fields(Settings)}
    if unknown := given.keys() - defaults.keys():
        raise DialnormError(f"There is no setting `{min(unknown)}`. Use {', '.join(defaults)}.")
    values: dict[str, Any] = defaults | dict(given)
    for name in ("keep", "keep_patterns", "replacements"):
        if isinstance(items := values[name] or (), str) or not isinstance(items, Iterable):
            kind = "dict" if name == "replacements" else "list"
            raise DialnormError(f"Give `{name}` as a {kind}.")
        values[name] = tuple(dict(items).items() if name == "replacements" else items)
    settings = Settings(**values)
    if not 0 <= settings.min_score <= 1:
        raise DialnormError(f"`min_score` must be from 0 to 1, not {settings.min_score}.")
    if settings.alternatives < 0:
        raise DialnormError(f"`alternatives` must be 0 or more, not {settings.alternatives}.")
    return settings


class Overrides:
    """Decides each word's final norm. The first of these that applies to a word wins:

    1. protection: `keep`, `keep_patterns`, and the text's own protected ranges;
    2. `replacements`;
    3. corrections from review files;
    4. `min_score`, which takes back the engine's change;
    5. the engine's norm.
    """

    def __init__(self, settings: Settings, corrections: Corrections) -> None:
        self.settings, self.corrections = settings, corrections
        self._patterns = list(map(_compile, settings.keep_patterns))
        self._keep = _Phrases(set(filter(None, map(_kept_phrase, settings.keep))))
        self._norms = {_replaced_phrase(a): " ".join(b.split()) for a, b in settings.replacements}
        self._replace = _Phrases(self._norms)

    def mask(self, text: Text) -> dict[int, str]:
        """Hide protected and replaced segments from the engine. Returns the latter's pieces."""
        if not (text.protected or self._patterns or self.settings.keep or self._norms):
            return {}
        texts, kinds, starts = text.segments.texts, text.segments.kinds, text.segments.starts
        matches = (m.span() for p in self._patterns for m in p.finditer(text.string) if m[0])
        for start, end in (*text.protected, *matches):
            for index in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
                if start < starts[index] + len(texts[index]):
                    kinds[index] = PROTECTED
        keys = [_KEYS[each] for each in texts]
        for first, phrase in self._keep.find(keys):
            kinds[first : first + len(phrase)] = [PROTECTED] * len(phrase)
        keys = ["" if kind == PROTECTED else key for key, kind in zip(keys, kinds)]
        pieces: dict[int, str] = {}
        for first, phrase in self._replace.find(keys):
            if first not in pieces:
                old, new = text.segments[first : first + len(phrase)], self._norms[phrase]
                if new == new.lower():
                    new = match_case(new, "".join(old.texts))
                space = " " if new and old.spaces[-1] else ""
                pieces.update(enumerate(divide(old.pieces(), new + space), first))
                kinds[first : first + len(phrase)] = [PROTECTED] * len(phrase)
        text.divide()
        return pieces

    def apply(
        self,
        result: Result,
        text: Text,
        proposals: Sequence[tuple[slice, Sentence, Output]],
        replaced: Mapping[int, str],
        alphabet: Alphabet,
    ) -> None:
        """Fill in a text's result from the engine's output for some sentences, and from `mask`."""
        starts = result.starts = text.segments.starts
        pieces = result.pieces = (
            [text.string[start:end] for start, end in pairwise([*starts, None])]
            if len(proposals) < len(text.sentences)
            else [""] * len(starts)
        )
        result.scores = [1.0] * len(pieces)
        for part, sentence, output in proposals:
            if self.settings.min_score:
                _undo_unsure(sentence, output, self.settings.min_score)
            self.corrections.apply(sentence, output)
            _write(result, part, sentence, output, alphabet)
        for index, piece in replaced.items():
            pieces[index] = piece
        if PROTECTED in text.segments.kinds and _APOSTROPHE.search(text.string):
            _part_elisions(text.segments.texts, text.segments.kinds, pieces)
        for index, gap in text.gaps.items():
            if pieces[index].endswith(" ") and not pieces[index].endswith(gap):
                pieces[index] = pieces[index].rstrip(" ") + gap


class _Phrases:
    def __init__(self, phrases: Collection[Phrase]) -> None:
        self._phrases, self._first_words = phrases, {phrase[0] for phrase in phrases}
        self._lengths = sorted(set(map(len, phrases)), reverse=True)

    def find(self, keys: Sequence[str]) -> Iterator[tuple[int, Phrase]]:
        """The longest phrase at each index where one starts."""
        for first, key in enumerate(keys):
            if key in self._first_words:
                found = (tuple(keys[first : first + length]) for length in self._lengths)
                if phrase := next(filter(self._phrases.__contains__, found), None):
                    yield first, phrase


def _kept_phrase(entry: str) -> Phrase:
    """Without the punctuation around it."""
    segments = Text(" ".join(entry.split())).segments
    inner = [index for index, kind in enumerate(segments.kinds) if kind != PUNCTUATION]
    return tuple(_KEYS[each] for each in segments.texts[inner[0] : inner[-1] + 1]) if inner else ()


def _replaced_phrase(entry: str) -> Phrase:
    segments = Text(" ".join(entry.split())).segments
    if WORD not in segments.kinds or PROTECTED in segments.kinds:
        raise DialnormError(
            f"'{entry}' cannot be replaced: numbers, addresses and markup are always left alone. "
            "Give a word, or several."
        )
    return tuple(_KEYS[each] for each in segments.texts)


def _compile(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise DialnormError(
            f"The pattern '{pattern}' is no regular expression: {error}. "
            "Put a backslash before a mark that is to stand for itself."
        ) from None


def _undo_unsure(sentence: Sentence, output: Output, least: float) -> None:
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


def _write(
    result: Result, part: slice, sentence: Sentence, output: Output, alphabet: Alphabet
) -> None:
    """Put a sentence's output into the result, in the letter case of the original."""
    words, typed, kinds, plain = sentence.words, sentence.typed, sentence.kinds, alphabet.plain

    def as_typed(norm: str, index: int) -> str:
        original = plain(typed[index])
        return original if norm == words[index] else match_case(norm, original)

    norms = output.norms.copy()
    for index in compress(count(), map(ne, typed, words)):
        norms[index] = as_typed(norms[index], index)
    for index in compress(count(), kinds) if PROTECTED in kinds else ():
        if kinds[index] == PROTECTED:
            norms[index] = typed[index]
    result.pieces[part] = [n + " " if space else n for n, space in zip(norms, output.spaces)]
    result.scores[part] = output.scores
    for index, found in output.alternatives.items():
        if typed[index] != words[index]:
            found = [(as_typed(norm, index), score) for norm, score in found]
        result.alternatives[part.start + index] = found


def _part_elisions(texts: Sequence[str], kinds: Sequence[int], pieces: list[str]) -> None:
    """A word that loses its apostrophe needs a space, which no engine puts by a protected span."""
    for left, text in enumerate(texts[:-1]):
        is_elision = text[-1] in APOSTROPHES and kinds[left : left + 2] == [WORD, PROTECTED]
        if is_elision and pieces[left][-1:].isalnum() and pieces[left + 1][:1].strip():
            pieces[left] += " "
