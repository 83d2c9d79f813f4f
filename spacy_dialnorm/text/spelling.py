"""Letter case, Unicode forms and scripts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from rapidfuzz.distance import Prefix

from .arabic import LETTER_FORMS, STRETCH, VARIANTS, find_geminates, plain_alefs, plain_arabic
from .memo import Memo
from .segments import APOSTROPHES, DIRECTION_MARK

# Anything longer is no word, and passes through.
MAX_WORD_LENGTH = 48
# A script or a letter form with a smaller share of a corpus is there by accident.
_LEAST_SHARE = 0.005
# Diacritics, stretched letters and invisible joiners.
_MARKS = {"Mn", "Lm", "Cf"}
# ʼ is a letter in some alphabets, and transcribers mark stress with ´ and ` before a vowel.
_APOSTROPHE = re.compile(rf"[’‘′‛]|[{APOSTROPHES}](?=[smn]?$)|(?<=^[dsz])ʼ")
# A word is plainly dialect if the corpus respells it this often, and in this share of its uses.
_LEAST_RESPELLINGS, _LEAST_RESPELLED_SHARE = 8, 0.9


def fold(word: str) -> str:
    """The form that models see: composed and lowercase, with one kind of apostrophe."""
    # Python lowercases İ to two characters.
    word = unicodedata.normalize("NFC", word).replace("İ", "i").lower()
    return word if word.isalpha() and "ʼ" not in word else _APOSTROPHE.sub("'", word)


def search_key(word: str) -> str:
    """The value of `token.norm_`."""
    if word.isascii():
        return word.lower()
    composed = unicodedata.normalize("NFC", DIRECTION_MARK.sub("", word)).lower()
    # In Persian and Urdu, their letter forms are the right ones.
    return plain_alefs(plain_arabic(composed, LETTER_FORMS)) or word


@lru_cache(1 << 14)
def match_case(norm: str, original: str) -> str:
    """Give a norm the capitals of the word that it replaces. It keeps its own."""
    if original.isupper() and sum(map(str.isalpha, original)) > 1:
        return norm.upper()
    if original[0].isupper():
        # Capitals inside a word stay as far as its spelling does, as in LehrerInnen.
        same = Prefix.similarity(fold(original), norm.lower())
        return (original[:same] or norm[:1].title()) + norm[max(same, 1) :]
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
    """What a model needs to read words.

    characters, scripts: those of its training text. With no scripts, any will do.
    geminates: words with a repeated letter, to which a stretched word may shorten.
    dialect_words: words that the training text nearly always respells.
    """

    def __init__(
        self,
        characters: str = "",
        scripts: Sequence[str] = (),
        geminates: Iterable[str] = (),
        dialect_words: Iterable[str] = (),
    ) -> None:
        self._geminates, self.dialect_words = frozenset(geminates), frozenset(dialect_words)
        self.characters = frozenset(characters)
        self.scripts = frozenset(scripts)
        self._letters = frozenset(each for each in characters if _script(each) in self.scripts)
        # Lowercase words of these letters are read as they stand, unless they are stretched.
        usual = [c for c in self._letters if plain_arabic(fold(c), self.characters) == c != "ʼ"]
        word = f"[{''.join(usual)}]{{1,{MAX_WORD_LENGTH}}}+" if usual else "(?!)"
        self._is_usual = re.compile(f"{word}(?: {word})*+").fullmatch
        # The folded plain word less its unknown marks, or "" if the model must not touch it.
        self.read = Memo(self._read).__getitem__
        # The word as it is written when its spelling needs no change.
        self.plain = Memo(self._plain).__getitem__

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
        _, _, *word_lists = self.to_data()
        return Alphabet("".join([*self.characters, *used]), [*self.scripts, *common], *word_lists)

    def with_words(
        self,
        pairs: Iterable[tuple[str, str]],
        word_counts: Mapping[str, float],
        names: Iterable[str],
    ) -> "Alphabet":
        """Add the geminates of a word list, and the dialect words among some words and norms."""
        counts = Counter((fold(word), fold(word) != norm) for word, norm in pairs)
        respelled = {
            word
            for (word, is_changed), count in counts.items()
            if is_changed
            and count >= _LEAST_RESPELLINGS
            and count >= _LEAST_RESPELLED_SHARE * (count + counts[word, False])
        }
        return Alphabet(
            "".join(self.characters),
            list(self.scripts),
            geminates=[*self._geminates, *find_geminates(word_counts)],
            dialect_words=(self.dialect_words | respelled) - set(map(fold, names)),
        )

    def _plain(self, word: str) -> str:
        return plain_arabic(unicodedata.normalize("NFC", word), self.characters, self._geminates)

    def read_all(self, words: Sequence[str]) -> str:
        """The words that can be read, joined by spaces."""
        text = " ".join(words).lower()
        if self._is_usual(text) and not STRETCH.search(text):
            return text
        return " ".join(filter(None, map(self.read, words)))

    def _read(self, word: str) -> str:
        if self._is_usual(lower := word.lower()) and not STRETCH.search(word):
            return word if lower == word else lower
        if word in self._geminates and STRETCH.search(word):
            # It looks stretched, and any engine would shorten it.
            return ""
        if len(word) > 4 * MAX_WORD_LENGTH or sum(map(bool, map(_script, word))) > MAX_WORD_LENGTH:
            return ""
        word = plain_arabic(fold(word), self.characters, self._geminates).removeprefix("'")
        for character in set(word) - self._letters if self.scripts else ():
            if script := _script(character):
                if script not in self.scripts:
                    return ""
            elif character not in self.characters and unicodedata.category(character) in _MARKS:
                word = word.replace(character, "")
        return word

    def to_data(self) -> list:
        lists = self.scripts, self._geminates, self.dialect_words
        return ["".join(sorted(self.characters)), *map(sorted, lists)]
