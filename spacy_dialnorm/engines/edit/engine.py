"""The edit engine: its state, its training step, and its path from sentences to output."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from ...errors import DialnormError
from ...learning.hashing import HashTable
from ...learning.lexicon import Lexicon
from ...text.spelling import MAX_WORD_LENGTH
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import decode, is_word, source_forms
from ..memory import Memory, Sample
from .candidates import CandidateFinder, Query
from .context import Shortlist, ngram_keys
from .decoder import Decoder, fold_of, lay_out, make_lattice, noisy_dialect
from .synthesis import synthesize
from .tagger import Tagger

_CACHE_SIZE = 100_000
_CHUNK = 20_000
# The tagger is for rare words, so it skips a pair seen n times with probability 1 - n^-0.7.
_SUBSAMPLING = 0.7
_SYNTHETIC_WORDS = 150_000
# The rankers are fitted anew when they are needed and training has gone on this much further.
_REFIT_GROWTH = 1.15
_REFIT_STEPS = 20


def make_edit_engine(
    model: Model,
    networks: int = 3,
    folds: int = 5,
    candidates: int = 16,
    synthetic: float = 0.0,
    keep_bonus: float = 0.0,
) -> "EditEngine":
    return EditEngine(model, networks, folds, candidates, synthetic, keep_bonus)


class EditEngine(Engine):
    """Remembered and tagged candidates, ranked by evidence and then by context.

    model: the architecture of each network.
    networks: how many to train. Network i never sees fold i, on which the rankers learn.
    folds: into how many folds the training sentences fall.
    candidates: how many spellings the tagger may propose for a word.
    synthetic: made-up words from the word list, for each real word that the tagger trains on.
    keep_bonus: log odds added to leaving a word alone, which trades recall for precision.
    """

    kind = "edit"

    def __init__(
        self,
        model: Model,
        networks: int,
        folds: int,
        candidates: int,
        synthetic: float,
        keep_bonus: float,
    ) -> None:
        if not 1 <= networks <= folds > 1:
            raise DialnormError("The edit engine needs 2 or more folds, and 1 to `folds` networks.")
        super().__init__()
        self._prototype, self._networks, self._synthetic_share = model, networks, synthetic
        self._configured = {"folds": folds, "candidates": candidates, "keep_bonus": keep_bonus}
        self.reset()

    def reset(self) -> None:
        self._settings: dict[str, Any] = dict(self._configured)
        self._start(Memory(), Tagger(self._prototype, self._networks), Lexicon(), HashTable(), Decoder())

    def _start(
        self, memory: Memory, tagger: Tagger, lexicon: Lexicon, ngrams: HashTable, decoder: Decoder
    ) -> None:
        self._memory, self._tagger, self._lexicon, self._ngrams = memory, tagger, lexicon, ngrams
        self._decoder = self._first_decoder = decoder
        self.model.layers[:] = [tagger.model]
        self._cache: dict[Query, Shortlist] = {}
        self._samples: list[Sample] = []
        self._synthetic: list[tuple[str, str, int]] = []
        self._counted_samples = self._steps = self._fitted_steps = 0
        self._stale = False

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def normalize(self, sentences: Sequence[Sentence]) -> list[Output]:
        self._settle()
        all_forms = [source_forms(sentence) for sentence in sentences]
        dialects = [self._memory.dialect_number(sentence.dialect) for sentence in sentences]
        queries, words = lay_out(
            [Query(form, dialect) for form in forms] for forms, dialect in zip(all_forms, dialects)
        )
        targets, scores = self._choose(queries, self._shortlists(queries), words)
        outputs = []
        start = 2
        for sentence, forms in zip(sentences, all_forms):
            end = start + len(forms)
            outputs.append(decode(sentence, forms, targets[start:end], scores[start:end]))
            start = end + 2
        return outputs

    def _finder(self) -> CandidateFinder:
        count = self._settings["candidates"]
        return CandidateFinder(self._memory, self._tagger, self._lexicon, self._ngrams, count)

    def _shortlists(self, queries: Sequence[Query]) -> list[Shortlist]:
        if len(self._cache) > _CACHE_SIZE:
            self._cache.clear()
        if new := [query for query in queries if query not in self._cache]:
            self._cache.update(zip(new, self._decoder.shortlists(new, self._finder())))
        return [self._cache[query] for query in queries]

    def _choose(
        self, queries: Sequence[Query], shortlists: Sequence[Shortlist], words: np.ndarray
    ) -> tuple[list[str], list[float]]:
        """The target and the score at each position of the running text."""
        indices = words.tolist()
        targets = [shortlists[index][0][0] for index in indices]
        scores = [1.0] * len(targets)
        ambiguous = np.flatnonzero(np.array([len(short) > 1 for short in shortlists])[words])
        if not len(ambiguous):
            return targets, scores
        lattice = make_lattice(queries, shortlists, words)
        keep_odds = float(np.exp(self._settings["keep_bonus"]))
        for start in range(0, len(ambiguous), _CHUNK):
            positions = ambiguous[start : start + _CHUNK]
            found = self._decoder.context.probabilities(lattice, positions, self._ngrams)
            probabilities = iter(found.tolist())
            for position in positions.tolist():
                form, best = queries[indices[position]].form, 0.0
                for (spelling, _), chance in zip(shortlists[indices[position]], probabilities):
                    merit = chance * keep_odds if spelling == form else chance
                    if merit > best:
                        best, targets[position], scores[position] = merit, spelling, chance
        return targets, scores

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        samples = self._memory.samples(pairs)
        self._memory.forget(samples)
        self._remember(samples)
        by_dialect: dict[int, dict[tuple[str, str], None]] = {}
        for sample in samples:
            by_dialect.setdefault(sample.dialect, {}).update(dict.fromkeys(_word_pairs(sample)))
        self._tagger.initialize(list({pair: None for some in by_dialect.values() for pair in some}))
        if resources.word_counts:
            self._lexicon = Lexicon.from_counts(resources.word_counts)
        # A training target that was counted twice would vouch for itself when it is held out.
        targets = {_letters(gold.norms) for _, gold in pairs}
        if text := [source_forms(s) for s in resources.standard_text if _letters(s.words) not in targets]:
            self._ngrams += HashTable.count(ngram_keys(text))
        if self._synthetic_share:
            lists = {dialect: list(some) for dialect, some in by_dialect.items() if some}
            self._synthetic = synthesize(lists, resources.word_counts, _SYNTHETIC_WORDS)

    def _remember(self, samples: Sequence[Sample]) -> None:
        self._memory.add(samples)
        self._samples += samples
        self._stale = True

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        samples = self._memory.samples(pairs)
        self._remember(self._memory.unseen(samples))
        self._steps += 1
        words = []
        for sample in samples:
            fold = fold_of(sample, self._settings["folds"])
            for form, target in _word_pairs(sample):
                count = sum(self._memory.counts[form][target].values())
                words.append((form, target, sample.dialect, fold, count**-_SUBSAMPLING))
        losses = []
        for member in range(len(self._tagger.networks)):
            chosen = [word[:3] for word in words if word[3] != member and random.random() < word[4]]
            if self._synthetic:
                chosen += random.choices(self._synthetic, k=round(len(chosen) * self._synthetic_share))
            items = [
                (form, labels, noisy_dialect(dialect, len(self.dialects), random.random()))
                for form, target, dialect in chosen
                if (labels := self._tagger.encode(form, target))
            ]
            if items:
                losses.append(self._tagger.update(member, items, drop))
        return sum(losses) / max(len(losses), 1)

    def _settle(self) -> None:
        """Bring everything that derives from the counts and the networks up to date."""
        if not self._stale:
            return
        self._stale = False
        self._cache.clear()
        self._tagger.round_weights()
        for start in range(self._counted_samples, len(self._samples), _CHUNK):
            targets = [
                [form if target is None else target for form, target in zip(s.forms, s.targets)]
                for s in self._samples[start : start + _CHUNK]
            ]
            self._ngrams += HashTable.count(ngram_keys(targets))
        self._counted_samples = len(self._samples)
        if self._steps >= max(self._fitted_steps * _REFIT_GROWTH, self._fitted_steps + _REFIT_STEPS):
            self._fitted_steps = self._steps
            members, folds = len(self._tagger.networks), self._settings["folds"]
            self._decoder = self._first_decoder.fit(
                self._samples, self._memory, self._finder(), self._ngrams, members, folds
            )

    def to_data(self) -> dict[str, Any]:
        self._settle()
        return {
            "settings": self._settings,
            "memory": self._memory.to_data(),
            "tagger": self._tagger.to_data(),
            "lexicon": self._lexicon.to_data(),
            "ngrams": self._ngrams.to_data(),
            "decoder": self._decoder.to_data(),
        }

    def from_data(self, data: dict[str, Any]) -> None:
        self._settings = data["settings"]
        self._start(
            Memory.from_data(data["memory"]),
            Tagger.from_data(data["tagger"]),
            Lexicon.from_data(data["lexicon"]),
            HashTable.from_data(data["ngrams"]),
            Decoder.from_data(data["decoder"]),
        )


def _word_pairs(sample: Sample) -> list[tuple[str, str]]:
    return [
        (form, target)
        for form, target in zip(sample.forms, sample.targets)
        if target and len(target) <= MAX_WORD_LENGTH and is_word(form)
    ]


def _letters(words: Sequence[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words)))
