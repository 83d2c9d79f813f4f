"""From text to its conventional spelling: dialect, then engine, then overrides."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import compress, count
from operator import not_
from pathlib import Path
from typing import Any, NamedTuple

from thinc.api import Model

from ..engines.base import Engine, Pair, Resources
from ..engines.edit.engine import EditEngine, make_edit_engine
from ..engines.edit.network import build_char_tagger
from ..engines.spans import unchanged
from ..errors import DialnormError
from ..identification.documents import Identification
from ..identification.identifier import Identifier
from ..labels import LEFT_ALONE, STANDARD_LABELS, UNNAMED, split_domain
from ..text.segments import PROTECTED, WORD, Segments, segment
from ..text.sentences import Output, Sentence, words_of
from ..text.spelling import Alphabet
from . import storage
from .corrections import Corrections
from .model import DialectModel, Embed
from .overrides import Batch, Overrides, make_settings
from .texts import Result, Text

# Between these probabilities of the standard, a sentence gets only the engine's surest changes.
_DOUBT, _SURE = 0.01, 0.99
_LONG_SENTENCE = 16


class Gold(NamedTuple):
    """A training sentence. `corrected` has the indices of the words that a person corrected."""

    segments: Segments
    dialect: str | None
    output: Output
    corrected: Sequence[int] = ()

    def texts(self) -> tuple[str, str, str | None]:
        """The source, the target and the dialect."""
        pieces = (norm + " " * space for norm, space in zip(self.output.norms, self.output.spaces))
        return "".join(self.segments.pieces()), "".join(pieces), self.dialect


class Normalizer(DialectModel):
    """Normalizes texts: `Normalizer("ar")(texts)` gives a `Result` for each.

    lang: the language whose bundled model to take.
    engine: by default, the edit engine.
    settings: the fields of `Settings`.
    """

    parts = ("identifier", "engine")
    identifier: Identifier

    def __init__(self, lang: str, engine: Engine | None = None, **settings: Any) -> None:
        super().__init__(lang)
        self.engine = engine or make_edit_engine(build_char_tagger())
        self.overrides = Overrides(make_settings(settings), Corrections())
        self._configured = asdict(self.overrides.settings)
        self._use(Alphabet())

    @property
    def encoder(self) -> Model | None:
        """The layer that has to run on docs first, if there is one."""
        return self.engine.encoder

    def configure(self, changes: Mapping[str, Any], add: bool = False) -> None:
        """Change some fields of `Settings`. With `add`, lists and dicts extend the present ones."""
        values, new = asdict(self.overrides.settings), asdict(make_settings(changes))
        for name in changes:
            extends = add and isinstance(new[name], tuple)
            values[name] = values[name] + new[name] if extends else new[name]
        self.overrides = Overrides(make_settings(values), self.overrides.corrections)

    def _use(self, alphabet: Alphabet) -> None:
        self._alphabet, self.dialect_words = alphabet, alphabet.dialect_words

    def predict(self, texts: Sequence[Text], embed: Embed | None = None) -> list[Result]:
        """A result for each prepared text. An engine with an encoder needs `embed`."""
        overrides, settings = self.overrides, self.overrides.settings
        results = self._choose_dialects(texts)
        found = {dialect for result in results for dialect in result.sentence_dialects}
        labels = {dialect: dialect and self._label(dialect) for dialect in found}
        skipped: set[str | None] = set()
        if settings.keep_standard and settings.use_dialect:
            skipped = {*LEFT_ALONE, None} if self.identifier.labels else {*LEFT_ALONE}
        replaced = list(map(overrides.mask, texts))
        # Standard sentences need no engine, but may have words that a person has corrected.
        batch, standard = Batch(), Batch()
        for number, (text, result) in enumerate(zip(texts, results)):
            chance = self._standard_chance(result) if skipped else None
            for part, dialect, given in zip(text.sentences, result.sentence_dialects, text.given):
                label = labels[dialect]
                is_doubtful = chance is not None and not given and _is_doubtful(label, part, chance)
                if label not in skipped or is_doubtful:
                    sentence = text.sentence(part, label)
                    if embed:
                        embed(sentence, number, text.segments.starts[part])
                    batch.add(sentence, number, part, is_doubtful)
                elif overrides.corrections.words and label in STANDARD_LABELS:
                    standard.add(text.sentence(part), number, part, is_standard=True)
        proposals = []
        if batch.numbers:
            self._read(batch.run.whole)
            proposals.append((batch, self.engine.normalize_run(batch.run, settings.alternatives)))
        if standard.numbers:
            proposals.append((standard, unchanged(self._read(standard.run.whole))))
        overrides.apply(results, texts, proposals, replaced, self._alphabet, self.engine)
        return results

    def _standard_chance(self, result: Result) -> float | None:
        """The probability of the standard, if the engine may give a second opinion."""
        if not (self.engine.stray_score and result.dialect_scores):
            return None
        return sum(result.dialect_scores.get(label, 0.0) for label in STANDARD_LABELS)

    def _choose_dialects(self, texts: Sequence[Text]) -> list[Result]:
        """The user's dialect comes first, then the setting, an earlier component, and our own."""
        settings = self.overrides.settings
        if not settings.use_dialect:
            return [Result(t.string, sentence_dialects=[None] * len(t.given)) for t in texts]
        for given in {dialect for text in texts for dialect in text.given if dialect}:
            self._user_label(given)
        forced = settings.dialect and self._user_label(settings.dialect)
        known = [self._known(text, forced) for text in texts]
        unknown = [text for text, found in zip(texts, known) if not found]
        identified = iter(self._identify(unknown, dialects_only=not settings.keep_standard))
        return [self._result(text, found or next(identified)) for text, found in zip(texts, known)]

    def _known(self, text: Text, forced: str | None) -> Identification | None:
        if forced or not text.given or (all(text.given) and not text.earlier):
            return Identification(forced if text.given else None, {}, [forced] * len(text.given))
        if not text.earlier or self.overrides.settings.keep_standard:
            return text.earlier
        scores = {label: p for label, p in text.earlier.scores.items() if label not in LEFT_ALONE}
        best = max(scores, key=scores.__getitem__, default=None)
        dialects = [d if d and d not in LEFT_ALONE else best for d in text.earlier.sentences]
        return text.earlier._replace(sentences=dialects)

    def _label(self, dialect: str) -> str:
        """The model's own label for a dialect. One that it lacks conditions nothing."""
        return self.identifier.resolve(dialect, self.engine.dialects) or UNNAMED

    def _user_label(self, dialect: str) -> str:
        if label := self.identifier.resolve(dialect, [*self.engine.dialects, UNNAMED]):
            return label
        labels = {*self.engine.dialects, *self.identifier.labels}
        if labels - LEFT_ALONE - {UNNAMED}:
            choices = [*sorted(labels), *sorted({*self.identifier.regions.values()} - labels)]
            raise DialnormError(
                f"The model does not know the dialect '{dialect}'. Set one of "
                f"{', '.join(choices)}, or none to have it identified."
            )
        return dialect

    def _read(self, sentence: Sentence) -> Sentence:
        """Make a typed sentence an engine's input. Words that it cannot read become protected."""
        typed, kinds, read = sentence.words, sentence.kinds, self._alphabet.read
        words = [read(text) if kind == WORD else text for text, kind in zip(typed, kinds)]
        for index in compress(count(), map(not_, words)):
            words[index], kinds[index] = typed[index], PROTECTED
        sentence.words, sentence.typed = words, typed
        return sentence

    def _sentence(self, segments: Segments, dialect: str | None) -> Sentence:
        return self._read(Sentence(segments.texts, segments.kinds.copy(), segments.spaces, dialect))

    def restart(self, base: str | None = None) -> None:
        """Begin training from nothing, or from a bundled language or a pipeline's folder."""
        self._use(Alphabet())
        self.overrides.corrections = Corrections()
        self.engine.reset()
        super().restart(base)

    def initialize(
        self, gold: Sequence[Gold], resources: Resources, standard_text: Iterable[str], tunes: bool
    ) -> None:
        """Prepare the engine to train.

        gold: the training sentences.
        resources: knowledge of the target spelling.
        standard_text: lines in that spelling, which are added to `resources`.
        tunes: whether the engine comes from a base, and so can do without training sentences.
        """
        pairs = (pair for each in gold for pair in zip(each.segments.texts, each.output.norms))
        alphabet = self._alphabet.extended(w for each in gold for w in words_of(each.segments))
        self._use(alphabet.with_words(pairs, resources.word_counts, resources.names))
        resources.standard_text = [self._sentence(segment(line), None) for line in standard_text]
        whole = self.pairs(each for each in gold if not each.corrected)
        if whole or not tunes:
            self.engine.initialize(whole, resources)
        self.correct(gold)

    def correct(self, gold: Sequence[Gold]) -> None:
        """Keep the corrections among some sentences. They are too few to train on."""
        if corrected := [each for each in gold if each.corrected]:
            self.require_weights()
            pairs = self.pairs(
                each if each.dialect in self.engine.dialects else each._replace(dialect=None)
                for each in corrected
            )
            for (sentence, output), each in zip(pairs, corrected):
                self.overrides.corrections.add(sentence, output, each.corrected)
            self.engine.remember(pairs)

    def pairs(self, gold: Iterable[Gold]) -> list[Pair]:
        """Training sentences as the engine takes them."""
        return [(self._sentence(each.segments, each.dialect), each.output) for each in gold]

    def _bundled(self) -> Path | None:
        takes_bundled = isinstance(self.engine, EditEngine) or self.engine.is_ready
        return super()._bundled() if takes_bundled else None

    def _take_bundled(self) -> None:
        if not self.engine.is_ready:
            return super()._take_bundled()
        # The engine has its own weights, and borrows only the identifier and the alphabet.
        if folder := self._bundled():
            files = storage.read_parts(folder, self.parts)
            self.identifier.from_data(files["identifier"].data)
            self._use(Alphabet(*files["engine"].data["alphabet"]))
        self.has_weights = True

    def _get_part(self, part: str) -> Any:
        if part != "engine":
            return super()._get_part(part)
        now = asdict(self.overrides.settings)
        return {
            # The settings that the config lacks, each with the configured value that it replaces.
            "assigned": {k: (v, now[k]) for k, v in self._configured.items() if v != now[k]},
            "kind": self.engine.kind,
            "alphabet": self._alphabet.to_data(),
            "corrections": self.overrides.corrections.to_data(),
            "state": self.engine.to_data(),
        }

    def _set_part(self, part: str, stored: storage.Stored) -> None:
        if part != "engine":
            return super()._set_part(part, stored)
        data, engine = stored.data, self.engine
        state = data["state"]
        if data["kind"] != engine.kind:
            raise stored.error(
                f"this model is for the {data['kind']} engine, not for {engine.kind}. "
                "Configure that engine, or train a model for this one."
            )
        self._use(Alphabet(*data["alphabet"]))
        self.overrides.corrections = Corrections(data.get("corrections", ()))
        engine.from_data(engine.migrate(state, stored.version))
        if isinstance(engine, EditEngine) and (
            ready := storage.read_shortlists(engine.fingerprint())
        ):
            engine.use_shortlists(ready.data)
        for name, (configured, assigned) in data.get("assigned", {}).items():
            # A config that has been overridden since comes first.
            if getattr(make_settings({name: configured}), name) == self._configured[name]:
                self.configure({name: assigned})
        named = set(self.identifier.labels) - {*LEFT_ALONE, UNNAMED}
        own = {split_domain(label)[0] for label in engine.dialects} - {*LEFT_ALONE, UNNAMED}
        if named and own and named.isdisjoint(own) and not engine.is_ready:
            raise stored.error(
                f"this engine is for {', '.join(sorted(own))}, but the identifier beside it is "
                f"for {', '.join(sorted(named))}. Copy both files from the same pipeline."
            )


def _is_doubtful(label: str | None, sentence: slice, standard: float) -> bool:
    """A long dialect sentence leaves the identifier no doubt, so one that does may be news."""
    if label in STANDARD_LABELS:
        return standard < _SURE
    is_long = sentence.stop - sentence.start >= _LONG_SENTENCE
    return is_long and _DOUBT < standard < 0.5 and label is not None and label not in LEFT_ALONE
