"""What spacy-lookups-data knows of German words: their case, word class and Brown cluster."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import regex

from .resources import cased_frequencies, lookup_table
from .swiss_spelling import ADJECTIVE, NOUN, VERB

# The shares of a word's uses from which it is listed with a capital, and only with one. Any word
# has a capital at the start of a sentence, and careless writers leave capitals out.
LEAST_CAPITAL, ONLY_CAPITAL = 0.25, 0.62


@cache
def _lemmas() -> dict[str, str]:
    lemmas = lookup_table("de", "lemma_lookup")
    return {lemma: lemma for lemma in lemmas.values()} | lemmas


def parts_of_speech() -> dict[str, str]:
    """The class of each word that inflects, which leaves out most names."""
    classes: dict[str, str] = {}
    for word in cased_frequencies("de"):
        if lemma := _lemmas().get(word) or _lemmas().get(word.lower()):
            kind = NOUN if lemma[0].isupper() else VERB if lemma.endswith("n") else ADJECTIVE
            inflected = kind == VERB and regex.search(r"(ge.+(t|en)|iert|end)e[mnrs]?$", word)
            classes.setdefault(word.casefold(), ADJECTIVE if inflected else kind)
    return classes


def in_usual_case(frequencies: Mapping[str, float]) -> dict[str, float]:
    """A lowercase word list with capitals on its nouns. A word that may be either has both."""
    uses: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for word, share in cased_frequencies("de").items():
        if word[1:].islower():
            uses[word.casefold()][word[0].isupper()] += share
    known = {word.replace("ß", "ss") for word in _lemmas()}
    cased = {}
    for word, share in frequencies.items():
        lower, upper = uses[word]
        is_noun, is_other = word.capitalize() in known, word in known
        part = upper / (lower + upper) if lower + upper else float(is_noun)
        if part >= (ONLY_CAPITAL if is_noun and not is_other else 0.85) and len(word) > 2:
            cased[word.capitalize()] = share
        elif is_noun and part >= LEAST_CAPITAL:
            cased |= {word.capitalize(): share / 2, word: share / 2}
        else:
            cased[word] = share
    return cased


def brown_clusters(words: Mapping[str, float]) -> dict[str, str]:
    """The cluster of each word's commonest form. Those of nouns mostly go by gender and number."""
    table, clusters = lookup_table("de", "lexeme_cluster"), dict[str, str]()
    for word in cased_frequencies("de"):
        if table.get(word) and word.casefold() in words:
            clusters.setdefault(word.casefold(), str(table[word]))
    return clusters
