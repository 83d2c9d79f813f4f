"""The edit engine: its state, its training step, and its path from sentences to output."""

import random
from collections.abc import Sequence
from itertools import count, repeat
from threading import Lock
from typing import Any

import numpy as np
from thinc.api import Model

from ...errors import DialnormError
from ...learning.hashing import HashTable
from ...learning.lexicon import Lexicon
from ...text.segments import PUNCTUATION, WORD
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import decode, norm_of, source_forms
from ..memory import Memory, Sample
from .candidates import CandidateFinder, Query
from .context import ngram_keys
from .decoder import Decoder
from .fitting import count_ngrams, fit_decoder, noisy_dialect, number_stretches
from .migration import migrate
from .settings import Settings
from .shortlists import EDGE, PADDING, Lattice, Shortlists, lay_out
from .synthesis import synthesize
from .tagger import Tagger

_CACHE_SIZE = 120_000
# Servers call one pipeline from many threads. An engine's own lock would not pickle.
_CACHE_LOCK = Lock()
# The tagger is for rare words, so it skips a pair seen n times with probability 1 - n^-0.7.
_SUBSAMPLING = 0.7
_SYNTHETIC_WORDS = 150_000
# The rankers are fitted anew when they are needed and training has gone on this much further.
_REFIT_GROWTH = 1.15
_REFIT_STEPS = 20
# A corpus of which a base knows more word pairs than this may hold its own training text.
_MOST_KNOWN = 0.5


def make_edit_engine(
    model: Model,
    committee: int = 1,
    networks: int = 3,
    folds: int = 5,
    candidates: int = 16,
    trusted_count: int = 1,
    synthetic: float = 0.0,
    unnamed_weight: float = 1.0,
    keep_bonus: float = 0.0,
    least_score: float = 0.0,
    least_odds: float = 0.02,
) -> "EditEngine":
    settings = Settings(folds, candidates, keep_bonus, trusted_count, least_score, least_odds)
    return EditEngine(model, settings, committee, networks, synthetic, unnamed_weight)


class EditEngine(Engine):
    """Remembered and tagged candidates, ranked by evidence and then by context.

    model: the architecture of each network.
    committee: how many networks learn from everything, and are saved.
    networks: how many more to train for the rankers' sake. Network i never sees fold i.
    synthetic: made-up words from the word list, for each real word that the tagger trains on.
    unnamed_weight: how much a sentence with no named dialect counts, against 1 for the others.
    """

    kind = "edit"

    def __init__(
        self,
        model: Model,
        settings: Settings,
        committee: int,
        networks: int,
        synthetic: float,
        unnamed_weight: float,
    ) -> None:
        if not 1 <= networks <= settings.folds > 1:
            raise DialnormError("The edit engine needs 2 or more folds, and 1 to `folds` networks.")
        if min(committee, settings.trusted_count) < 1:
            raise DialnormError("The edit engine's `committee` and `trusted_count` start at 1.")
        super().__init__()
        self._prototype, self._configured = model, settings
        self._committee_size, self._blind_size = committee, networks
        self._synthetic_share, self._unnamed_weight = synthetic, unnamed_weight
        self.reset()

    def reset(self) -> None:
        self._settings = self._configured
        tagger = Tagger(self._prototype, self._committee_size)
        self._start(Memory(), tagger, Lexicon(), HashTable(), Decoder())

    def _start(
        self,
        memory: Memory,
        tagger: Tagger,
        vocabulary: Lexicon,
        ngrams: HashTable,
        decoder: Decoder,
    ) -> None:
        self._memory, self._tagger = memory, tagger
        self._vocabulary, self._ngrams = vocabulary, ngrams
        self._decoder = self._first_decoder = decoder
        self._blind: list[Model] = []
        self.model.layers[:] = tagger.committee
        self._clear_cache()
        self._stretches: dict[int, list[Sample]] = {}
        self._folds: dict[int, int] = {}
        self._uncounted: list[Sample] = []
        self._synthetic: list[tuple[str, str, int]] = []
        self._steps = self._fitted_steps = 0
        self._stale = self._is_repeat = False

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        all_forms = [self._forms(sentence) for sentence in sentences]
        dialects = [self._memory.dialect_number(sentence.dialect) for sentence in sentences]
        queries = lay_out(zip(all_forms, dialects))
        with _CACHE_LOCK:
            self._settle()
            lattice = self._lattice(queries)
        choice = self._decoder.choose(lattice, self._ngrams, self._settings.keep_bonus)
        targets = list(map(lattice.spellings.__getitem__, choice.rows.tolist()))
        scores = choice.scores.tolist()
        for position in np.flatnonzero(choice.scores < self._settings.least_score).tolist():
            targets[position] = form = queries[position][0]
            scores[position] = choice.options(position).get(form, 0.0)
        outputs = []
        start = len(PADDING)
        for sentence, forms in zip(sentences, all_forms):
            end = start + len(forms)
            outputs.append(decode(sentence, forms, targets[start:end], scores[start:end]))
            for position in range(start, end) if alternatives else ():
                if sentence.kinds[position - start] == WORD:
                    found = {norm_of(targets[position]): scores[position]}
                    for target, score in choice.options(position).items():
                        found.setdefault(norm_of(target), score)
                    outputs[-1].alternatives[position - start] = [*found.items()][:alternatives]
            start = end + len(PADDING)
        return outputs

    def _forms(self, sentence: Sentence) -> list[str]:
        """Transcripts have no punctuation. What they have in its place is an utterance's edge."""
        known = self._memory.counts
        return [
            EDGE if kind == PUNCTUATION and form not in known else form
            for form, kind in zip(source_forms(sentence), sentence.kinds)
        ]

    def _finder(self) -> CandidateFinder:
        counts, tagger = self._memory.counts, self._tagger
        return CandidateFinder(
            counts, tagger, tagger.committee, self._vocabulary, self._ngrams, self._settings
        )

    def _clear_cache(self) -> None:
        self._shortlists = Shortlists()
        self._numbers: dict[Query, int] = {}

    def _lattice(self, queries: Sequence[Query]) -> Lattice:
        """Shortlist the forms, each in its dialect, that have not been met before."""
        if self._shortlists.count > _CACHE_SIZE:
            self._clear_cache()
        numbers, shortlists = self._numbers, self._shortlists
        new = [query for query in dict.fromkeys(queries) if query not in numbers]
        for found in self._finder().find(new):
            first = shortlists.count
            shortlists.extend(self._decoder.shorten(found))
            numbers.update(zip(found.queries, count(first)))
        return Lattice(shortlists, np.array(list(map(numbers.__getitem__, queries))))

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        samples = self._memory.samples(pairs)
        # Words that a base has trained on cannot be held out from it, so its rankers must stay.
        word_pairs = {pair for sample in samples for pair in sample.word_pairs()}
        known = sum(target in self._memory.counts.get(form, ()) for form, target in word_pairs)
        self._is_repeat = known > _MOST_KNOWN * len(word_pairs)
        self._memory.forget(samples)
        self._take(samples, number_stretches(samples, self._settings.folds))
        by_dialect: dict[int, dict[tuple[str, str], None]] = {}
        for sample in samples:
            by_dialect.setdefault(sample.dialect, {}).update(dict.fromkeys(sample.word_pairs()))
        self._tagger.initialize(list({pair: None for some in by_dialect.values() for pair in some}))
        if resources.word_counts:
            self._tagger.lexicon = Lexicon.from_counts(resources.word_counts)
        # A training target that was counted twice would vouch for itself when it is held out.
        targets = {_letters(gold.norms) for _, gold in pairs}
        if text := [
            source_forms(s) for s in resources.standard_text if _letters(s.words) not in targets
        ]:
            self._ngrams += HashTable.count(ngram_keys(text))
        if self._synthetic_share:
            lists = {dialect: list(some) for dialect, some in by_dialect.items() if some}
            self._synthetic = synthesize(lists, resources.word_counts, _SYNTHETIC_WORDS)

    def remember(self, pairs: Sequence[Pair]) -> None:
        self._memory.add(self._memory.unseen(self._memory.samples(pairs)))
        self._clear_cache()

    def _take(self, samples: Sequence[Sample], stretches: Sequence[int]) -> None:
        self._memory.add(samples)
        for sample, stretch in zip(samples, stretches):
            self._stretches.setdefault(stretch, []).append(sample)
            self._folds[hash(sample)] = stretch % self._settings.folds
        self._uncounted += samples
        self._stale = True

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        samples = self._memory.samples(pairs)
        unseen = self._memory.unseen(samples)
        self._take(unseen, [self._steps % self._settings.folds] * len(unseen))
        self._steps += 1
        if not self._blind:
            size = min(self._blind_size, self._settings.folds)
            self._blind = [self._tagger.committee[0].copy() for _ in range(size)]
            self.model.layers.extend(self._blind)
        words = []
        for sample in samples:
            fold = self._folds[hash(sample)]
            weight = 1.0 if sample.dialect else self._unnamed_weight
            for form, target in sample.word_pairs():
                seen = self._memory.counts[form][target][sample.dialect]
                words.append((form, target, sample.dialect, fold, weight * seen**-_SUBSAMPLING))
        losses = []
        for unseen_fold, network in [
            *enumerate(self._blind),
            *zip(repeat(None), self._tagger.committee),
        ]:
            chosen = [w[:3] for w in words if w[3] != unseen_fold and random.random() < w[4]]
            if self._synthetic:
                chosen += random.choices(
                    self._synthetic, k=round(len(chosen) * self._synthetic_share)
                )
            items = [
                (form, labels, noisy_dialect(dialect, len(self.dialects), random.random()))
                for form, target, dialect in chosen
                if (labels := self._tagger.encode(form, target))
            ]
            if items:
                losses.append(self._tagger.update(network, items, drop)[0])
        return sum(losses) / max(len(losses), 1)

    def _settle(self) -> None:
        """Bring everything that derives from the counts and the networks up to date."""
        if not self._stale:
            return
        self._stale = False
        self._clear_cache()
        self._tagger.round_weights()
        if self._uncounted:
            self._ngrams += count_ngrams(self._uncounted)
            self._vocabulary = Lexicon.from_counts(self._memory.target_words())
            self._uncounted = []
        due = max(self._fitted_steps * _REFIT_GROWTH, self._fitted_steps + _REFIT_STEPS)
        if self._steps >= due and not self._is_repeat:
            self._fitted_steps = self._steps
            self._decoder = fit_decoder(
                self._first_decoder,
                self._stretches,
                self._memory,
                self._finder(),
                self._blind,
                self._unnamed_weight,
            )

    def to_data(self) -> dict[str, Any]:
        self._settle()
        return {
            "settings": self._settings._asdict(),
            "memory": self._memory.to_data(),
            "tagger": self._tagger.to_data(),
            "vocabulary": self._vocabulary.to_data(),
            "ngrams": self._ngrams.to_data(),
            "decoder": self._decoder.to_data(),
        }

    def from_data(self, data: dict[str, Any]) -> None:
        data = migrate(data)
        self._settings = Settings(**data["settings"])
        self._start(
            Memory.from_data(data["memory"]),
            Tagger.from_data(data["tagger"]),
            Lexicon.from_data(data["vocabulary"]),
            HashTable.from_data(data["ngrams"]),
            Decoder.from_data(data["decoder"]),
        )


def _letters(words: Sequence[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words)))
