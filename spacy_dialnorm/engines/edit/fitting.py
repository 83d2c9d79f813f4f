"""Fits the decoder on each stretch of the training text as if the model had never seen it.

A stretch is unbroken, so a speaker's habits, or the translations of one sentence, are held out
together, as they are in use.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from thinc.api import Model

from ...learning.arrays import starts_of
from ...learning.hashing import HashTable
from ...learning.lexicon import Lexicon
from ...learning.ranker import Groups, Ranker
from ...text.runs import PADDING
from ..forms import OPAQUE
from ..memory import DIALECT_MASK, DOMAIN_SHIFT, CountTable, Memory, Sample, words_of_targets
from .candidates import CandidateFinder, Candidates
from .conditions import with_shapes
from .context import ContextRanker, count_context, ngram_keys
from .decoder import Decoder, confidence_features, pick
from .shortlists import Lattice, Shortlists, lay_out, padded_lengths
from .spellings import distinct

_FEWEST_STRETCHES = 20
_CHUNK = 20_000
_MOST_OCCURRENCES = 10
# One stretch in so many is kept from the context ranker at first, to calibrate on.
_CHECKED = 5
# How often training hides a sentence's dialect, and how often it gives a wrong one.
_NO_DIALECT = 0.1
_WRONG_DIALECT = 0.08
_WRONG_DOMAIN = 0.02
# The rankers gain nothing from more words of one domain, which would drown the other domains.
_MOST_WORDS = 400_000


def number_stretches(samples: Sequence[Sample], folds: int) -> list[int]:
    """Cut each variety's text into equal stretches. Stretch i belongs to fold `i % folds`."""
    count = folds * -(-_FEWEST_STRETCHES // folds)
    totals, seen = Counter(sample.variety for sample in samples), Counter[int]()
    numbers: list[int] = []
    previous = None
    for sample in samples:
        letters = letters_of(filter(None, sample.targets))
        # A respelled copy would leak into its original's held-out fold.
        own = count * seen[sample.variety] // totals[sample.variety]
        numbers.append(numbers[-1] if letters == previous and not sample.variety else own)
        seen[sample.variety] += 1
        previous = letters
    return numbers


def letters_of(words: Iterable[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words)))


def noisy_variety(variety: int, memory: Memory, chance: float) -> int:
    """The variety as it might be guessed in use. `chance` is uniform between 0 and 1."""
    dialect, domain = variety & DIALECT_MASK, variety >> DOMAIN_SHIFT
    wrong = (chance - _NO_DIALECT) / _WRONG_DIALECT
    if wrong < 0:
        dialect = 0
    elif memory.dialects and (wrong < 1 and dialect or domain and not dialect):
        dialect = 1 + int(wrong % 1 * len(memory.dialects))
    if domain and chance > 1 - _WRONG_DOMAIN:
        domain = domain % len(memory.domains) + 1
    return dialect | domain << DOMAIN_SHIFT


def count_ngrams(samples: Sequence[Sample]) -> HashTable:
    keys = []
    for start in range(0, len(samples), _CHUNK):
        targets = [
            [form if target is None else target for form, target in zip(s.forms, s.targets)]
            for s in samples[start : start + _CHUNK]
        ]
        keys.append(ngram_keys(targets))
    return HashTable.count(np.concatenate(keys))


@dataclass
class _Stretch:
    """Held-out running text. Each position has a query's number, a target and a weight."""

    ngrams: HashTable
    lengths: np.ndarray
    found: list[Candidates]
    words: np.ndarray
    targets: list[str | None]
    weights: np.ndarray


def fit_decoder(
    start: Decoder,
    stretches: Mapping[int, Sequence[Sample]],
    memory: Memory,
    finder: CandidateFinder,
    fold_networks: Sequence[Model],
    unnamed_weight: float,
) -> Decoder:
    """A new decoder, trained from `start`. Network i of `fold_networks` has not seen fold i."""
    target_words = memory.target_words()
    rng = random.Random(0)
    sizes = Counter[int]()
    for sample in chain.from_iterable(stretches.values()):
        sizes[sample.variety >> DOMAIN_SHIFT] += len(sample.forms)
    held_out = []
    for number, samples in sorted(stretches.items()):
        own_words = words_of_targets(Counter(t for s in samples for t in s.targets if t))
        ngrams = count_ngrams(samples)
        fold = number % finder.settings.folds
        without_stretch = replace(
            finder,
            counts=CountTable(memory.without(samples)),
            networks=fold_networks[fold : fold + 1],
            vocabulary=Lexicon.from_counts(target_words - own_words),
            ngrams=finder.ngrams - ngrams,
        )
        run = [s for s in samples if rng.random() * sizes[s.variety >> DOMAIN_SHIFT] < _MOST_WORDS]
        varieties = [noisy_variety(sample.variety, memory, rng.random()) for sample in run]
        lengths = padded_lengths(sample.forms for sample in run)
        held_out.append(
            _Stretch(ngrams, lengths, *_run(without_stretch, run, varieties, unnamed_weight))
        )
    decoder = replace(start, ranker=_fit_alone(start.ranker, held_out))
    return _fit_in_context(decoder, held_out, finder)


def _run(
    finder: CandidateFinder,
    samples: Sequence[Sample],
    varieties: Sequence[int],
    unnamed_weight: float,
) -> tuple[list[Candidates], np.ndarray, list[str | None], np.ndarray]:
    forms = [sample.forms for sample in samples]
    shapes = np.frombuffer(b"".join(sample.shapes for sample in samples), np.uint8)
    conditions = with_shapes(np.array(varieties, np.int64).repeat([*map(len, forms)]), shapes)
    text, conditions = lay_out(forms, conditions)
    firsts, words = distinct(conditions, text.tolist())
    found = list(finder.find(text[firsts], conditions[firsts]))
    padding: list[str | None] = [None] * len(PADDING)
    targets, weights = padding.copy(), [0.0] * len(PADDING)
    for sample in samples:
        targets += *sample.targets, *padding
        weight = 1.0 if sample.variety else unnamed_weight
        weights += [weight] * (len(sample.forms) + len(PADDING))
    # With no network that holds them out, words that need one serve only as context.
    least = 0 if finder.networks else np.log1p(finder.settings.trusted_count - 0.01)
    testable = np.concatenate([part.support[:, 0] for part in found]) >= least
    testable &= text[firsts] != OPAQUE
    known = np.array([target is not None for target in targets])
    return found, words, targets, np.array(weights, np.float32) * (testable[words] & known)


def _fit_alone(start: Ranker, held_out: Sequence[_Stretch]) -> Ranker:
    examples = [example for stretch in held_out for example in _contests(stretch)]
    if not examples:
        return start
    groups, gold, importance = zip(*examples)
    return start.fit(Groups.concatenate(groups), np.concatenate(gold), np.concatenate(importance))


def _contests(stretch: _Stretch) -> Iterator[tuple[Groups, np.ndarray, np.ndarray]]:
    """Each distinct word with a target among several candidates: features, gold and weight."""
    weights: dict[int, Counter[str | None]] = {}
    for word, target, weight in zip(
        stretch.words.tolist(), stretch.targets, stretch.weights.tolist()
    ):
        if weight:
            weights.setdefault(word, Counter())[target] += weight  # type: ignore[assignment]
    first = 0
    for part in stretch.found:
        starts, contested = starts_of(part.sizes), np.flatnonzero(part.sizes > 1)
        rows = []
        for group, query in enumerate(contested.tolist()):
            spellings = part.spellings[starts[query] : starts[query] + part.sizes[query]].tolist()
            # Counts settle frequent words anyway, and these would crowd out the rest.
            share = _MOST_OCCURRENCES / max(np.exp(part.support[query, 0]), _MOST_OCCURRENCES)
            for target, weight in weights.get(first + query, {}).items():
                if target in spellings:
                    rows.append((group, spellings.index(target), weight * share))
        first += len(part.sizes)
        if rows and part.groups:
            groups, gold, importance = map(np.array, zip(*rows))
            yield part.groups.select(groups), gold, importance


def _fit_in_context(
    decoder: Decoder, held_out: Sequence[_Stretch], finder: CandidateFinder
) -> Decoder:
    shortlists, words = Shortlists(finder.word_classes), []
    for stretch in held_out:
        words.append(stretch.words + shortlists.count)
        while stretch.found:
            shortlists.extend(decoder.shorten(stretch.found.pop(0)))
    lengths = np.concatenate([stretch.lengths for stretch in held_out])
    lattice = Lattice(shortlists, np.concatenate(words), lengths)
    owners = np.arange(len(words)).repeat([len(some) for some in words])
    weights = np.concatenate([stretch.weights for stretch in held_out])
    gold = _gold_places(lattice, [target for stretch in held_out for target in stretch.targets])
    positions = np.flatnonzero((weights > 0) & (lattice.sizes > 1))
    parts = [
        count_context(lattice, own, finder.ngrams - stretch.ngrams)
        for number, stretch in enumerate(held_out)
        if len(own := positions[owners[positions] == number])
    ]
    checked = (owners % _CHECKED == 0) & (weights > 0)
    rows, shares = lattice.starts.copy(), np.ones(len(gold), np.float32)
    if parts:
        groups = Groups.concatenate(parts)
        del parts

        def fitted(wanted: np.ndarray) -> ContextRanker:
            chosen = np.flatnonzero(wanted[positions] & (gold[positions] >= 0))
            at = positions[chosen]
            return decoder.context.fit(lattice, at, groups.select(chosen), gold[at], weights[at])

        if len(chosen := np.flatnonzero(checked[positions])):
            at = positions[chosen]
            probabilities = fitted(~checked).probabilities(lattice, at, groups.select(chosen))
            rows[at], shares[at] = pick(lattice, at, probabilities, finder.settings.keep_bonus)
        decoder = replace(decoder, context=fitted(weights > 0))
    calibration = decoder.calibration.fit(
        shares[checked],
        confidence_features(lattice, rows)[checked],
        (rows == lattice.starts + gold)[checked],
        weights[checked],
    )
    return replace(decoder, calibration=calibration)


def _gold_places(lattice: Lattice, targets: Sequence[str | None]) -> np.ndarray:
    """Each position's right place in its shortlist, or -1."""
    places = []
    for start, size, target in zip(lattice.starts.tolist(), lattice.sizes.tolist(), targets):
        spellings = lattice.spellings[start : start + size].tolist()
        places.append(spellings.index(target) if target in spellings else -1)
    return np.array(places)
