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
from ...text.segments import PUNCTUATION
from ...text.spelling import MAX_WORD_LENGTH
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import decode, is_word, source_forms
from ..memory import Memory, Sample
from .candidates import CandidateFinder, Query
from .context import ngram_keys
from .decoder import Decoder
from .fitting import fit_decoder, fold_of, noisy_dialect
from .shortlists import EDGE, Lattice, Shortlists
from .synthesis import synthesize
from .tagger import Tagger

_CACHE_SIZE = 150_000
# Servers call one pipeline from many threads. An engine's own lock would not pickle.
_CACHE_LOCK = Lock()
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
    unnamed_weight: float = 1.0,
    keep_bonus: float = 0.0,
) -> "EditEngine":
    return EditEngine(model, networks, folds, candidates, synthetic, unnamed_weight, keep_bonus)


class EditEngine(Engine):
    """Remembered and tagged candidates, ranked by evidence and then by context.

    model: the architecture of each network.
    networks: how many to train. Network i never sees fold i, on which the rankers learn.
    folds: into how many folds the training sentences fall.
    candidates: how many spellings the tagger may propose for a word.
    synthetic: made-up words from the word list, for each real word that the tagger trains on.
    unnamed_weight: how much a sentence with no named dialect counts, against 1 for the others.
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
        unnamed_weight: float,
        keep_bonus: float,
    ) -> None:
        if not 1 <= networks <= folds > 1:
            raise DialnormError("The edit engine needs 2 or more folds, and 1 to `folds` networks.")
        super().__init__()
        self._prototype, self._networks, self._synthetic_share = model, networks, synthetic
        self._unnamed_weight = unnamed_weight
        self._configured = {"folds": folds, "candidates": candidates, "keep_bonus": keep_bonus}
        self.reset()

    def reset(self) -> None:
        self._settings: dict[str, Any] = dict(self._configured)
        self._start(
            Memory(), Tagger(self._prototype, self._networks), Lexicon(), HashTable(), Decoder()
        )

    def _start(
        self, memory: Memory, tagger: Tagger, lexicon: Lexicon, ngrams: HashTable, decoder: Decoder
    ) -> None:
        self._memory, self._tagger, self._lexicon, self._ngrams = memory, tagger, lexicon, ngrams
        self._decoder = self._first_decoder = decoder
        self._vocabulary = Lexicon()
        self.model.layers[:] = [tagger.model]
        self._clear_cache()
        self._samples: list[Sample] = []
        self._synthetic: list[tuple[str, str, int]] = []
        self._counted_samples = self._steps = self._fitted_steps = 0
        self._stale = False

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        all_forms = [self._forms(sentence) for sentence in sentences]
        padding = [(EDGE, 0)] * 2
        keys = padding.copy()
        for sentence, forms in zip(sentences, all_forms):
            keys += zip(forms, repeat(self._memory.dialect_number(sentence.dialect)))
            keys += padding
        with _CACHE_LOCK:
            self._settle()
            lattice, spellings = self._lattice(keys), self._shortlists.spellings
        rows, chances = self._decoder.choose(lattice, self._ngrams, self._settings["keep_bonus"])
        targets, scores = [spellings[row] for row in rows.tolist()], chances.tolist()
        outputs = []
        start = 2
        for sentence, forms in zip(sentences, all_forms):
            end = start + len(forms)
            outputs.append(decode(sentence, forms, targets[start:end], scores[start:end]))
            start = end + 2
        return outputs

    def _forms(self, sentence: Sentence) -> list[str]:
        """Transcripts have no punctuation. What they have in its place is an utterance's edge."""
        known = self._memory.counts
        return [
            EDGE if kind == PUNCTUATION and form not in known else form
            for form, kind in zip(source_forms(sentence), sentence.kinds)
        ]

    def _finder(self) -> CandidateFinder:
        most = self._settings["candidates"]
        return CandidateFinder(
            self._memory, self._tagger, self._lexicon, self._vocabulary, self._ngrams, most
        )

    def _clear_cache(self) -> None:
        self._shortlists = Shortlists()
        self._numbers: dict[tuple[str, int], int] = {}

    def _lattice(self, keys: Sequence[tuple[str, int]]) -> Lattice:
        """Shortlist the forms, each in its dialect, that have not been met before."""
        if self._shortlists.count > _CACHE_SIZE:
            self._clear_cache()
        numbers = self._numbers
        if new := [key for key in dict.fromkeys(keys) if key not in numbers]:
            queries = [Query(*key) for key in new]
            first = self._shortlists.count
            self._shortlists.extend(queries, self._decoder.shortlists(self._finder().find(queries)))
            numbers.update(zip(new, count(first)))
        return Lattice(self._shortlists, np.array([numbers[key] for key in keys]))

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
        if text := [
            source_forms(s) for s in resources.standard_text if _letters(s.words) not in targets
        ]:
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
            weight = 1.0 if sample.dialect else self._unnamed_weight
            for form, target in _word_pairs(sample):
                seen = self._memory.counts[form][target][sample.dialect]
                words.append((form, target, sample.dialect, fold, weight * seen**-_SUBSAMPLING))
        losses = []
        for member in range(len(self._tagger.networks)):
            chosen = [word[:3] for word in words if word[3] != member and random.random() < word[4]]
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
                losses.append(self._tagger.update(member, items, drop))
        return sum(losses) / max(len(losses), 1)

    def _settle(self) -> None:
        """Bring everything that derives from the counts and the networks up to date."""
        if not self._stale:
            return
        self._stale = False
        self._clear_cache()
        self._tagger.round_weights()
        for start in range(self._counted_samples, len(self._samples), _CHUNK):
            targets = [
                [form if target is None else target for form, target in zip(s.forms, s.targets)]
                for s in self._samples[start : start + _CHUNK]
            ]
            self._ngrams += HashTable.count(ngram_keys(targets))
        if self._counted_samples < len(self._samples):
            self._vocabulary = Lexicon.from_counts(self._memory.target_words())
        self._counted_samples = len(self._samples)
        due = max(self._fitted_steps * _REFIT_GROWTH, self._fitted_steps + _REFIT_STEPS)
        if self._steps >= due:
            self._fitted_steps = self._steps
            self._decoder = fit_decoder(
                self._first_decoder,
                self._samples,
                self._finder(),
                self._settings["folds"],
                self._unnamed_weight,
            )

    def to_data(self) -> dict[str, Any]:
        self._settle()
        return {
            "settings": self._settings,
            "memory": self._memory.to_data(),
            "tagger": self._tagger.to_data(),
            "lexicon": self._lexicon.to_data(),
            "vocabulary": self._vocabulary.to_data(),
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
        self._vocabulary = Lexicon.from_data(data["vocabulary"])


def _word_pairs(sample: Sample) -> list[tuple[str, str]]:
    return [
        (form, target)
        for form, target in zip(sample.forms, sample.targets)
        if target and len(target) <= MAX_WORD_LENGTH and is_word(form)
    ]


def _letters(words: Sequence[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words)))
