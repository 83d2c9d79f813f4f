"""Finds phrases in normalized text, whatever words were split or merged."""

from bisect import bisect_right
from collections.abc import Iterable

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..text.projection import offsets
from ..text.segments import Segments, segment
from .norms import NORM_KEYS, Tokens, read_norms


def find_phrases(doc: Doc, phrases: Iterable[str]) -> list[Span]:
    """The spans of a normalized doc whose norms hold one of some conventionally spelled phrases.

    Words are compared as `token.norm_` has them.
    """
    vocab, pieces = Vocab(), read_norms(Tokens(doc))[0]

    def keys(words: Segments) -> Doc:
        return Doc(vocab, [NORM_KEYS[word] for word in words.texts])

    matcher, words, starts = PhraseMatcher(vocab), segment("".join(pieces)), offsets(pieces)
    matcher.add("phrase", [keys(segment(" ".join(phrase.split()))) for phrase in phrases])
    spans = set()
    for _, first, end in matcher(keys(words)):
        last = words.starts[end - 1] + len(words.texts[end - 1]) - 1
        spans.add((bisect_right(starts, words.starts[first]) - 1, bisect_right(starts, last)))
    return [doc[start:end] for start, end in sorted(spans)]
