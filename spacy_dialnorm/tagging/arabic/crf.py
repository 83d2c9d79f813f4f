"""A linear-chain CRF that chooses among each word's analyses, and so gives tags and lemmas."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, repeat
from typing import Any, NamedTuple

import numpy as np
import regex

from ...text.arabic import plain_arabic
from .affixes import PROCLITICS, stem_key
from .analyzer import WORD_TAGS, Analysis, Analyzer, pattern

TAGS = [*WORD_TAGS, "PUNCT", "SYM"]
TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
# The places, relative to a word, of the words whose tags it gives evidence for.
OFFSETS = (0, -1, 1, -2, 2)
SHAPES = 8
# What stands before and after a line.
EDGE = "."
ARABIC_WORD = re.compile("[ء-غف-يپچڤگ]+")
_ARTICLE = re.compile("[وف]?(?:[بعفكه]?ال|لل)")
_LONGEST_WORD = 30
# A tag whose score is this far below the best, out of context, is not considered.
_BEAM = 6
_CACHE_SIZE = 50_000


def plain_word(text: str) -> str:
    """The longest Arabic word in a token, without decorations, or else the token as it is."""
    if ARABIC_WORD.fullmatch(text):
        return plain_arabic(text)
    words = ARABIC_WORD.findall(plain_arabic(unicodedata.normalize("NFC", text)))
    return max(words, key=len, default=text)


def analyses_of(word: str, analyzer: Analyzer) -> list[Analysis]:
    """The analyses of what `plain_word` gave. Anything but an Arabic word has just one."""
    if word in PROCLITICS:
        return [Analysis(*PROCLITICS[word], ["fixed"])]
    if ARABIC_WORD.fullmatch(word) and len(word) <= _LONGEST_WORD:
        return analyzer(word)
    return [Analysis(_fixed_tag(word), word, ["fixed"])]


def _fixed_tag(text: str) -> str:
    if regex.search(r"[\p{L}--\p{Lm}]", text, regex.V1):
        return "X"
    if regex.search(r"\p{N}", text):
        return "NUM"
    return "PUNCT" if regex.fullmatch(r"[\p{P}--[%٪#@]]+", text, regex.V1) else "SYM"


def context_features(word: str, analyzer: Analyzer) -> list[list[str]]:
    """For each of `OFFSETS`, the features that a word gives to the word at that place."""
    if not ARABIC_WORD.fullmatch(word):
        return [[f"{offset} {_fixed_tag(word)}"] for offset in OFFSETS]
    key, frequency = stem_key(word), analyzer.frequency
    far = [f"word {key}", f"shape {shape(word)}"]
    near = [*far, f"start {key[:2]}", f"end {key[-2:]}", f"last {key[-1]}"]
    bare = key[article.end() :] if (article := _ARTICLE.match(key)) else key
    stem = bare.removesuffix("ة")
    # Which other forms occur tells nouns, adjectives, verbs and names apart.
    forms = ["ال" + bare, stem, stem + "ة", stem + "ين", stem + "ات", "ب" + bare, bare + "ها"]
    own = [*near, f"first {key[0]}", f"start {key[:3]}", f"end {key[-3:]}", "bias"]
    own += [f"template {pattern(bare)}", f"frequency {frequency(key)}", f"bare {stem}"]
    own += [
        f"form {number} {bool(article)} {max(-5, min(frequency(form) - frequency(key), 3))}"
        for number, form in enumerate(forms)
    ]
    groups = own, near, near, far, far
    return [[f"{offset} {name}" for name in names] for offset, names in zip(OFFSETS, groups)]


def shape(word: str) -> int:
    """A number under `SHAPES` for a word's article, conjunction and gender, on which agreement
    with its neighbours depends."""
    start = 1 if word.startswith("ال") else 2 if _ARTICLE.match(word) else 3 * word.startswith("و")
    return 2 * start + word.endswith(("ة", "ات"))


class _Scored(NamedTuple):
    # A row of scores by tag for each of `OFFSETS`.
    scores: Any
    lemmas: dict[int, str]
    shape: int


class ArabicCRF:
    """Tags and lemmatizes lines of words.

    analyzer: gives each word's analyses.
    features: the name of each row of `weights`.
    weights: a column for each of `TAGS`, and a last one that analyses of any tag share.
    transitions: the score of two tags in a row, indexed by both words' shapes and then their tags.
    ranked: what `rank` gives for common words, which saves most of the time.
    """

    def __init__(
        self,
        analyzer: Analyzer,
        features: Sequence[str],
        weights: Any,
        transitions: Any,
        ranked: Mapping[str, str],
    ) -> None:
        self._analyzer, self._transitions, self._ranked = analyzer, transitions.astype("f"), ranked
        self._rows = {name: row for row, name in enumerate(features)}
        # Unknown features get a last row of zeros.
        self._weights = np.pad(weights.astype("f"), [(0, 1), (0, 0)])
        self._scored = lru_cache(_CACHE_SIZE)(self._score)

    def _sums(self, groups: Sequence[Sequence[str]]) -> Any:
        """The summed weights of each group of features."""
        rows = list(map(self._rows.get, chain.from_iterable(groups), repeat(-1)))
        starts = [0, *accumulate(map(len, groups[:-1]))]
        return np.add.reduceat(self._weights.take(rows, 0), starts)

    def context_scores(self, word: str) -> Any:
        """The scores that a word gives by tag, in a row for each of `OFFSETS`."""
        return self._sums(context_features(word, self._analyzer))[:, :-1]

    def rank(self, word: str, own_scores: Any) -> str:
        """A word's plausible tags, as a tag's number, its score and its best lemma, over and over.

        own_scores: the first row of the word's `context_scores`.
        """
        analyses = analyses_of(word, self._analyzer)
        tags = [TAG_IDS[analysis.tag] for analysis in analyses]
        sums = self._sums([analysis.features for analysis in analyses])
        found = np.exp(sums[np.arange(len(tags)), tags] + sums[:, -1], dtype=float)
        # Several splits may lead to one lemma.
        odds: dict[tuple[int, str], float] = {}
        for tag, analysis, share in zip(tags, analyses, found.tolist()):
            odds[tag, analysis.lemma] = odds.get((tag, analysis.lemma), 0) + share
        lemmas = dict(sorted(odds, key=odds.__getitem__))
        totals = np.bincount(tags, found).tolist()
        own = own_scores.tolist()
        scores = {tag: math.log(totals[tag]) + own[tag] for tag in lemmas}
        best = max(scores.values())
        return "\n".join(
            f"{tag}\n{score - best:.1f}\n{'' if lemmas[tag] == word else lemmas[tag]}"
            for tag, score in scores.items()
            if score > best - _BEAM
        )

    def _score(self, text: str) -> _Scored:
        word = plain_word(text)
        scores = self.context_scores(word)
        fields = (self._ranked.get(word) or self.rank(word, scores[0])).split("\n")
        scores[0], lemmas = -np.inf, {}
        for tag, score, lemma in zip(map(int, fields[::3]), fields[1::3], fields[2::3]):
            scores[0, tag], lemmas[tag] = float(score), lemma or word
        return _Scored(scores, lemmas, shape(word))

    def __call__(self, texts: Iterable[str]) -> list[tuple[str, str]]:
        """The tag and the lemma of each token of a line."""
        words = list(map(self._scored, [EDGE, *texts, EDGE]))
        given = np.stack([word.scores for word in words], 1)
        scores = given[0]
        for offset, evidence in zip(OFFSETS[1:], given[1:]):
            if offset > 0:
                scores[offset:] += evidence[:-offset]
            else:
                scores[:offset] += evidence[-offset:]
        best, pointers = scores[0], []
        for before, word, own in zip(words, words[1:], scores[1:]):
            paths = best[:, None] + self._transitions[before.shape, word.shape]
            pointers.append(paths.argmax(0))
            best = paths.max(0) + own
            best -= best.max()
        tag, found = int(best.argmax()), []
        for word, pointer in zip(words[-2:0:-1], reversed(pointers)):
            tag = int(pointer[tag])
            found.append((TAGS[tag], word.lemmas[tag]))
        return found[::-1]
