"""Letter case, Unicode forms and scripts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

# Anything longer is no word, and passes through.
MAX_WORD_LENGTH = 48
_MIN_SCRIPT_SHARE = 0.005
_CACHE_SIZE = 200_000
# Diacritics, stretched letters and invisible joiners.
_MARKS = {"Mn", "Lm", "Cf"}


def fold(word: str) -> str:
    """The form that models see: composed and lowercase, with one kind of apostrophe."""
    # Python lowercases İ to two characters.
    return unicodedata.normalize("NFC", word).replace("İ", "i").lower().replace("’", "'")


def plain_alefs(text: str) -> str:
    for alef in "أإآٱ":
        text = text.replace(alef, "ا")
    return text


@lru_cache(_CACHE_SIZE)
def search_key(word: str) -> str:
    """The value of `token.norm_`."""
    return plain_alefs(unicodedata.normalize("NFC", word).lower())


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
    """The characters and scripts of a model's training text."""

    def __init__(self, characters: str = "", scripts: Sequence[str] = ()) -> None:
        self.characters = frozenset(characters)
        self.scripts = frozenset(scripts)
        self._forms: dict[str, str] = {}

    def extended(self, words: Iterable[str]) -> "Alphabet":
        characters = Counter("".join(map(fold, words)))
        scripts: Counter[str | None] = Counter()
        for character, count in characters.items():
            scripts[_script(character)] += count
        least = _MIN_SCRIPT_SHARE * scripts.total()
        common = [script for script, count in scripts.items() if script and count >= least]
        return Alphabet("".join([*self.characters, *characters]), [*self.scripts, *common])

    def read(self, word: str) -> str:
        """The folded word less its unknown marks, or "" if the model must not touch it."""
        form = self._forms.get(word)
        if form is None:
            if len(word) > 2 * MAX_WORD_LENGTH:
                return ""
            if len(self._forms) >= _CACHE_SIZE:
                self._forms.clear()
            form = self._forms[word] = self._read(fold(word))
        return form

    def _read(self, word: str) -> str:
        if len(word) > MAX_WORD_LENGTH:
            return ""
        for character in set(word):
            script = _script(character)
            if script is None:
                if character not in self.characters and unicodedata.category(character) in _MARKS:
                    word = word.replace(character, "")
            elif script not in self.scripts:
                return ""
        return word

    def to_data(self) -> list:
        return ["".join(sorted(self.characters)), sorted(self.scripts)]
