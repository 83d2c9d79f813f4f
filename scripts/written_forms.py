"""Lists the usual written forms of a language's words, for `spacy_dialnorm/tagging/data`."""

import gzip
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import regex

from spacy_dialnorm.files.lines import replacing
from spacy_dialnorm.tagging.conventions import form_key
from spacy_dialnorm.tagging.languages import DATA
from spacy_dialnorm.text.arabic import plain_alefs

from .resources import cased_frequencies

MOST_WORDS = {"ar": 30_000, "de": 100_000}
# The shares of a word's occurrences at which its capital form, and its plain one, are listed.
# Any word has a capital at the start of a sentence, and careless writers leave capitals out.
LEAST_CAPITAL, LEAST_PLAIN = 0.35, 0.2
# How much more a spelling with a hamza counts, since casual Arabic leaves most of them out.
HAMZA_WEIGHT = 5
STRETCHED = regex.compile(r"([aeiouا])\1\1|(.)\2\2$")


def usual_forms(frequencies: Mapping[str, float], count: int) -> Iterator[str]:
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    for word, frequency in frequencies.items():
        if word[1:] == word[1:].lower() and not STRETCHED.search(word):
            weight = HAMZA_WEIGHT if plain_alefs(word) != word else 1
            variants[form_key(word)][word] = weight * frequency  # type: ignore[assignment]
    for forms in sorted(variants.values(), key=Counter.total, reverse=True)[:count]:
        for is_capital, least in ((True, LEAST_CAPITAL), (False, LEAST_PLAIN)):
            some = {word: share for word, share in forms.items() if word[0].isupper() == is_capital}
            if sum(some.values()) >= least * forms.total():
                yield max(some, key=some.__getitem__)


def main(lang: str) -> None:
    forms = sorted(usual_forms(cased_frequencies(lang), MOST_WORDS[lang]))
    with replacing(DATA / f"{lang}.txt.gz") as draft:
        draft.write_bytes(gzip.compress("\n".join(forms).encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1])
