"""Writes normalized words the way that the standard language's taggers have learned to see them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import regex
from spacy.lang.tokenizer_exceptions import emoticons
from spacy.tokens import Doc

from ..text.arabic import plain_alefs
from .normalized_words import Word

_CACHE_SIZE = 50_000
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\u200d\ufe0f]+")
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
    # A pattern for the token as it was before normalization.
    written: str = "(?s).*"
    becomes: str | None = None
    # Whether the word opens a clause, and so needs a comma in front.
    comma: bool = False

    def __post_init__(self) -> None:
        self._after, self._before = regex.compile(self.after), regex.compile(self.before)
        self._written = regex.compile(self.written)

    def apply(self, text: str, written: str, earlier: list[Word], following: str) -> str:
        """The word's new text. A comma goes into `earlier`, the words before it."""
        if not self._written.fullmatch(written):
            return text
        has_comma = len(earlier) > 1 and earlier[-1].text == ","
        previous = earlier[-1 - has_comma].text if earlier else ""
        if not (self._after.fullmatch(previous) and self._before.fullmatch(following)):
            return text
        if self.comma and earlier and not has_comma:
            earlier[-1:] = _followed_by(earlier[-1], ",")
        return self.becomes or text


@dataclass
class Conventions:
    """How a standard language writes what normalization leaves as it is.

    replacements: standard words for the dialect's own, by their `form_key`.
    restored: standard words for those that normalization deletes, which need a tag too.
    rules: the fields of each `Rule`. A word's first rule that changes it is its last.
    full_stop: what to add to a sentence that has no end punctuation.
    joined_tags: the tag of a whole token, by the tags of its parts.
    forms: the usual written forms of words.
    """

    replacements: dict[str, str] = field(default_factory=dict)
    restored: dict[str, str] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    full_stop: str = ""
    joined_tags: dict[str, str] = field(default_factory=dict)
    forms: Sequence[str] = ()

    def __post_init__(self) -> None:
        self._index(zip(form_key("\n".join(self.forms)).split("\n"), self.forms))
        self._rules: dict[str, list[Rule]] = {}
        for rule in (Rule(**fields) for fields in self.rules):
            for word in rule.words:
                self._rules.setdefault(word, []).append(rule)
        self._form = lru_cache(_CACHE_SIZE)(self._usual_form)

    def _index(self, forms: Iterable[tuple[str, str]]) -> None:
        self._forms = dict(forms)

    def apply(self, sentence: Sequence[Word], doc: Doc) -> list[Word]:
        """A sentence of a doc's normalized words, as the standard writes and punctuates it."""
        # Treebanks have no emoticons, and their taggers take them for nouns.
        sentence = [word for word in sentence if not _is_emoticon(word.text)] or sentence
        texts = [word.text for word in sentence]
        words: list[Word] = []
        for word, text, following in zip(sentence, self._respell(texts), [*texts[1:], ""]):
            for rule in self._rules.get(text, ()):
                if text in rule.words:
                    text = rule.apply(text, doc[word.tokens[0]].text, words, following)
            words.append(word if text == word.text else Word(text, word.space, word.tokens))
        last = len(words) - (len(words) > 1 and words[-1].text.isspace())
        if self.full_stop and words[last - 1].text[-1].isalnum():
            words[last - 1 : last] = _followed_by(words[last - 1], self.full_stop)
        return words

    def _respell(self, texts: Sequence[str]) -> Iterator[str]:
        return map(self._form, texts)

    def _usual_form(self, text: str) -> str:
        text = self._unstretched(text)
        key = form_key(text)
        # Letters that the writer chose, such as a hamza, stand.
        return self.replacements.get(key) or (self._forms.get(key, text) if text == key else text)

    def _unstretched(self, text: str) -> str:
        """`sooo` and `!!!` without their emphasis. Words such as `Schifffahrt` are known."""
        for form in (text, _STRETCHED.sub(r"\1", text), _STRETCHED.sub(r"\1\1", text)):
            key = form_key(form)
            if key in self._forms or key in self.replacements:
                return form
        return text


def _is_emoticon(text: str) -> bool:
    return (text in emoticons and not text[0].isdigit()) or bool(_EMOJI.fullmatch(text))


def _followed_by(word: Word, mark: str) -> list[Word]:
    return [Word(word.text, False, word.tokens), Word(mark, word.space, ())]
