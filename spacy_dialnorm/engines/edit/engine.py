"""The edit engine: its state, its training step, and its path from sentences to output."""

import io
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, repeat
from threading import Lock
from typing import Any

import numpy as np
from thinc.api import Model

from ...errors import DialnormError
from ...learning.hashing import HashTable, hash_strings
from ...learning.lexicon import Lexicon
from ...text.segments import PUNCTUATION, WORD
from ...text.spelling import fold
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import decode, norm_of, source_forms
from ..memory import DOMAIN_SHIFT, Memory, Sample
from .candidates import CandidateFinder, Query
from .capitals import Capitals
from .conditions import ShapeReader, with_shapes
from .context import ngram_keys
from .decoder import Decoder
from .domains import count_domains, guess_domains
from .fitting import count_ngrams, fit_decoder, letters_of, noisy_variety, number_stretches
from .migration import migrate
from .sampling import Replay, Word, weighted_words
from .settings import Settings, Training
from .shortlists import EDGE, PADDING, Lattice, Shortlists, lay_out, padded_lengths
from .synthesis import synthesize
from .tagger import Tagger

_CACHE_SIZE = 120_000
# Servers call one pipeline from many threads. An engine's own lock would not pickle.
_CACHE_LOCK = Lock()
_TYPO_LETTERS = 32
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
    replay: int = 0,
    capitalize: bool = False,
    typos: bool = True,
) -> "EditEngine":
    """The edit engine, with the settings that docs/engines.md lists."""
    settings = Settings(folds, candidates, keep_bonus, trusted_count, least_score, least_odds)
    training = Training(committee, networks, synthetic, unnamed_weight, replay, capitalize, typos)
    return EditEngine(model, settings, training)


class EditEngine(Engine):
    """Remembered and tagged candidates, ranked by evidence and then by context.

    model: the architecture of each network.
    settings: those that are saved with a model.
    training: those that matter only in training.
    """

    kind = "edit"

    def __init__(self, model: Model, settings: Settings, training: Training) -> None:
        if not 1 <= training.networks <= settings.folds > 1:
            raise DialnormError("The edit engine needs 2 or more folds, and 1 to `folds` networks.")
        if min(training.committee, settings.trusted_count) < 1:
            raise DialnormError("The edit engine's `committee` and `trusted_count` start at 1.")
        super().__init__()
        self._prototype, self._configured, self._training = model, settings, training
        self.reset()

    def reset(self) -> None:
        self._settings = self._configured
        self._is_trained = False
        self._shape_reader, self._capitals = ShapeReader(), Capitals()
        self._word_classes, self._domain_evidence = HashTable(), HashTable()
        tagger = Tagger(self._prototype, self._training.committee)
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
        self._replay = Replay()
        self._steps = self._fitted_steps = 0
        self._stale = self._is_repeat = False

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        all_forms = [self._forms(sentence) for sentence in sentences]
        dialects = [self._memory.dialect_number(sentence.dialect) for sentence in sentences]
        varieties = np.array(dialects, np.int64) | self._guess_domains(all_forms)
        lengths = padded_lengths(all_forms)
        varieties = varieties.repeat(lengths[:-1] - len(PADDING))
        queries = lay_out(all_forms, with_shapes(varieties, self._shape_reader(sentences)))
        with _CACHE_LOCK:
            self._settle()
            lattice = self._lattice(queries, lengths)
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
            self._capitals.restore(sentence, outputs[-1])
            start = end + len(PADDING)
        return outputs

    def _guess_domains(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Each sentence's part of its variety."""
        if not (self._memory.domains and sentences):
            return np.zeros(len(sentences), np.int64)
        return guess_domains(sentences, self._domain_evidence) << DOMAIN_SHIFT

    def _samples(self, pairs: Sequence[Pair]) -> list[Sample]:
        """Text that is new to a trained model joins the domain that it is most like."""
        samples = self._memory.samples(pairs)
        guesses = self._guess_domains([sample.forms for sample in samples]) * self._is_trained
        shapes = io.BytesIO(
            self._shape_reader([sentence for sentence, _ in pairs]).astype("B").data
        )
        return [
            sample._replace(
                variety=sample.variety
                if sample.variety >> DOMAIN_SHIFT
                else sample.variety | guess,
                shapes=shapes.read(len(sample.forms)),
            )
            for sample, guess in zip(samples, guesses.tolist())
        ]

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
            counts,
            tagger,
            tagger.committee,
            self._vocabulary,
            self._ngrams,
            self._word_classes,
            self._settings,
        )

    def _clear_cache(self) -> None:
        self._shortlists = Shortlists(self._word_classes)
        self._numbers: dict[Query, int] = {}

    def clear_cache(self) -> None:
        with _CACHE_LOCK:
            self._clear_cache()

    def _lattice(self, queries: Sequence[Query], lengths: np.ndarray) -> Lattice:
        """Shortlist the forms, each in its condition, that have not been met before."""
        if self._shortlists.count > _CACHE_SIZE:
            self._clear_cache()
        numbers, shortlists = self._numbers, self._shortlists
        new = [query for query in dict.fromkeys(queries) if query not in numbers]
        for found in self._finder().find(new):
            first = shortlists.count
            shortlists.extend(self._decoder.shorten(found))
            numbers.update(zip(found.queries, count(first)))
        return Lattice(shortlists, np.array(list(map(numbers.__getitem__, queries))), lengths)

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        self._shape_reader = ShapeReader({*self._shape_reader.names, *map(fold, resources.names)})
        if resources.word_classes:
            self._word_classes = _number_classes(resources.word_classes)
        if self._training.capitalize and resources.word_counts:
            self._capitals = Capitals.learn(resources.word_counts, resources.standard_text)
        if self._training.typos and not self._is_trained:
            self._settings = self._settings._replace(typo_letters=_common_letters(pairs))
        samples = self._samples(pairs)
        # Words that a base has trained on cannot be held out from it, so its rankers must stay.
        word_pairs = {pair for sample in samples for pair in sample.word_pairs()}
        known = sum(target in self._memory.counts.get(form, ()) for form, target in word_pairs)
        self._is_repeat = known > _MOST_KNOWN * len(word_pairs)
        self._memory.forget(samples)
        self._take(samples, number_stretches(samples, self._settings.folds))
        if not self._is_trained:
            self._domain_evidence = count_domains(self._memory)
        if self._training.replay:
            self._replay = Replay(self._weighted_words(samples))
        by_dialect: dict[int, dict[tuple[str, str], None]] = {}
        for sample in samples:
            by_dialect.setdefault(sample.variety, {}).update(dict.fromkeys(sample.word_pairs()))
        self._tagger.initialize(list({pair: None for some in by_dialect.values() for pair in some}))
        if resources.word_counts:
            self._tagger.lexicon = Lexicon.from_counts(resources.word_counts)
        # A training target that was counted twice would leak into its held-out fold.
        targets = {letters_of(gold.norms) for _, gold in pairs}
        if text := [
            source_forms(s) for s in resources.standard_text if letters_of(s.words) not in targets
        ]:
            self._ngrams += HashTable.count(ngram_keys(text))
        if self._training.synthetic:
            lists = {dialect: list(some) for dialect, some in by_dialect.items() if some}
            self._synthetic = synthesize(lists, resources.word_counts, _SYNTHETIC_WORDS)

    def remember(self, pairs: Sequence[Pair]) -> None:
        self._memory.add(self._memory.unseen(self._samples(pairs)))
        self._clear_cache()

    def _take(self, samples: Sequence[Sample], stretches: Sequence[int]) -> None:
        self._memory.add(samples)
        for sample, stretch in zip(samples, stretches):
            self._stretches.setdefault(stretch, []).append(sample)
            self._folds[hash(sample)] = stretch % self._settings.folds
        self._uncounted += samples
        self._stale = True

    def _weighted_words(self, samples: Sequence[Sample]) -> Iterator[tuple[Word, float]]:
        in_folds = ((sample, self._folds[hash(sample)]) for sample in samples)
        return weighted_words(in_folds, self._memory, self._training.unnamed_weight)

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        samples = self._samples(pairs)
        unseen = self._memory.unseen(samples)
        self._take(unseen, [self._steps % self._settings.folds] * len(unseen))
        self._steps += 1
        if not self._blind:
            size = min(self._training.networks, self._settings.folds)
            self._blind = [self._tagger.committee[0].copy() for _ in range(size)]
            self.model.layers.extend(self._blind)
        words = list(self._weighted_words(samples))
        losses = []
        for unseen_fold, network in [
            *enumerate(self._blind),
            *zip(repeat(None), self._tagger.committee),
        ]:
            drawn = [word for word, chance in words if random.random() < chance]
            drawn += self._replay.draw(self._training.replay)
            chosen = [word[:3] for word in drawn if word.fold != unseen_fold]
            if self._synthetic:
                chosen += random.choices(
                    self._synthetic, k=round(len(chosen) * self._training.synthetic)
                )
            items = [
                (form, labels, noisy_variety(variety, self._memory, random.random()))
                for form, target, variety in chosen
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
                self._training.unnamed_weight,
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
            "names": "\n".join(sorted(self._shape_reader.names)),
            "capitals": self._capitals.to_data(),
            "word_classes": self._word_classes.to_data(),
            "domain_evidence": self._domain_evidence.to_data(),
        }

    def from_data(self, data: dict[str, Any]) -> None:
        data = migrate(data)
        self._settings = Settings(**data["settings"])
        self._is_trained = True
        self._shape_reader = ShapeReader(data["names"].splitlines())
        self._capitals = Capitals.from_data(data["capitals"])
        self._word_classes = HashTable.from_data(data["word_classes"])
        self._domain_evidence = HashTable.from_data(data["domain_evidence"])
        self._start(
            Memory.from_data(data["memory"]),
            Tagger.from_data(data["tagger"]),
            Lexicon.from_data(data["vocabulary"]),
            HashTable.from_data(data["ngrams"]),
            Decoder.from_data(data["decoder"]),
        )


def _common_letters(pairs: Sequence[Pair]) -> str:
    counts = Counter(letters_of(norm for _, gold in pairs for norm in gold.norms))
    return " " + "".join(letter for letter, _ in counts.most_common(_TYPO_LETTERS))


def _number_classes(classes: Mapping[str, str]) -> HashTable:
    """Each word's class as a number from 1. Of words that differ only in case, the first counts."""
    numbers = np.unique(list(classes.values()), return_inverse=True)[1] + 1
    keys, first = np.unique(hash_strings(list(map(fold, classes))), return_index=True)
    return HashTable(keys, numbers[first].astype(np.uint32))
