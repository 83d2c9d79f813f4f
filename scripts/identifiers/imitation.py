"""Text in a dialect or a neighbouring language, made from standard text.

Each variety's real text covers few topics. Without imitations, an identifier would learn those.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from spacy_dialnorm.alignment.characters import SoundRules

from ..labelled import Post
from ..resources import read_table
from .texts import text, words_in

# A word, or a few, and the standard form.
Pair = tuple[str, str]
LEAST_COGNATE_LENGTH, LEAST_SIMILARITY = 4, 70
# So many attested spellings weigh as much as a listed one.
LISTED_WEIGHT = 10
MOST_RULE_PAIRS = 6000


def aligned(post: Post) -> list[Pair]:
    """A text and its norm, cut into the smallest pieces that correspond."""
    words, norms = words_in(post.source), words_in(post.target)
    if len(words) == len(norms):
        return list(zip(words, norms))
    pairs: list[Pair] = []
    for _, start, end, first, last in SequenceMatcher(None, words, norms, False).get_opcodes():
        if end - start == last - first:
            pairs += zip(words[start:end], norms[first:last])
        else:
            pairs.append((" ".join(words[start:end]), " ".join(norms[first:last])))
    return pairs


def cognates(translations: Iterable[Post], originals: Iterable[Post]) -> Iterator[Pair]:
    """The similar words of sentences that translate each other."""
    for translation, original in zip(translations, originals, strict=True):
        words = words_in(translation.source)
        for norm in words_in(original.source):
            found = process.extractOne(
                norm, words, scorer=fuzz.ratio, score_cutoff=LEAST_SIMILARITY
            )
            if found and len(norm) >= LEAST_COGNATE_LENGTH:
                yield found[0], norm


def listed(language: str) -> list[Pair]:
    """A neighbouring language's forms of common words."""
    rows = read_table("neighbour_words.tsv")
    entries = (
        entry.split(":") for code, line in rows if code == language for entry in line.split()
    )
    return [(word, norm) for norm, words in entries for word in words.split(",")] * LISTED_WEIGHT


class Imitator:
    """Respells standard words as some pairs do.

    pairs: words of the variety, each with its standard form.
    by_rule: the share of the words with no pair that are respelled by the pairs' sound rules.
    """

    def __init__(self, pairs: Iterable[Pair], by_rule: float, rng: random.Random) -> None:
        self._by_rule, self._rng = by_rule, rng
        self._spellings = defaultdict(list)
        for word, norm in pairs:
            if word.isalpha() and norm.isalpha():
                self._spellings[norm].append(word)
        distinct = sorted({(n, word) for n, words in self._spellings.items() for word in words})
        self._rules = SoundRules(distinct[:: 1 + len(distinct) // MOST_RULE_PAIRS])

    def _respell(self, norm: str) -> str:
        if norm in self._spellings:
            return self._rng.choice(self._spellings[norm])
        return self._rules.rewrite(norm, self._rng) if self._rng.random() < self._by_rule else norm

    def imitate(self, standard: Iterable[Post], label: str, least: int = 1) -> Iterator[Post]:
        """Each text respelled, with the original as its norm, if so many words change."""
        for post in standard:
            norms: Sequence[str] = words_in(post.source)
            words = list(map(self._respell, norms))
            if sum(map(str.__ne__, words, norms)) >= least:
                yield text(words, label, post.document)._replace(target=" ".join(norms))
