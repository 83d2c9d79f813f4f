"""Finds a system's errors, and sorts each into one kind."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from ..corpus.aligned import Aligned, split_words, word_groups, word_pieces

_PUNCTUATION = regex.compile(r"\p{P}")
_FINAL_PUNCTUATION = regex.compile(r"(?r)\p{P}+\Z")
# An output is made up if it is this unlike both its source and the reference. The right
# spelling of a short word often is too, so the source must have some length.
_UNLIKE = 0.25
_SHORTEST_TELLING = 4


class Kind(StrEnum):
    """The kinds of error."""

    missed = "missed edit"
    wrong = "wrong edit"
    needless = "needless edit"
    invented = "invented word"
    dropped = "dropped word"
    spacing = "split or merge"
    punctuation = "punctuation"


class Outcome(NamedTuple):
    """A source word, or several that either side merges, and what they should and did become."""

    source: str
    reference: str
    output: str

    def trimmed(self) -> "Outcome":
        """Without the punctuation at its end, if that is the same on all sides."""
        bare = [_FINAL_PUNCTUATION.sub("", text) for text in self]
        ends = {text[len(start) :] for text, start in zip(self, bare)}
        return Outcome(*bare) if len(ends) == 1 else self

    @property
    def kind(self) -> Kind | None:
        """The first kind of error that fits, or None if the output is right."""
        if self.output == self.reference:
            return None
        source, reference, output = (_PUNCTUATION.sub(" ", text).split() for text in self)
        closed_up = [_PUNCTUATION.sub("", text).split() for text in (self.reference, self.output)]
        if output == reference or closed_up[0] == closed_up[1]:
            return Kind.punctuation
        if len(output) != len(reference):
            if not _has_extra_word(*sorted((output, reference), key=len)):
                return Kind.spacing
            if len(output) > max(len(source), len(reference)):
                return Kind.invented
            if len(output) < min(len(source), len(reference)):
                return Kind.dropped
        elif "".join(output) == "".join(reference):
            return Kind.spacing
        if output == source:
            return Kind.missed
        old, right, new = ("".join(words).lower() for words in (source, reference, output))
        likeness = max(Levenshtein.normalized_similarity(new, text) for text in (old, right))
        if len(old) >= _SHORTEST_TELLING and likeness < _UNLIKE:
            return Kind.invented
        return Kind.needless if reference == source else Kind.wrong


def _has_extra_word(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    """Whether leaving a word out brings the letters nearer than moving spaces does."""
    letters = "".join(shorter)
    # Extra words come first or last, since each goes with one source word.
    surplus = len(longer) - len(shorter)
    parts = (longer[surplus:], longer[:-surplus])
    nearest = min(Levenshtein.distance("".join(part), letters) for part in parts)
    return nearest < Levenshtein.distance("".join(longer), letters)


def find_outcomes(guess: Aligned, *truths: Aligned) -> Iterator[Outcome]:
    """The outcomes of a sentence, in order. Where no reference agrees, the first one counts."""
    source = [f"{word} " for word in split_words(truths[0].source)]
    found, rights = word_pieces(guess), [word_pieces(truth) for truth in truths]

    def outcome(group: slice) -> Outcome:
        old, new, *options = ("".join(each[group]).strip() for each in (source, found, *rights))
        return Outcome(old, new if new in options else options[0], new)

    outcomes = map(outcome, word_groups(found, *rights))
    for _, neighbours in groupby(outcomes, lambda each: each.output == each.reference):
        run = list(neighbours)
        _, reference, output = (" ".join(side).split() for side in zip(*run))
        # Neighbours can share out the right words otherwise than the reference does.
        if output == reference:
            run = [each._replace(output=each.reference) for each in run]
        yield from run


def character_edits(source: str, target: str) -> list[tuple[int, str, str]]:
    """Each edit's place in the source, the character it takes away and the one it puts there."""
    return [
        (
            edit.src_pos,
            "" if edit.tag == "insert" else source[edit.src_pos],
            "" if edit.tag == "delete" else target[edit.dest_pos],
        )
        for edit in Levenshtein.editops(source, target)
    ]
