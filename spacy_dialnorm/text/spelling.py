"""Letter case, Unicode forms and scripts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .arabic import LETTER_FORMS, VARIANTS, plain_alefs, plain_arabic
from .memo import Memo
from .segments import DIRECTION_MARK

# Anything longer is no word, and passes through.
MAX_WORD_LENGTH = 48
# A script or a letter form with a smaller share of a corpus is there by accident.
_LEAST_SHARE = 0.005
# Diacritics, stretched letters and invisible joiners.
_MARKS = {"Mn", "Lm", "Cf"}


def fold(word: str) -> str:
    """The form that models see: composed and lowercase, with one kind of apostrophe."""
    if word.endswith(("´", "`")):
        word = word[:-1] + "'"
    # Python lowercases İ to two characters.
    return unicodedata.normalize("NFC", word).replace("İ", "i").lower().replace("’", "'")


def _search_key(word: str) -> str:
    if word.isascii():
        return word.lower()
    composed = unicodedata.normalize("NFC", DIRECTION_MARK.sub("", word)).lower()
    # In Persian and Urdu, their letter forms are the right ones.
    return plain_alefs(plain_arabic(composed, LETTER_FORMS)) or word


# The value of `token.norm_`.
search_key = Memo(_search_key).__getitem__


def match_case(norm: str, original: str) -> str:
    """Give a lowercase norm the letter case of the word that it replaces."""
    if original.isupper() and sum(map(str.isalpha, original)) > 1:
        return norm.upper()
    if original[0].isupper():
        return (original[0] if fold(original[0]) == norm[:1] else norm[:1].title()) + norm[1:]
    return norm


@lru_cache(4096)
def _script(character: str) -> str | None:
    """The script of a letter or digit; None for marks and modifiers, which go with any."""
    category = unicodedata.category(character)
    if category == "Nd":
        return "DIGIT"
    if category[0] == "L" and category != "Lm":
        return unicodedata.name(character, "").partition(" ")[0]
    return None


class Alphabet:
    """The characters and scripts of a model's training text. With no scripts, any will do."""

    def __init__(self, characters: str = "", scripts: Sequence[str] = ()) -> None:
        self.characters = frozenset(characters)
        self.scripts = frozenset(scripts)
        self._letters = frozenset(each for each in characters if _script(each) in self.scripts)
        # The folded plain word less its unknown marks, or "" if the model must not touch it.
        self.read = Memo(self._read).__getitem__

    def __reduce__(self) -> tuple:
        return Alphabet, tuple(self.to_data())

    def extended(self, words: Iterable[str]) -> "Alphabet":
        characters = Counter("".join(map(fold, words)))
        scripts: Counter[str | None] = Counter()
        for character, count in characters.items():
            scripts[_script(character)] += count
        least = _LEAST_SHARE * scripts.total()
        common = [script for script, count in scripts.items() if script and count >= least]
        used = [each for each in characters if each not in VARIANTS or characters[each] >= least]
        return Alphabet("".join([*self.characters, *used]), [*self.scripts, *common])

    def plain(self, word: str) -> str:
        """The word as it is written when its spelling needs no change."""
        return plain_arabic(unicodedata.normalize("NFC", word), self.characters)

    def _read(self, word: str) -> str:
        if len(word) <= MAX_WORD_LENGTH and self._letters.issuperset(word):
            return plain_arabic(word, self.characters)
        if len(word) > 4 * MAX_WORD_LENGTH or sum(map(bool, map(_script, word))) > MAX_WORD_LENGTH:
            return ""
        word = plain_arabic(fold(word), self.characters)
        for character in set(word) - self._letters if self.scripts else ():
            if script := _script(character):
                if script not in self.scripts:
                    return ""
            elif character not in self.characters and unicodedata.category(character) in _MARKS:
                word = word.replace(character, "")
        return word

    def to_data(self) -> list:
        return ["".join(sorted(self.characters)), sorted(self.scripts)]
