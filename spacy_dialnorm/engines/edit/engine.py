"""The edit engine: its path from sentences to output."""

from collections.abc import Container, Sequence
from itertools import compress, count
from threading import Lock
from typing import Any, final

import numpy as np
from thinc.api import Model

from ...errors import DialnormError
from ...learning.arrays import apply, objects
from ...text.runs import EDGE, Run
from ...text.segments import PUNCTUATION, WORD
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import OPAQUE, decode, norm_of, source_forms
from .cache import ShortlistCache
from .conditions import with_shapes
from .migration import migrate
from .ready_made import ReadyMade
from .settings import Settings, Training
from .shortlists import padding_of
from .state import State
from .tagger import Tagger
from .trainer import Trainer

# Ten in a million words.
_COMMON_ZIPF = 4
# Servers call one pipeline from many threads. An engine's own lock would not pickle.
_CACHE_LOCK = Lock()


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
    least_score: float = 0.3,
    least_odds: float = 0.02,
    least_guess_score: float = 0.5,
    stray_score: float = 0.0,
    replay: int = 0,
    capitalize: bool = False,
    typos: bool = True,
    speller: bool = False,
) -> "EditEngine":
    """The edit engine, with the settings that docs/engines.md lists."""
    settings = Settings(folds, candidates, keep_bonus, trusted_count, least_score, least_odds)
    settings = settings._replace(least_guess_score=least_guess_score, stray_score=stray_score)
    training = Training(committee, networks, synthetic, unnamed_weight, replay, capitalize, typos)
    return EditEngine(model, settings, training._replace(speller=speller))


class EditEngine(Engine):
    """Remembered and tagged candidates, ranked by evidence and then by context.

    model: the architecture of each network.
    settings: those that are saved with a model.
    training: those that matter only in training.
    """

    kind = "edit"
    _cache: ShortlistCache | None
    _ready_made: ReadyMade | None

    def __init__(self, model: Model, settings: Settings, training: Training) -> None:
        if not 1 <= training.networks <= settings.folds > 1:
            raise DialnormError("The edit engine needs 2 or more folds, and 1 to `folds` networks.")
        if min(training.committee, settings.trusted_count) < 1:
            raise DialnormError("The edit engine's `committee` and `trusted_count` start at 1.")
        super().__init__()
        self._prototype, self._configured, self._training = model, settings, training
        self.reset()

    def reset(self) -> None:
        self._start(State(self._configured, Tagger(self._prototype, self._training.committee)))

    def _start(self, state: State) -> None:
        self._state, self._trainer = state, Trainer(state, self._training)
        self.model.layers[:] = state.tagger.committee
        self._cache = self._ready_made = None

    @property
    def dialects(self) -> Sequence[str]:
        return self._state.memory.dialects

    @property
    def stray_score(self) -> float:
        return self._state.settings.stray_score

    @final
    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        run = Run(sentences)
        return run.split(self.normalize_run(run, alternatives))

    def normalize_run(self, run: Run, alternatives: int = 0) -> Output:
        state, whole, lengths = self._state, run.whole, run.lengths()
        with _CACHE_LOCK:
            self._settle()
            cache = self._cache = self._cache or ShortlistCache(state, self._ready_made)
            forms = _forms(whole, cache.finder.counts.numbers)
            varieties = apply(state.memory.dialect_number, run.dialects) | state.domains(run, forms)
            conditions = with_shapes(
                np.append(varieties, 0).repeat(lengths), state.shape_reader(run)
            )
            text, padding = objects(forms), padding_of(lengths)
            text[padding], conditions[padding] = EDGE, 0
            lattice = cache.lattice(text, conditions, lengths)
        choice = state.decoder.choose(lattice, state.ngrams, state.settings.keep_bonus)
        targets, scores = lattice.spellings.take(choice.rows), choice.scores.tolist()
        if len(unsure := choice.unsure(state.settings)):
            for position, options in zip(unsure.tolist(), choice.options(unsure)):
                targets[position] = text[position]
                scores[position] = options.get(text[position], 0.0)
        targets[padding] = OPAQUE
        output = decode(whole, forms, targets.tolist(), scores)
        if alternatives:
            words = np.flatnonzero(np.array(whole.kinds) == WORD)
            for position, options in zip(words.tolist(), choice.options(words)):
                found = {norm_of(targets[position]): scores[position]}
                for target, score in options.items():
                    found.setdefault(norm_of(target), score)
                output.alternatives[position] = [*found.items()][:alternatives]
        state.capitals.restore(run, output)
        return output

    def clear_cache(self) -> None:
        with _CACHE_LOCK:
            self._cache = None

    def fingerprint(self) -> str:
        """The name by which to find the engine's ready-made shortlists."""
        return self._state.fingerprint()

    def use_shortlists(self, data: dict[str, Any]) -> None:
        """Take ready-made shortlists. They serve until the engine is trained any further."""
        self._ready_made, self._cache = ReadyMade(data), None

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        self._trainer.initialize(pairs, resources)

    def is_rare(self, word: str) -> bool:
        lexicon = self._state.tagger.lexicon
        return bool(lexicon and lexicon.zipf([word])[0] < _COMMON_ZIPF)

    def remember(self, pairs: Sequence[Pair]) -> None:
        memory = self._state.memory
        memory.add(memory.unseen(self._trainer.samples(pairs)))
        self._cache = None

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        loss = self._trainer.update(pairs, drop)
        self.model.layers[:] = [*self._state.tagger.committee, *self._trainer.fold_networks]
        return loss

    def _settle(self) -> None:
        if self._trainer.is_stale:
            self._trainer.settle()
            self._cache = None

    def to_data(self) -> dict[str, Any]:
        self._settle()
        return self._state.to_data()

    def migrate(self, data: dict[str, Any], version: int) -> dict[str, Any]:
        return migrate(data, version)

    def from_data(self, data: dict[str, Any]) -> None:
        self._start(State.from_data(data))


def _forms(sentence: Sentence, known: Container[str]) -> list[str]:
    """Transcripts have no punctuation. What they have in its place is an utterance's edge."""
    forms, kinds = source_forms(sentence), sentence.kinds
    for index in compress(count(), kinds):
        if kinds[index] == PUNCTUATION and forms[index] not in known:
            forms[index] = EDGE
    return forms
