"""Standard and foreign text for an identifier whose corpus has only pairs."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib import import_module

from ..labels import FOREIGN, STANDARD, STANDARD_LABELS, UNNAMED
from ..text.segments import segment
from ..text.sentences import words_of
from ..text.spelling import fold
from .identifier import Identifier

_LANGUAGES = "en de fr es it nl pt sv pl tr ru fa".split()
_SENTENCES_A_LANGUAGE = 40
_ENGLISH_SENTENCES = 300
# A language whose stop words make up this much of the corpus may be the corpus's own.
_MOST_SHARED = 0.25
# Where fewer words change, source and target look alike, and calling a sentence standard would
# skip real work. The engine of such a corpus has itself learned to leave right words alone.
_LEAST_CHANGED = 0.3
# With less text the identifier cannot be calibrated, and would skip the corpus's own sentences.
_FEWEST_WORDS = 500
# In doubt, a sentence is dialect.
_PRIOR = 0.3


def add_background(identifier: Identifier, pairs: Iterable[tuple[str, str, str | None]]) -> None:
    """Teach an identifier whichever of the standard and other languages it has no text for.

    pairs: each source sentence of the corpus with its target and its label.
    """
    labels = identifier.added_labels
    if FOREIGN in labels and labels & STANDARD_LABELS:
        return
    corpus = [(_words(source), _words(target), label) for source, target, label in pairs]
    sources = Counter(word for source, _, _ in corpus for word in source)
    if sources.total() < _FEWEST_WORDS:
        return
    targets = Counter(word for _, target, _ in corpus for word in target)
    changed = sum((Counter(source) - Counter(target)).total() for source, target, _ in corpus)
    adds_standard = not labels & STANDARD_LABELS and changed >= _LEAST_CHANGED * sources.total()
    for source, target, label in corpus:
        if not label and (source != target or not adds_standard):
            identifier.add(source, UNNAMED)
        if adds_standard and (source != target or not label):
            identifier.add(target, STANDARD)
    for words in _foreign([sources, targets]) if FOREIGN not in labels else ():
        identifier.add(words, FOREIGN)
    added = (identifier.added_labels - labels) & {STANDARD, FOREIGN}
    identifier.priors = dict.fromkeys(added, _PRIOR) | dict(identifier.priors)


def _words(text: str) -> list[str]:
    return list(map(fold, words_of(segment(text))))


def _foreign(sides: Sequence[Counter[str]]) -> list[list[str]]:
    """spaCy's example sentences, and sentences made up of their words and of stop words."""
    rng, sentences = random.Random(0), []
    for lang in _LANGUAGES:
        stop_words = sorted(import_module(f"spacy.lang.{lang}.stop_words").STOP_WORDS)
        if any(
            sum(map(side.__getitem__, stop_words)) > _MOST_SHARED * side.total() for side in sides
        ):
            continue
        lines = import_module(f"spacy.lang.{lang}.examples").sentences
        examples = list(map(_words, lines))
        words = [*stop_words, *(word for example in examples for word in example)]
        # Short words are the common ones.
        weights = [len(word) ** -2 for word in words]
        count = _ENGLISH_SENTENCES if lang == "en" else _SENTENCES_A_LANGUAGE
        sentences += examples
        sentences += [rng.choices(words, weights, k=rng.randint(3, 12)) for _ in range(count)]
    rng.shuffle(sentences)
    return sentences
