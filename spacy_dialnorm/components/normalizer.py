"""The `dialect_normalizer` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config

from ..attributes.norms import has_norms
from ..corpus.resources import read_labelled_text, read_word_list
from ..engines.base import Engine, Pair, Resources, Sentence
from ..engines.edit.engine import EditEngine
from ..errors import DialnormError, FileError
from ..evaluation.scorers import score_normalizer
from ..identification.identifier import Identifier
from ..labels import LEFT_ALONE, STANDARD_LABELS, UNNAMED, split_domain
from ..text.segments import segment
from ..text.spelling import Alphabet
from . import storage
from .base import DialectPipe, read_bundled
from .controls import Controls, configured_replacements, from_config, undo_unsure
from .corrections import Corrections, is_corrected
from .dialect_choice import DialectChoice
from .encoding import Encoding
from .gold import Gold, read_examples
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
    replacements: dict[str, str] | list[list[str]],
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
        keep_patterns=map(from_config, keep_patterns),
        replacements=configured_replacements(replacements),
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
        self.controls = Controls(keep, keep_patterns, replacements or {})
        self._corrections = Corrections()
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
        predictions = [Prediction(Passage(doc, self._alphabet.dialect_words)) for doc in docs]
        choice = DialectChoice(self.engine.dialects, self._identifier.labels, self.keep_standard)
        identifies = self.use_dialect and bool(self._identifier.labels)
        if self.use_dialect:
            unknown = choice.take_known(predictions, self.dialect)
            passages = [prediction.passage for prediction in unknown if identifies]
            for prediction, found in zip(unknown, self._identify(passages, not self.keep_standard)):
                prediction.take_identification(found)
        jobs: list[tuple[Prediction, slice]] = []
        sentences: list[Sentence] = []
        encoding = self._encode([prediction.passage.doc for prediction in predictions])
        for number, prediction in enumerate(predictions):
            passage = prediction.passage
            prediction.replaced = self.controls.protect(passage)
            for part, dialect in zip(passage.sentences, prediction.dialects):
                label = dialect and choice.model_label(dialect)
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
            self._corrections.apply(sentence, output)
            prediction.add(part, sentence, output, self._alphabet)
        return predictions

    def _encode(self, docs: Sequence[Doc], drop: float | None = None) -> Encoding | None:
        encoder = self.engine.encoder
        return Encoding(encoder, docs, drop) if encoder and any(map(len, docs)) else None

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
        names: Path | None = None,
        word_classes: Path | None = None,
        priors: dict[str, float] | None = None,
        base: str | None = None,
        identifier: Path | None = None,
    ) -> None:
        """Start anew from the examples, or keep the weights if these have no norms.

        word_list: standard words, each with an optional count.
        labelled_text: more text for the identifier. The standard part also informs the engine.
        names: personal names, titles and brands, one on each line.
        word_classes: lines of a class, such as a part of speech, a tab and a word.
        priors: the weight of some labels in identification, against 1 for the others.
        base: a bundled language or a pipeline's folder to start from.
        identifier: the folder of a pipeline or component whose trained identifier is used as it
            is. Labels and `labelled_text` then inform only the engine.
        """
        gold, labelled = read_examples(get_examples())
        if not gold:
            self._start_without_gold(nlp)
            return
        text, word_counts = read_labelled_text(labelled_text), read_word_list(word_list)
        self._alphabet, self._corrections = Alphabet(), Corrections()
        self.engine.reset()
        if identifier:
            self._start_training(base, (), (), {}, None)
            self._identifier = Identifier(storage.read_identifier(Path(identifier)), frozen=True)
        else:
            self._start_training(base, labelled, text, word_counts, priors)
        listed_names = list(read_word_list(names))
        self._alphabet = self._alphabet.extended(
            w for each in gold for w in words_of(each.segments)
        ).with_words(
            (pair for each in gold for pair in zip(each.segments.texts, each.output.norms)),
            word_counts,
            listed_names,
        )
        standard_text = [
            to_sentence(segment(line), None, self._alphabet)
            for line, label in text
            if split_domain(label)[0] in STANDARD_LABELS
        ]
        pairs = self._pairs(each for each in gold if not is_corrected(each.output))
        if pairs or not base:
            classes = dict(read_labelled_text(word_classes))
            resources = Resources(word_counts, standard_text, listed_names, classes)
            self.engine.initialize(pairs, resources)
        self._take_corrections(gold)

    def _take_corrections(self, gold: Sequence[Gold]) -> list[Gold]:
        """Those of a review file are too few to train on. Returns the other sentences."""
        if corrected := [each for each in gold if is_corrected(each.output)]:
            self._require_weights()
            pairs = self._pairs(
                each if each.dialect in self.engine.dialects else each._replace(dialect=None)
                for each in corrected
            )
            self._corrections.add(pairs)
            self.engine.remember(pairs)
        return [each for each in gold if not is_corrected(each.output)]

    def _pairs(self, gold: Iterable[Gold]) -> list[Pair]:
        return [(to_sentence(g.segments, g.dialect, self._alphabet), g.output) for g in gold]

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        self._check_gold(examples, any(has_norms(eg.reference) for eg in examples), "token._.norm")
        gold, labelled = read_examples(examples)
        gold = self._take_corrections(gold)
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
        return {
            "kind": self.engine.kind,
            "alphabet": self._alphabet.to_data(),
            "corrections": self._corrections.to_data(),
            "state": state,
        }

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
        self._corrections = Corrections(data.get("corrections", ()))
        self.engine.from_data(data["state"])
        named = set(self._identifier.labels) - {*LEFT_ALONE, UNNAMED}
        own = () if self.engine.is_ready else [split_domain(d)[0] for d in self.engine.dialects]
        if named and set(own) - {UNNAMED} and named.isdisjoint(own):
            problem = (
                f"this engine is for {', '.join(self.engine.dialects)}, but the identifier beside "
                f"it is for {', '.join(sorted(named))}. Copy both files from the same pipeline."
            )
            raise FileError(source, None, problem)
