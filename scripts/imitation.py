"""Dialect-like text made from standard text.

Transcribed interviews cover few topics. Without such text, an identifier would learn that a
sentence about anything else is in the standard language.
"""

import random
from collections import defaultdict
from collections.abc import Iterable

from spacy_dialnorm.alignment.sounds import SoundRules
from spacy_dialnorm.alignment.texts import SET_ASIDE
from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.text.spelling import fold

_KNOWN_WORD_RESPELLED = 0.9
_OTHER_WORD_RESPELLED = 0.4
_LEAST_CHANGED = 0.25


def word_pairs(sentences: Iterable[Aligned]) -> list[tuple[str, str]]:
    """Each dialect word with its norm, where both are single words."""
    pairs = []
    for sentence in sentences:
        words = sentence.by_word()
        for word, piece, score in zip(sentence.source.split(), words.pieces, words.scores):
            pair = fold(word).strip(".,?!"), fold(piece).strip(" .,?!")
            if score != SET_ASIDE and pair[0].isalpha() and pair[1].isalpha():
                pairs.append(pair)
    return pairs


def imitate(standard: Iterable[str], pairs: Iterable[tuple[str, str]]) -> list[str]:
    rng = random.Random(0)
    spellings = defaultdict(list)
    for word, norm in pairs:
        spellings[norm].append(word)
    rules = SoundRules([(norm, w) for norm, words in spellings.items() for w in sorted(set(words))])

    def respell(word: str) -> str:
        if word in spellings:
            return rng.choice(spellings[word]) if rng.random() < _KNOWN_WORD_RESPELLED else word
        return rules.rewrite(word, rng) if rng.random() < _OTHER_WORD_RESPELLED else word

    imitations = []
    for sentence in standard:
        words = fold(sentence).split()
        respelled = [respell(word) for word in words]
        if sum(map(str.__ne__, words, respelled)) > _LEAST_CHANGED * len(words):
            imitations.append(" ".join(respelled))
    return imitations
