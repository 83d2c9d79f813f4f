"""The user's settings, and the one step in which they override the engine."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import compress, count, pairwise, repeat
from operator import eq, ne
from typing import Any

import regex

from ..engines.base import Engine
from ..engines.forms import gap_owner
from ..errors import DialnormError
from ..text.arabic import plain_arabic
from ..text.memo import Memo
from ..text.projection import divide
from ..text.runs import Run
from ..text.segments import APOSTROPHES, PROTECTED, PUNCTUATION, WORD
from ..text.sentences import Output, Sentence
from ..text.spelling import Alphabet, fold, match_case, search_key
from .corrections import Corrections
from .texts import Result, Text

Phrase = tuple[str, ...]
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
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


class Batch:
    """Sentences of several texts as a run, and where each is from."""

    def __init__(self) -> None:
        self.run = Run()
        # For each sentence: the number of its text, and its segments there.
        self.numbers: list[int] = []
        self.parts: list[slice] = []
        self.is_standard: list[bool] = []

    def add(self, sentence: Sentence, number: int, part: slice, is_standard: bool) -> None:
        self.run.add(sentence)
        self.numbers.append(number)
        self.parts.append(part)
        self.is_standard.append(is_standard)


class Overrides:
    """Decides each word's final norm. The first of these that applies to a word wins:

    1. protection: `keep`, `keep_patterns`, and the text's own protected ranges;
    2. `replacements`;
    3. in a sentence that may be standard, all but stray and rare corrected words stay;
    4. corrections from review files;
    5. `min_score`, which takes back the engine's change;
    6. the engine's norm.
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
        return pieces

    def apply(
        self,
        results: Sequence[Result],
        texts: Sequence[Text],
        proposals: Sequence[tuple[Batch, Output]],
        replaced: Sequence[Mapping[int, str]],
        alphabet: Alphabet,
        engine: Engine,
    ) -> None:
        """Fill in the texts' results from the output for some sentences, and from `mask`."""
        covered = Counter(number for batch, _ in proposals for number in batch.numbers)
        for number, (result, text) in enumerate(zip(results, texts)):
            starts = result.starts = text.segments.starts
            result.pieces, result.scores = [""] * len(starts), [1.0] * len(starts)
            if covered.get(number) != len(text.sentences):
                result.pieces = [text.string[a:b] for a, b in pairwise([*starts, None])]
        for batch, output in proposals:
            whole = batch.run.whole
            for span in compress(batch.run.spans, batch.is_standard):
                self._keep_standard(whole, output, span, engine)
            if self.settings.min_score:
                _undo_unsure(whole, output, self.settings.min_score)
            self.corrections.apply(whole, output)
            _write(results, batch, output, alphabet)
        for result, text, own in zip(results, texts, replaced):
            pieces = result.pieces
            for index, piece in own.items():
                pieces[index] = piece
            if _APOSTROPHE.search(text.string):
                _part_elisions(text.segments.texts, text.segments.kinds, pieces)
            for index, gap in text.gaps.items():
                if pieces[index].endswith(" ") and not pieces[index].endswith(gap):
                    pieces[index] = pieces[index].rstrip(" ") + gap

    def _keep_standard(self, whole: Sentence, output: Output, span: slice, engine: Engine) -> None:
        """A standard sentence changes only in its stray dialect words, and in corrected words that
        are rare in the standard."""
        words, corrected = whole.words[span], self.corrections.words
        changes = compress(count(span.start), map(ne, words, output.norms[span]))
        kept = {
            at: (whole.kinds[at], output.norms[at], output.scores[at])
            for at in changes
            if output.scores[at] >= engine.stray_score and _is_respelled(whole, output, at)
        }
        for at, word in enumerate(words if corrected else (), span.start):
            if word in corrected and engine.is_rare(word):
                kept.setdefault(at, (whole.kinds[at], word, 1.0))
        whole.kinds[span], output.scores[span] = [PROTECTED] * len(words), [1.0] * len(words)
        output.norms[span], output.spaces[span] = words, whole.spaces[span]
        for at in range(span.start, span.stop) if output.alternatives else ():
            output.alternatives.pop(at, None)
        for at, values in kept.items():
            whole.kinds[at], output.norms[at], output.scores[at] = values


def _is_respelled(sentence: Sentence, output: Output, index: int) -> bool:
    """Whether a change is to one word alone, and more than a convention's taste in capitals or
    hamzas."""
    norm, gaps = output.norms[index], slice(index - 1, index + 1)
    is_alone = bool(norm) and output.spaces[gaps] == sentence.spaces[gaps]
    return is_alone and search_key(norm) != search_key(sentence.words[index])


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


def _write(results: Sequence[Result], batch: Batch, output: Output, alphabet: Alphabet) -> None:
    """Put a batch's output into its texts' results, in the letter case of the original."""
    whole, norms, plain = batch.run.whole, output.norms, alphabet.plain
    words, typed = whole.words, whole.typed

    def as_typed(norm: str, index: int) -> str:
        original = plain(typed[index])
        return original if norm == words[index] else match_case(norm, original)

    for index in compress(count(), map(ne, typed, words)):
        norms[index] = as_typed(norms[index], index)
    for index in compress(count(), map(eq, whole.kinds, repeat(PROTECTED))):
        norms[index] = typed[index]
    pieces = [norm + " " if space else norm for norm, space in zip(norms, output.spaces)]
    for number, part, span in zip(batch.numbers, batch.parts, batch.run.spans):
        result = results[number]
        result.pieces[part], result.scores[part] = pieces[span], output.scores[span]
        for index in range(span.start, span.stop) if output.alternatives else ():
            if found := output.alternatives.get(index):
                if typed[index] != words[index]:
                    found = [(as_typed(norm, index), score) for norm, score in found]
                result.alternatives[index - span.start + part.start] = found


def _part_elisions(texts: Sequence[str], kinds: Sequence[int], pieces: list[str]) -> None:
    """A word that loses its apostrophe needs a space, which no engine puts by a protected span."""
    for left, text in enumerate(texts[:-1] if PROTECTED in kinds else ()):
        is_elision = text[-1] in APOSTROPHES and kinds[left : left + 2] == [WORD, PROTECTED]
        if is_elision and pieces[left][-1:].isalnum() and pieces[left + 1][:1].strip():
            pieces[left] += " "
