"""Word pairs from aligned transcripts, for spellers that imitate them."""

from collections.abc import Iterable

from spacy_dialnorm.alignment.texts import SET_ASIDE
from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.text.spelling import fold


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
