"""Writes the spacing between words into the words, so that each can be normalized alone.

Every gap has one owner: the punctuation mark beside it, or else the shorter word. The owner
carries JOIN on the side where there is no space.
"""

from itertools import compress, count, pairwise, repeat
from operator import ne

import regex

from ..text.segments import PROTECTED, PUNCTUATION, WORD
from .base import Output, Sentence

JOIN = "\x01"
# Stands for any protected span.
OPAQUE = "\x02"
_EDGE_PUNCTUATION = regex.compile(r"^[^\w']+|[^\w']+$")


def is_word(form: str) -> bool:
    return form[0].isalnum()


def source_forms(sentence: Sentence) -> list[str]:
    forms, kinds, spaces = sentence.words.copy(), sentence.kinds, sentence.spaces
    elisions = (
        compress(count(), map(str.endswith, forms, repeat("'"))) if "'" in "".join(forms) else ()
    )
    for index in [*compress(count(), kinds), *(at for at in elisions if kinds[at] == WORD)]:
        if kinds[index] == PROTECTED:
            forms[index] = OPAQUE
        elif kinds[index] == PUNCTUATION:
            if index and not spaces[index - 1] and gap_owner(sentence, index - 1) == index:
                forms[index] = JOIN + forms[index]
            if not spaces[index] and gap_owner(sentence, index) == index:
                forms[index] += JOIN
        elif gap_owner(sentence, index) == index or PROTECTED in kinds[index : index + 2]:
            forms[index] += JOIN
    return forms


def gap_owner(sentence: Sentence, left: int) -> int | None:
    """Who decides on the gap after the word at `left`. Nobody does beside a protected span."""
    right = left + 1
    if right == len(sentence.kinds) or PROTECTED in sentence.kinds[left : right + 1]:
        return None
    if sentence.kinds[right] == PUNCTUATION:
        return right
    if sentence.kinds[left] == PUNCTUATION:
        return left
    return left if len(sentence.words[left]) <= len(sentence.words[right]) else right


def target_forms(sentence: Sentence, gold: Output) -> list[str | None]:
    """What each source form should become, or None where the gold teaches nothing."""
    forms, sound = [], []
    for word, kind, norm, score in zip(sentence.words, sentence.kinds, gold.norms, gold.scores):
        # Punctuation is never added or changed, only spaced.
        if kind == WORD:
            forms.append(norm if norm.isalpha() else _EDGE_PUNCTUATION.sub("", norm))
        else:
            forms.append(OPAQUE if kind == PROTECTED else word)
        sound.append(bool(score and norm) and forms[-1] == norm)
    for left, right in pairwise(range(len(forms))):
        space = gold.spaces[left] if sound[left] and sound[right] else sentence.spaces[left]
        owner = None if space else gap_owner(sentence, left)
        if owner == left:
            forms[left] += JOIN
        elif owner == right:
            forms[right] = JOIN + forms[right]
    return [form if score else None for form, score in zip(forms, gold.scores)]


def norm_of(target: str) -> str:
    return target if target.isalpha() else " ".join(target.replace(JOIN, "").split())


def decode(sentence: Sentence, forms: list[str], targets: list[str], scores: list[float]) -> Output:
    """The inverse of `target_forms`."""
    norms, spaces = sentence.words.copy(), sentence.spaces.copy()
    kinds = sentence.kinds
    for index in compress(count(), map(ne, forms, targets)):
        form, target = forms[index], targets[index]
        if kinds[index] == WORD and target.isalpha() and form[-1] != JOIN:
            norms[index] = target
            continue
        if kinds[index] == WORD:
            norms[index] = norm_of(target)
        for gap, joined in ((index - 1, target[:1] == JOIN), (index, target[-1:] == JOIN)):
            if not 0 <= gap < len(forms) - 1:
                continue
            if kinds[index] == WORD:
                decides = joined or (gap == index and form[-1] == JOIN)
                if decides and kinds[gap] == kinds[gap + 1] == WORD:
                    spaces[gap] = not joined
            elif gap_owner(sentence, gap) == index:
                spaces[gap] = not joined
    if "" in norms:
        close_gaps(norms, spaces)
    return Output(norms, spaces, scores)


def close_gaps(norms: list[str], spaces: list[bool]) -> None:
    """Leave one gap where a deleted word had two."""
    kept = None
    for index, norm in enumerate(norms):
        if norm:
            kept = index
            continue
        if kept is not None:
            spaces[kept] = spaces[index] and (spaces[kept] or norms[kept][-1].isalnum())
        spaces[index] = False
