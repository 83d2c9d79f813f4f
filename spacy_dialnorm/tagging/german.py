"""German capitals, which taggers rely on and writers of Swiss German often leave out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from .conventions import Conventions, form_key

_SHORTEST_PART, _LONGEST_PART = 4, 20
_LONGEST_ABBREVIATION = 4


@dataclass
class GermanConventions(Conventions):
    """Also gives nouns and names their capitals.

    determiners: after these, a word that is written both ways takes the capital.
    """

    determiners: list[str] = field(default_factory=list)

    def _index(self, forms: Iterable[tuple[str, str]]) -> None:
        forms = list(forms)
        super()._index(forms)
        self._capital = {key: form for key, form in forms if form[0].isupper()}
        self._plain = {key: form for key, form in forms if not form[0].isupper()}
        self._determiners = frozenset(self.determiners)

    def _respell(self, texts: Sequence[str]) -> Iterator[str]:
        # A writer who uses capitals is right about the words that can go either way.
        has_capitals = any(map(str.istitle, texts[1:]))
        for text, previous, following in zip(texts, ["", *texts], [*texts[1:], ""]):
            yield self._form(text, not has_capitals and self._is_nominal(previous, following))

    def _is_nominal(self, previous: str, following: str) -> bool:
        """Whether a word stands between a determiner and something other than a noun."""
        return previous.lower() in self._determiners and not self._form(following).istitle()

    def _usual_form(self, text: str, nominal: bool = False) -> str:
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
        # A ß that the writer chose stands.
        letters = form if text.lower() == key else text
        return _capitalize(letters) if form[0].isupper() or text[0].isupper() else letters

    def _ends_in_noun(self, key: str) -> bool:
        """A compound is written like its last part."""
        for start in range(max(len(key) - _LONGEST_PART, 3), len(key) - _SHORTEST_PART + 1):
            if key[start:] in self._plain:
                return False
            if key[start:] in self._capital:
                return True
        return False


def _capitalize(word: str) -> str:
    return word[0].title() + word[1:]
