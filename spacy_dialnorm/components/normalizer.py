"""The `dialect_normalizer` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config

from ..attributes.dialects import is_identified
from ..attributes.norms import has_norms, write_norms
from ..corpus.resources import read_labelled_text, read_word_list
from ..engines.base import Engine, Output, Pair, Resources, Sentence
from ..engines.edit.engine import EditEngine
from ..errors import DialnormError, FileError
from ..evaluation.scorers import score_normalizer
from ..identification.documents import Identification
from ..labels import LEFT_ALONE, STANDARD_LABELS, UNNAMED
from ..text.projection import project
from ..text.segments import Segments, segment
from ..text.spelling import Alphabet, fold
from .base import DialectPipe, labelled_sentences
from .passage import Passage, to_pieces, to_sentence, words_of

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
        "keep": [],
        "use_dialect": True,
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
    keep: list[str],
    use_dialect: bool,
    scorer: Callable | None,
) -> "DialectNormalizer":
    return DialectNormalizer(
        nlp.vocab, engine, name, keep=keep, use_dialect=use_dialect, scorer=scorer
    )


class Prediction(NamedTuple):
    """For one doc: each segment's output with its space, and its score."""

    passage: Passage
    identification: Identification | None
    pieces: list[str]
    scores: list[float]


class DialectNormalizer(DialectPipe):
    """Gives each token its conventional spelling.

    keep: words that are never changed, in any letter case.
    use_dialect: if false, all text is normalized, and the engine is not told any dialect.
    """

    parts = ("identifier", "engine")

    def __init__(
        self,
        vocab: Vocab,
        engine: Engine,
        name: str = "dialect_normalizer",
        *,
        keep: Iterable[str] = (),
        use_dialect: bool = True,
        scorer: Callable | None = score_normalizer,
    ) -> None:
        super().__init__(vocab, engine.model, name, scorer)
        self.engine, self.use_dialect = engine, use_dialect
        self._keep = frozenset(word for entry in keep for word in words_of(segment(fold(entry))))
        self._alphabet = Alphabet()

    def _has_bundled(self) -> bool:
        return isinstance(self.engine, EditEngine) and super()._has_bundled()

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self._require_weights()
        passages = [Passage(doc) for doc in docs]
        identifies = self.use_dialect and bool(self._identifier.labels)
        wanted = [
            identifies and not (is_identified(passage.doc) or passage.has_given_dialects())
            for passage in passages
        ]
        found = iter(self._identify([p for p, want in zip(passages, wanted) if want]))
        predictions = []
        jobs: list[tuple[Prediction, slice, Segments]] = []
        sentences: list[Sentence] = []
        for passage, want in zip(passages, wanted):
            identification = next(found) if want else None
            pieces = passage.segments.pieces()
            predictions.append(Prediction(passage, identification, pieces, [1.0] * len(pieces)))
            for part, dialect in zip(passage.sentences, self._dialects(passage, identification)):
                if dialect not in LEFT_ALONE and (dialect or not identifies):
                    segments = passage.segments[part]
                    jobs.append((predictions[-1], part, segments))
                    sentences.append(to_sentence(segments, dialect, self._alphabet, self._keep))
        outputs = self.engine.normalize(sentences) if sentences else []
        for (prediction, part, segments), sentence, output in zip(jobs, sentences, outputs):
            prediction.pieces[part] = to_pieces(segments, sentence, output)
            prediction.scores[part] = output.scores
        return predictions

    def _dialects(self, passage: Passage, found: Identification | None) -> Sequence[str | None]:
        if not self.use_dialect:
            return [None] * len(passage.sentences)
        dialects = passage.with_given(found.sentences) if found else passage.dialects()
        return [dialect and self._known_label(dialect) for dialect in dialects]

    def _known_label(self, dialect: str) -> str:
        if dialect in self.engine.dialects or dialect in LEFT_ALONE or dialect == UNNAMED:
            return dialect
        labels = sorted({*self.engine.dialects, *self._identifier.labels})
        for label in (*labels, *STANDARD_LABELS):
            if fold(label) == fold(dialect):
                return label
        if not labels:
            return dialect
        raise DialnormError(
            f"The model does not know the dialect '{dialect}'. Set one of {', '.join(labels)}, "
            "or none to have it identified."
        )

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[Prediction]) -> None:
        for doc, (passage, identification, pieces, piece_scores) in zip(docs, scores):
            passage = passage if passage.doc is doc else Passage(doc)
            if identification:
                self._write_identification(passage, identification)
            elif not is_identified(doc) and any(given := passage.dialects()):
                passage.write_dialects(given)
            tokens, starts = passage.tokens, passage.segments.starts
            write_norms(tokens, *project(tokens.text, starts, pieces, piece_scores, tokens.starts))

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
        self._alphabet = self._alphabet.extended(w for s, _, _ in gold for w in words_of(s))
        standard_text = [
            to_sentence(segment(line), None, self._alphabet)
            for line, label in text
            if label in STANDARD_LABELS
        ]
        self.engine.initialize(self._pairs(gold), Resources(word_counts, standard_text))

    def _pairs(self, gold: Iterable[tuple[Segments, str | None, Output]]) -> list[Pair]:
        return [
            (to_sentence(segments, dialect, self._alphabet), output)
            for segments, dialect, output in gold
        ]

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        self._check_gold(examples, any(has_norms(eg.reference) for eg in examples), "token._.norm")
        gold, labelled = _read_examples(examples)
        if not gold:
            return 0.0
        self._require_weights()
        for words, label in labelled:
            self._identifier.add(words, label)
        return self.engine.update(self._pairs(gold), drop)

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


def _read_examples(
    examples: Iterable[Example],
) -> tuple[list[tuple[Segments, str | None, Output]], list[tuple[list[str], str]]]:
    """The sentences to learn norms from, and those to learn dialects from."""
    gold, labelled = [], []
    for example in examples:
        passage = Passage(example.reference)
        labelled += labelled_sentences(passage)
        if has_norms(passage.doc):
            gold += [
                (passage.segments[part], dialect, output)
                for part, dialect, output in zip(
                    passage.sentences, passage.dialects(), passage.gold()
                )
                if dialect not in LEFT_ALONE
            ]
    return gold, labelled
