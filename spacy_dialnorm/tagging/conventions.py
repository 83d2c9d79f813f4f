"""Writes normalized words the way that the standard language's taggers have learned to see them.

A language has `data/LANG.json`, with the fields of `Conventions`, and may have `data/LANG.txt.gz`,
with the usual written forms of its words.
"""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import regex
import srsly

from ..text.arabic import plain_alefs
from .normalized_words import Word

DATA = Path(__file__).with_name("data")
_SHORTEST_PART, _LONGEST_PART = 4, 20
_LONGEST_ABBREVIATION = 4
_CACHE_SIZE = 50_000
_STRETCHED = regex.compile(r"([\p{L}!?.])\1{2,}")


def form_key(word: str) -> str:
    """What the forms of a word have in common, whatever their case, ß, hamza and apostrophe."""
    return plain_alefs(word.casefold()).replace("’", "'")


@dataclass
class Rule:
    """Applies to some words between two others that match patterns. A comma is looked past."""

    words: list[str]
    after: str = ".*"
    before: str = ".*"
    becomes: str | None = None
    # Whether the word opens a clause, and so needs a comma in front.
    comma: bool = False

    def __post_init__(self) -> None:
        self._after, self._before = regex.compile(self.after), regex.compile(self.before)

    def apply(self, text: str, earlier: list[Word], following: str) -> str:
        has_comma = len(earlier) > 1 and earlier[-1].text == ","
        previous = earlier[-1 - has_comma].text if earlier else ""
        if not (self._after.fullmatch(previous) and self._before.fullmatch(following)):
            return text
        if self.comma and earlier and not has_comma:
            earlier[-1:] = _followed_by(earlier[-1], ",")
        return self.becomes or text


@dataclass
class Conventions:
    # Standard words for the dialect's own, which normalization only respells.
    replacements: dict[str, str] = field(default_factory=dict)
    # The fields of each `Rule`. A word's first rule that changes it is its last.
    rules: list[dict[str, Any]] = field(default_factory=list)
    # After these, a word that is written both ways takes the capital.
    determiners: list[str] = field(default_factory=list)
    full_stop: str = ""
    # The tag of a whole token, by the tags of its parts.
    joined_tags: dict[str, str] = field(default_factory=dict)
    forms: Sequence[str] = ()

    def __post_init__(self) -> None:
        keyed = list(zip(form_key("\n".join(self.forms)).split("\n"), self.forms))
        self._capital = {key: form for key, form in keyed if form[0].isupper()}
        self._plain = {key: form for key, form in keyed if not form[0].isupper()}
        self._determiners = frozenset(self.determiners)
        self._rules: dict[str, list[Rule]] = {}
        for rule in (Rule(**fields) for fields in self.rules):
            for word in rule.words:
                self._rules.setdefault(word, []).append(rule)
        self._form = lru_cache(_CACHE_SIZE)(self._usual_form)

    def apply(self, sentence: Sequence[Word]) -> list[Word]:
        texts = [word.text for word in sentence]
        # A writer who uses capitals is right about the words that can go either way.
        has_capitals = any(map(str.istitle, texts[1:]))
        words: list[Word] = []
        for word, previous, following in zip(sentence, ["", *texts], [*texts[1:], ""]):
            nominal = not has_capitals and self._is_nominal(previous, following)
            text = self._form(word.text, nominal)
            for rule in self._rules.get(text, ()):
                if text in rule.words:
                    text = rule.apply(text, words, following)
            words.append(word if text == word.text else Word(text, word.space, word.tokens))
        last = len(words) - (len(words) > 1 and words[-1].text.isspace())
        if self.full_stop and words[last - 1].text[-1].isalnum():
            words[last - 1 : last] = _followed_by(words[last - 1], self.full_stop)
        return words

    def _is_nominal(self, previous: str, following: str) -> bool:
        """Whether a word stands between a determiner and something other than a noun."""
        return previous.lower() in self._determiners and not self._form(following, False).istitle()

    def _usual_form(self, text: str, nominal: bool) -> str:
        text = self._unstretched(text)
        key = form_key(text)
        if new := self.replacements.get(key):
            return _capitalize(new) if text[0].isupper() else new
        capital, plain = self._capital.get(key), self._plain.get(key)
        if text.isupper() and len(text) > _LONGEST_ABBREVIATION:
            return plain or capital or text
        if not text.isalpha() or text[1:] != text[1:].lower():
            return text
        if capital and (nominal or not plain or text[0].isupper()):
            form = capital
        else:
            form = plain or (_capitalize(text) if self._ends_in_noun(key) else text)
        # A ß or a hamza that the writer chose stands.
        letters = form if text.lower() == key else text
        return _capitalize(letters) if form[0].isupper() or text[0].isupper() else letters

    def _unstretched(self, text: str) -> str:
        """`sooo` and `!!!` without their emphasis. Words such as `Schifffahrt` are known."""
        for form in (text, _STRETCHED.sub(r"\1", text), _STRETCHED.sub(r"\1\1", text)):
            key = form_key(form)
            if key in self._plain or key in self._capital or key in self.replacements:
                return form
        return text

    def _ends_in_noun(self, key: str) -> bool:
        """A compound is written like its last part."""
        for start in range(max(len(key) - _LONGEST_PART, 3), len(key) - _SHORTEST_PART + 1):
            if key[start:] in self._plain:
                return False
            if key[start:] in self._capital:
                return True
        return False


def _followed_by(word: Word, mark: str) -> list[Word]:
    return [Word(word.text, False, word.tokens), Word(mark, word.space, ())]


def _capitalize(word: str) -> str:
    return word[0].title() + word[1:]


@cache
def conventions_of(lang: str) -> Conventions | None:
    settings, forms = DATA / f"{lang}.json", DATA / f"{lang}.txt.gz"
    if not settings.exists():
        return None
    words = gzip.decompress(forms.read_bytes()).decode().split() if forms.exists() else []
    return Conventions(**dict(srsly.read_json(settings)), forms=words)  # type: ignore[arg-type]
