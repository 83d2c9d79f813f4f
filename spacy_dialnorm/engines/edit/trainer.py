"""Trains the edit engine: counts its corpus, steps its networks, and fits its rankers."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

import numpy as np
from thinc.api import Model

from ...learning.hashing import HashTable, hash_strings
from ...learning.lexicon import Lexicon
from ...text.runs import Run
from ...text.spelling import fold
from ..base import Pair, Resources
from ..forms import source_forms
from ..memory import DOMAIN_SHIFT, Sample
from .capitals import Capitals
from .conditions import ShapeReader
from .context import ngram_keys
from .domains import count_domains
from .fitting import count_ngrams, fit_decoder, letters_of, noisy_variety, number_stretches
from .sampling import Replay, Word, weighted_words
from .settings import Training
from .speller import Speller
from .state import State
from .synthesis import synthesize

# A count this high needs no proposals, even in another domain.
_OVERRULING_WEIGHT = 30
_TINY_CORPUS = 500
_KEPT_NAME_VOTES = 2
_TYPO_LETTERS = 32
_SYNTHETIC_WORDS = 150_000
# The rankers are fitted anew when they are needed and training has gone on this much further.
_REFIT_GROWTH = 1.15
_REFIT_STEPS = 20
# A corpus of which a base knows more word pairs than this may hold its own training text.
_MOST_KNOWN = 0.5


class Trainer:
    """Changes a state in place.

    state: a new one, or a base that has been trained before.
    training: the settings for training.
    """

    def __init__(self, state: State, training: Training) -> None:
        self._state, self._training = state, training
        self._is_base, self._first_decoder = bool(state.memory.table().numbers), state.decoder
        self.fold_networks: list[Model] = []
        self._stretches: dict[int, list[Sample]] = {}
        self._folds: dict[int, int] = {}
        self._uncounted: list[Sample] = []
        self._synthetic: list[tuple[str, str, int]] = []
        self._replay = Replay()
        self._steps = self._fitted_steps = 0
        self._is_repeat = False
        # Whether `settle` has anything to do.
        self.is_stale = False

    def samples(self, pairs: Sequence[Pair]) -> list[Sample]:
        """Text that is new to a base joins the domain that it is most like."""
        state, samples, run = self._state, [], Run(sentence for sentence, _ in pairs)
        plain = state.memory.samples(pairs)
        domains = (
            state.domains(run, source_forms(run.whole)).tolist() if self._is_base else repeat(0)
        )
        shapes = state.shape_reader(run).astype("B").tobytes()
        for (forms, targets, variety, _), domain, span in zip(plain, domains, run.spans):
            variety |= 0 if variety >> DOMAIN_SHIFT else domain
            samples.append(Sample(forms, targets, variety, shapes[span]))
        return samples

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        state, memory = self._state, self._state.memory
        self._take_resources(pairs, resources)
        samples = self.samples(pairs)
        by_variety: dict[int, dict[tuple[str, str], None]] = {}
        for sample in samples:
            by_variety.setdefault(sample.variety, {}).update(dict.fromkeys(sample.word_pairs()))
        word_pairs = list({pair: None for some in by_variety.values() for pair in some})
        # Words that a base has trained on cannot be held out from it, so its rankers must stay.
        known = sum(target in memory.counts.get(form, ()) for form, target in word_pairs)
        self._is_repeat = known > _MOST_KNOWN * len(word_pairs)
        overruled = self._overruled(word_pairs)
        memory.forget(samples)
        self._take(samples, number_stretches(samples, state.settings.folds))
        memory.multiply(overruled, _OVERRULING_WEIGHT)
        state.tagger.initialize(word_pairs)
        if not self._is_base:
            varieties = ((pair[0], sample.variety) for pair, sample in zip(pairs, samples))
            state.domain_evidence = count_domains(memory, varieties)
            if self._training.speller and resources.word_counts:
                state.speller = Speller.learn(resources.word_counts, memory)
        if self._training.replay:
            self._replay = Replay(self._weighted_words(samples))
        if self._training.synthetic:
            lists = {variety: list(some) for variety, some in by_variety.items() if some}
            self._synthetic = synthesize(lists, resources.word_counts, _SYNTHETIC_WORDS)

    def _overruled(self, word_pairs: Sequence[tuple[str, str]]) -> set[str]:
        """The forms for which a corpus must win against a base, whose tagger still proposes the old
        spellings. In a tiny corpus they are all, since the tagger learns nothing from it."""
        if not self._is_base:
            return set()
        memory, pairs = self._state.memory, set(word_pairs)
        return {
            form
            for form, _ in pairs
            if len(pairs) < _TINY_CORPUS
            or (form in memory.counts and (form, memory.most_frequent(form)[0]) not in pairs)
        }

    def _take_resources(self, pairs: Sequence[Pair], resources: Resources) -> None:
        state = self._state
        names = {*state.shape_reader.names, *map(fold, resources.names)}
        state.shape_reader = ShapeReader(names - _respelled(names, pairs))
        if resources.word_classes:
            state.word_classes = _number_classes(resources.word_classes)
        if resources.word_counts:
            state.tagger.lexicon = Lexicon.from_counts(resources.word_counts)
            if self._training.capitalize:
                state.capitals = Capitals.learn(resources.word_counts, resources.standard_text)
        targets = [letters_of(gold.norms) for _, gold in pairs]
        if self._training.typos and not self._is_base:
            commonest = Counter("".join(targets)).most_common(_TYPO_LETTERS)
            state.settings = state.settings._replace(typo_letters=" " + "".join(dict(commonest)))
        # A training target that was counted twice would leak into its held-out fold.
        seen = set(targets)
        if text := [s for s in resources.standard_text if letters_of(s.words) not in seen]:
            state.ngrams += HashTable.count(ngram_keys(list(map(source_forms, text))))

    def _take(self, samples: Sequence[Sample], stretches: Sequence[int]) -> None:
        self._state.memory.add(samples)
        for sample, stretch in zip(samples, stretches):
            self._stretches.setdefault(stretch, []).append(sample)
            self._folds[hash(sample)] = stretch % self._state.settings.folds
        self._uncounted += samples
        self.is_stale = True

    def _weighted_words(self, samples: Sequence[Sample]) -> Iterator[tuple[Word, float]]:
        in_folds = ((sample, self._folds[hash(sample)]) for sample in samples)
        return weighted_words(in_folds, self._state.memory, self._training.unnamed_weight)

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        """Leave a batch's gradients on the networks, and return their mean loss."""
        memory, tagger, training = self._state.memory, self._state.tagger, self._training
        samples, folds = self.samples(pairs), self._state.settings.folds
        unseen = memory.unseen(samples)
        self._take(unseen, [self._steps % folds] * len(unseen))
        self._steps += 1
        if not self.fold_networks:
            count = min(training.networks, folds)
            self.fold_networks = [tagger.committee[0].copy() for _ in range(count)]
        words, losses = list(self._weighted_words(samples)), []
        networks = [*enumerate(self.fold_networks), *zip(repeat(None), tagger.committee)]
        for held_out, network in networks:
            drawn = [word for word, chance in words if random.random() < chance]
            drawn += self._replay.draw(training.replay)
            chosen = [word[:3] for word in drawn if word.fold != held_out]
            if self._synthetic:
                chosen += random.choices(self._synthetic, k=round(len(chosen) * training.synthetic))
            items = [
                (form, labels, noisy_variety(variety, memory, random.random()))
                for form, target, variety in chosen
                if (labels := tagger.encode(form, target))
            ]
            if items:
                losses.append(tagger.update(network, items, drop)[0])
        return sum(losses) / max(len(losses), 1)

    def settle(self) -> None:
        """Bring everything that derives from the counts and the networks up to date."""
        state, self.is_stale = self._state, False
        state.tagger.round_weights()
        if self._uncounted:
            state.ngrams += count_ngrams(self._uncounted)
            state.vocabulary = Lexicon.from_counts(state.memory.target_words())
            self._uncounted = []
        due = max(self._fitted_steps * _REFIT_GROWTH, self._fitted_steps + _REFIT_STEPS)
        if self._steps >= due and not self._is_repeat:
            self._fitted_steps = self._steps
            state.decoder = fit_decoder(
                self._first_decoder,
                self._stretches,
                state.memory,
                state.finder(),
                self.fold_networks,
                self._training.unnamed_weight,
            )


def _respelled(names: set[str], pairs: Sequence[Pair]) -> set[str]:
    """The names that are dialect words in a corpus, even when they have a capital."""
    votes = Counter[str]()
    for sentence, gold in pairs if names else ():
        for typed, word, norm in zip(sentence.typed, sentence.words, gold.norms):
            if word in names and sentence.dialect and not typed[0].islower():
                # Without letter case, a word that is sometimes a name cannot be told by its look.
                votes[word] += -_KEPT_NAME_VOTES * typed[0].isupper() if norm == word else 1
    return {name for name, count in votes.items() if count > 1}


def _number_classes(classes: Mapping[str, str]) -> HashTable:
    """Each word's class as a number from 1. Of words that differ only in case, the first counts."""
    numbers = np.unique(list(classes.values()), return_inverse=True)[1] + 1
    keys, first = np.unique(hash_strings(list(map(fold, classes))), return_index=True)
    return HashTable(keys, numbers[first].astype(np.uint32))
