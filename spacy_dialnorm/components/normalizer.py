"""The `dialect_normalizer` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config

from ..attributes.dialects import is_identified
from ..attributes.norms import has_norms
from ..corpus.resources import read_labelled_text, read_word_list
from ..engines.base import Engine, Output, Pair, Resources, Sentence
from ..engines.edit.engine import EditEngine
from ..errors import DialnormError, FileError
from ..evaluation.scorers import score_normalizer
from ..identification.identifier import Identifier
from ..labels import LEFT_ALONE, STANDARD_LABELS, UNNAMED
from ..text.memo import Memo
from ..text.segments import Segments, segment
from ..text.spelling import Alphabet, fold
from .base import DialectPipe, labelled_sentences, read_bundled
from .controls import Controls, undo_unsure
from .encoding import Encoding
from .passage import Passage, to_sentence, words_of
from .prediction import Prediction

DEFAULT_ENGINE = """
[engine]
@misc = "spacy_dialnorm.EditEngine.v1"

[engine.model]
@architectures = "spacy_dialnorm.CharTagger.v1"
"""


@Language.factory(
    "dialect_normalizer",
    assigns=[
        "token._.norm",
        "token._.norm_whitespace",
        "token._.norm_score",
        "token.norm",
        "doc._.normalized",
        "doc._.dialect",
    ],
    default_config={
        "engine": Config().from_str(DEFAULT_ENGINE)["engine"],
        "dialect": None,
        "use_dialect": True,
        "keep_standard": True,
        "keep": [],
        "keep_patterns": [],
        "replacements": {},
        "min_score": 0.0,
        "alternatives": 0,
        "scorer": {"@scorers": "spacy_dialnorm.normalizer_scorer.v1"},
    },
    default_score_weights={
        "norm_f0_5": 0.5,
        "norm_acc": 0.5,
        "norm_p": 0.0,
        "norm_r": 0.0,
        "norm_wer": 0.0,
        "norm_per_type": None,
    },
)
def make_normalizer(
    nlp: Language,
    name: str,
    engine: Engine,
    dialect: str | None,
    use_dialect: bool,
    keep_standard: bool,
    keep: list[str],
    keep_patterns: list[str],
    replacements: dict[str, str],
    min_score: float,
    alternatives: int,
    scorer: Callable | None,
) -> "DialectNormalizer":
    return DialectNormalizer(
        nlp.vocab,
        engine,
        name,
        dialect=dialect,
        use_dialect=use_dialect,
        keep_standard=keep_standard,
        keep=keep,
        keep_patterns=keep_patterns,
        replacements=replacements,
        min_score=min_score,
        alternatives=alternatives,
        scorer=scorer,
    )


class DialectNormalizer(DialectPipe):
    """Gives each token its conventional spelling.

    dialect: the dialect of all text that has none set, in place of identifying it.
    use_dialect: if false, all text is normalized, and the engine is not told any dialect.
    keep_standard: if false, text that looks standard or foreign takes the next best dialect.
    keep: words that are never changed, in any letter case.
    keep_patterns: regular expressions whose matches are never changed.
    replacements: words or phrases, each with the norm that it always gets.
    min_score: a change with a lower score is not made.
    alternatives: how many norms to list in `token._.norm_alternatives`.
    """

    parts = ("identifier", "engine")

    def __init__(
        self,
        vocab: Vocab,
        engine: Engine,
        name: str = "dialect_normalizer",
        *,
        dialect: str | None = None,
        use_dialect: bool = True,
        keep_standard: bool = True,
        keep: Iterable[str] = (),
        keep_patterns: Iterable[str] = (),
        replacements: Mapping[str, str] | None = None,
        min_score: float = 0.0,
        alternatives: int = 0,
        scorer: Callable | None = score_normalizer,
    ) -> None:
        if not 0 <= min_score <= 1:
            raise DialnormError(f"The least score is {min_score}. Give one from 0 to 1, as 0.9.")
        if alternatives < 0:
            raise DialnormError(f"{alternatives} alternatives cannot be listed. Give 0 or more.")
        super().__init__(vocab, engine.model, name, scorer)
        self.engine, self.dialect = engine, dialect
        self.use_dialect, self.keep_standard = use_dialect, keep_standard
        self.min_score, self.alternatives = min_score, alternatives
        self._controls = Controls(keep, keep_patterns, replacements or {})
        self._alphabet = Alphabet()

    def _has_bundled(self) -> bool:
        takes_bundled = isinstance(self.engine, EditEngine) or self.engine.is_ready
        return takes_bundled and super()._has_bundled()

    def _take_bundled(self) -> None:
        if isinstance(self.engine, EditEngine) or not self.engine.is_ready:
            return super()._take_bundled()
        # The engine has its own weights, and borrows only the identifier and the alphabet.
        if self._has_bundled():
            self._identifier = Identifier(read_bundled(self.vocab.lang, "identifier"))
            self._alphabet = Alphabet(*read_bundled(self.vocab.lang, "engine")["alphabet"])
        self._has_weights = True

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self._require_weights()
        predictions = [Prediction(Passage(doc)) for doc in docs]
        identifies = self.use_dialect and bool(self._identifier.labels)
        self._find_dialects(predictions, identifies)
        jobs: list[tuple[Prediction, slice]] = []
        sentences: list[Sentence] = []
        known = Memo(self._engine_label)
        encoding = self._encode([prediction.passage.doc for prediction in predictions])
        for number, prediction in enumerate(predictions):
            passage = prediction.passage
            prediction.replaced = self._controls.protect(passage)
            for part, dialect in zip(passage.sentences, prediction.dialects):
                label = known[dialect] if dialect and self.use_dialect else None
                if self.keep_standard and (label in LEFT_ALONE or (identifies and not label)):
                    continue
                jobs.append((prediction, part))
                sentences.append(to_sentence(passage.part(part), label, self._alphabet))
                if encoding:
                    encoding.give(sentences[-1], number, passage.segments.starts[part])
        outputs = self.engine.normalize(sentences, self.alternatives) if sentences else []
        for (prediction, part), sentence, output in zip(jobs, sentences, outputs):
            if self.min_score:
                undo_unsure(sentence, output, self.min_score)
            prediction.add(part, sentence, output, self._alphabet)
        return predictions

    def _encode(self, docs: Sequence[Doc], drop: float | None = None) -> Encoding | None:
        encoder = self.engine.encoder
        return Encoding(encoder, docs, drop) if encoder and any(map(len, docs)) else None

    def _find_dialects(self, predictions: Sequence[Prediction], identifies: bool) -> None:
        """What the user set comes first, then the `dialect` setting, then what is identified."""
        forced = self.dialect and self._user_label(self.dialect)
        unknown = []
        for prediction in predictions:
            passage, doc = prediction.passage, prediction.passage.doc
            given = passage.given_dialects()
            for dialect in filter(None, given if self.use_dialect else ()):
                self._user_label(dialect)
            prediction.dialects = [dialect or forced for dialect in given] if forced else given
            if all(prediction.dialects) and (given or forced):
                prediction.forced = forced
            elif is_identified(doc):
                found = passage.dialects()
                if not self.keep_standard:
                    found = [d if d and d not in LEFT_ALONE else _next_best(doc) for d in found]
                prediction.dialects = [own or other for own, other in zip(given, found)]
            elif identifies:
                unknown.append(prediction)
        passages = [prediction.passage for prediction in unknown]
        for prediction, result in zip(unknown, self._identify(passages, not self.keep_standard)):
            prediction.identification = result
            pairs = zip(prediction.dialects, result.sentences)
            prediction.dialects = [own or other for own, other in pairs]

    def _engine_label(self, dialect: str) -> str:
        """The model's own spelling of a label. One that it lacks conditions nothing."""
        labels = (*self.engine.dialects, *self._identifier.labels, *LEFT_ALONE)
        if dialect in labels:
            return dialect
        return next((label for label in labels if fold(label) == fold(dialect)), UNNAMED)

    def _user_label(self, dialect: str) -> str:
        label = self._engine_label(dialect)
        if label != UNNAMED or dialect == UNNAMED:
            return label
        if labels := sorted({*self.engine.dialects, *self._identifier.labels}):
            raise DialnormError(
                f"The model does not know the dialect '{dialect}'. Set one of {', '.join(labels)}, "
                "or none to have it identified."
            )
        return dialect

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[Prediction]) -> None:
        for doc, prediction in zip(docs, scores):
            prediction.write(doc)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        word_list: Path | None = None,
        labelled_text: Path | None = None,
        priors: dict[str, float] | None = None,
        base: str | None = None,
    ) -> None:
        """Start anew from the examples, or keep the weights if these have no norms.

        word_list: standard words, each with an optional count.
        labelled_text: more text for the identifier. The standard part also informs the engine.
        priors: the weight of some labels in identification, against 1 for the others.
        base: a bundled language or a pipeline's folder to start from.
        """
        gold, labelled = _read_examples(get_examples())
        if not gold:
            self._start_without_gold(nlp)
            return
        text, word_counts = read_labelled_text(labelled_text), read_word_list(word_list)
        self._alphabet = Alphabet()
        self.engine.reset()
        self._start_training(base, labelled, text, word_counts, priors)
        self._alphabet = self._alphabet.extended(
            w for each in gold for w in words_of(each.segments)
        )
        standard_text = [
            to_sentence(segment(line), None, self._alphabet)
            for line, label in text
            if label in STANDARD_LABELS
        ]
        self.engine.initialize(self._pairs(gold), Resources(word_counts, standard_text))

    def _pairs(self, gold: Iterable["_Gold"]) -> list[Pair]:
        return [(to_sentence(g.segments, g.dialect, self._alphabet), g.output) for g in gold]

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        self._check_gold(examples, any(has_norms(eg.reference) for eg in examples), "token._.norm")
        gold, labelled = _read_examples(examples)
        pairs, loss = self._pairs(gold), 0.0
        encoding = self._encode([example.predicted for example in examples], drop)
        if encoding:
            for (sentence, _), each in zip(pairs, gold):
                encoding.give(sentence, each.example, each.segments.starts)
        if gold:
            self._require_weights()
            for words, label in labelled:
                self._identifier.add(words, label)
            loss = self.engine.update(pairs, drop)
        if encoding:
            # Even with no gold: a shared source learns only when its last listener has answered.
            encoding.backprop()
        return loss

    def _get_part(self, part: str) -> Any:
        if part != "engine":
            return super()._get_part(part)
        state = self.engine.to_data()
        return {"kind": self.engine.kind, "alphabet": self._alphabet.to_data(), "state": state}

    def _set_part(self, part: str, data: Any, source: Path | str) -> None:
        if part != "engine":
            return super()._set_part(part, data, source)
        if data["kind"] != self.engine.kind:
            problem = (
                f"this model is for the {data['kind']} engine, not for {self.engine.kind}. "
                "Configure that engine, or train a model for this one."
            )
            raise FileError(source, None, problem)
        self._alphabet = Alphabet(*data["alphabet"])
        self.engine.from_data(data["state"])
        named = set(self._identifier.labels) - {*LEFT_ALONE, UNNAMED}
        own = () if self.engine.is_ready else self.engine.dialects
        if named and own and named.isdisjoint(own):
            problem = (
                f"this engine is for {', '.join(self.engine.dialects)}, but the identifier beside "
                f"it is for {', '.join(sorted(named))}. Copy both files from the same pipeline."
            )
            raise FileError(source, None, problem)


def _next_best(doc: Doc) -> str | None:
    """The likeliest dialect by an earlier component's scores."""
    scores = {label: p for label, p in doc._.dialect_scores.items() if label not in LEFT_ALONE}
    return max(scores, key=scores.__getitem__, default=None)


class _Gold(NamedTuple):
    example: int
    segments: Segments
    dialect: str | None
    output: Output


def _read_examples(examples: Iterable[Example]) -> tuple[list[_Gold], list[tuple[list[str], str]]]:
    """The sentences to learn norms from, and those to learn dialects from."""
    gold, labelled = [], []
    for number, example in enumerate(examples):
        passage = Passage(example.reference)
        labelled += labelled_sentences(passage)
        if has_norms(passage.doc):
            gold += [
                _Gold(number, passage.part(part), dialect, output)
                for part, dialect, output in zip(
                    passage.sentences, passage.dialects(), passage.gold()
                )
                if dialect not in LEFT_ALONE
            ]
    return gold, labelled
