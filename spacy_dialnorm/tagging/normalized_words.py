"""The normalized words of a doc, with splits, merges and deletions applied."""

import unicodedata
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.attrs import DEP, SENT_START
from spacy.tokens import Doc
from spacy.training import Alignment
from spacy.vocab import Vocab

from ..attributes.norms import has_norms, read_norm
from ..errors import DialnormError
from ..text.projection import offsets
from ..text.segments import sentence_starts
from .signed_arrays import read_signed, unsigned


class Word(NamedTuple):
    """A normalized word, and whether a space follows it."""

    text: str
    space: bool
    # The tokens that it comes from, the one that gave most letters first. Punctuation that is
    # supplied for a tagger has none.
    tokens: tuple[int, ...]


class NormalizedDoc(NamedTuple):
    """`alignment.x2y[i]` has the new tokens of original token i, and `y2x` is the reverse."""

    doc: Doc
    alignment: Alignment


def normalized_doc(doc: Doc, vocab: Vocab | None = None) -> NormalizedDoc:
    """A new doc of the normalized words, in `vocab` or else in that of `doc`."""
    words = read_words(doc)
    new = make_doc(words, doc, doc.vocab if vocab is None else vocab)
    by_token: list[list[int]] = [[] for _ in doc]
    for index, word in enumerate(words):
        for token in word.tokens:
            by_token[token].append(index)
    by_word = [sorted(word.tokens) for word in words]
    return NormalizedDoc(new, Alignment.from_indices(by_token, by_word))


def read_words(doc: Doc, restored: Mapping[str, str] | None = None) -> list[Word]:
    """The words of a normalized doc. Raises if it has no norms.

    restored: words to stand for some tokens that were deleted, by their text in lowercase.
    """
    if len(doc) and not has_norms(doc):
        raise DialnormError(
            "This doc has not been normalized. Add the normalizer, before any dialect_tagger: "
            '`nlp.add_pipe("dialect_normalizer", first=True)`. Docs in a DocBin keep their norms '
            "only with `store_user_data=True`."
        )
    words: list[Word] = []
    # Whether the text had a space since the last word, and that word's longest piece.
    gap, longest = False, 0
    for index, token in enumerate(doc):
        norm, space, _ = read_norm(token)
        if not norm and restored and token.lower_ in restored:
            norm, space = restored[token.lower_], " "
        # A token that is unchanged stays whole, even if it is or has whitespace.
        parts = [norm] if norm == token.text else norm.split()
        if gap and parts and words and not words[-1].space and _touch(words[-1].text, norm):
            text, _, tokens = words.pop()
            piece = parts.pop(0)
            tokens = (index, *tokens) if len(piece) > longest else (*tokens, index)
            words.append(Word(text + piece, bool(parts or space), tokens))
            longest = max(longest, len(piece))
        elif not parts and words and space:
            words[-1] = words[-1]._replace(space=True)
        if parts:
            if len(parts) > 1:
                words += [Word(part, True, (index,)) for part in parts[:-1]]
            words.append(Word(parts[-1], bool(space), (index,)))
            longest = len(parts[-1])
        gap = bool(token.whitespace_) or (gap and not norm)
    return words


def _touch(left: str, right: str) -> bool:
    """Whether closing the gap makes one word. Closing it before punctuation does not."""
    return all(unicodedata.category(letter)[0] in "LMN" for letter in (left[-1], right[0]))


def given_starts(doc: Doc) -> list[int] | None:
    """Each token's `sent_start`, if there are boundaries that no parser of the raw text drew."""
    if len(doc) < 2 or not doc.has_annotation(SENT_START) or doc.has_annotation(DEP):
        return None
    return read_signed(doc, SENT_START)


def _word_starts(words: Sequence[Word], source: Doc) -> list[int] | None:
    if not (words and (given := given_starts(source))):
        return None
    starts, done = [], 0
    for word in words:
        starts.append(max(given[done : min(word.tokens, default=-1) + 1], default=-1))
        done = max(word.tokens, default=done - 1) + 1
    return [1, *starts[1:]]


def make_doc(words: Sequence[Word], source: Doc, vocab: Vocab) -> Doc:
    """A doc of the words in `vocab`, with the sentence boundaries of `source`."""
    doc = Doc(vocab, [word.text for word in words], [word.space for word in words])
    if starts := _word_starts(words, source):
        doc.from_array(SENT_START, unsigned(starts))
    return doc


def split_sentences(words: Sequence[Word], source: Doc) -> list[slice]:
    """The words of each sentence: by the source's boundaries, or by line breaks and stops."""
    if starts := _word_starts(words, source):
        cuts = [index for index, start in enumerate(starts) if start == 1]
    else:
        pieces = [word.text + " " if word.space else word.text for word in words]
        places = offsets(pieces)
        cuts = [bisect_left(places, start) for start in sentence_starts("".join(pieces))]
        # The full stop of an abbreviation or an ordinal is part of its word, and ends nothing.
        cuts = [cut for cut in cuts if not (cut and words[cut - 1].text[0].isalnum())]
    return [slice(*ends) for ends in pairwise(sorted({*cuts, len(words)}))]
