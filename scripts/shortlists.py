"""Makes the shortlists of a bundled model's commonest words, which ship beside its weights."""

import sys
from itertools import product

import numpy as np
import wordfreq

from spacy_dialnorm.core import storage
from spacy_dialnorm.engines.edit.cache import ShortlistCache
from spacy_dialnorm.engines.edit.conditions import CAPITAL, INITIAL, with_shapes
from spacy_dialnorm.engines.edit.ready_made import pack
from spacy_dialnorm.engines.edit.shortlists import Survivors
from spacy_dialnorm.engines.edit.state import State
from spacy_dialnorm.engines.memory import DOMAIN_SHIFT
from spacy_dialnorm.files.lines import replacing
from spacy_dialnorm.learning.arrays import objects
from spacy_dialnorm.text.spelling import Alphabet

LOWERCASE = 0
# For each language, domain and shape: how many forms. A model may take 12 MB in all.
SIZES = {
    "ar": {"written": {LOWERCASE: 110_000}},
    "de": {"written": {LOWERCASE: 110_000, CAPITAL: 110_000, INITIAL: 10_000}},
    "nb": {"written": {LOWERCASE: 50_000, CAPITAL: 8_000, INITIAL: 8_000}},
    "sv": {"written": {LOWERCASE: 30_000, INITIAL: 3_000}, "speech": {LOWERCASE: 10_000}},
}


def commonest_forms(state: State, alphabet: Alphabet, lang: str, domain: int) -> list[str]:
    """By their share of the domain's training text plus their share of standard text."""
    seen = {
        form: sum(
            n for by in targets.values() for v, n in by.items() if v >> DOMAIN_SHIFT == domain
        )
        for form, targets in state.memory.counts.items()
    }
    total = sum(seen.values())
    shares = {form: count / total for form, count in seen.items() if count}
    for word, share in wordfreq.get_frequency_dict(lang).items():
        if word.isalpha() and (form := alphabet.read(word)):
            shares[form] = shares.get(form, 0.0) + share
    return sorted(shares, key=shares.__getitem__, reverse=True)


def main(lang: str) -> None:
    folder = storage.BUNDLED / lang
    data = storage.read_parts(folder, ["engine"])["engine"].data
    state, alphabet = State.from_data(data["state"]), Alphabet(*data["alphabet"])
    # A sentence that is only probably standard has no dialect.
    dialects = range(0 if state.settings.stray_score else 1, len(state.memory.dialects) + 1)
    cache, parts = ShortlistCache(state), []
    for name, sizes in SIZES[lang].items():
        domain = state.memory.domains.index(name) + 1
        ranked = objects(commonest_forms(state, alphabet, lang, domain))
        for dialect, (shape, size) in product(dialects, sizes.items()):
            forms = ranked[:size]
            shapes = np.full(len(forms), shape)
            parts += cache.make(
                forms, with_shapes(np.array(dialect | domain << DOMAIN_SHIFT), shapes)
            )
    fingerprint = state.fingerprint()
    path = folder / storage.shortlists_name(fingerprint)
    with replacing(path) as draft:
        draft.write_bytes(storage.pack(pack(Survivors.concatenate(parts), fingerprint)))
    for stale in set(folder.glob(storage.shortlists_name("*"))) - {path}:
        stale.unlink()


if __name__ == "__main__":
    main(sys.argv[1])
