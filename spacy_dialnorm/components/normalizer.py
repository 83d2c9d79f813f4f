"""The `dialect_normalizer` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary, ref

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..attributes.norms import has_norms, normalizers_of, write_normalizers
from ..core import storage
from ..core.normalizer import Normalizer
from ..core.texts import Result
from ..corpus.resources import read_labelled_text, read_word_list
from ..engines.base import Engine, Resources
from ..evaluation.scorers import score_normalizer
from ..identification.background import add_background
from ..labels import STANDARD_LABELS, split_domain
from .base import DialectPipe
from .encoding import encode
from .passage import Passage

# The pipeline that a factory made each normalizer for. As an attribute, it would be pickled too.
PIPELINES: "WeakKeyDictionary[DialectNormalizer, ref[Language]]" = WeakKeyDictionary()


def _fill_in_optimizer(nlp: Language) -> None:
    """spaCy makes an optimizer without filling in variables, so training could not resume."""
    training = nlp.config["training"]
    if "${" in str(training["optimizer"]):
        training["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]


def _setting(name: str) -> Any:
    return property(
        lambda self: getattr(self.core.overrides.settings, name),
        lambda self, value: self.core.configure({name: value}),
    )


class DialectNormalizer(DialectPipe):
    """Gives each token its conventional spelling.

    vocab, name: the pipeline's vocabulary, and the component's name in it.
    engine: the model that respells words.
    scorer: the function that `score` calls.
    settings: the fields of `core.overrides.Settings`. Each is also an attribute that can be set.
    """

    core: Normalizer
    dialect, use_dialect, keep_standard = map(_setting, ("dialect", "use_dialect", "keep_standard"))
    keep, keep_patterns, replacements = map(_setting, ("keep", "keep_patterns", "replacements"))
    min_score, alternatives = map(_setting, ("min_score", "alternatives"))

    def __init__(
        self,
        vocab: Vocab,
        engine: Engine,
        name: str = "dialect_normalizer",
        *,
        scorer: Callable | None = score_normalizer,
        **settings: Any,
    ) -> None:
        core = Normalizer(vocab.lang, engine, **settings)
        super().__init__(vocab, core, engine.model, name, scorer)

    @property
    def engine(self) -> Engine:
        """The model that respells words."""
        return self.core.engine

    def _follows_another(self, doc: Doc) -> bool:
        """If this normalizer has seen the doc, the pipeline is being run again."""
        return bool(names := normalizers_of(doc)) and self.name not in names

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Passage, Result]]:
        """Normalize a batch of docs without changing them."""
        self.core.require_weights()
        passages = [Passage(doc, self.core.dialect_words) for doc in docs]
        for passage in passages:
            earlier = passage.earlier = passage.identification()
            # Another normalizer's verdict of standard or foreign says nothing about this model.
            is_second = earlier and self._follows_another(passage.doc)
            if earlier and is_second and not {*earlier.sentences} <= {*self.engine.dialects}:
                passage.earlier = None
        encoding = encode(self.engine.encoder, [passage.doc for passage in passages])
        return list(zip(passages, self.core.predict(passages, encoding)))

    def set_annotations(
        self, docs: Iterable[Doc], scores: Iterable[tuple[Passage, Result]]
    ) -> None:
        """Write what `predict` gave on the docs."""
        for doc, (passage, result) in zip(docs, scores):
            is_second, is_new = self._follows_another(doc), self.dialect or not passage.earlier
            passage = passage.of(doc)
            passage.write_norms(result, keep_earlier=is_second)
            write_normalizers(doc, [*normalizers_of(doc), self.name] if is_second else [self.name])
            if is_second and is_new:
                passage.add_earlier_dialects(result)
            if self.use_dialect and (is_new or any(passage.given)):
                passage.write_dialects(result, self.core.identifier, only_given=not is_new)

    def use_params(self, params: dict) -> Iterator[None]:  # type: ignore[override]
        """Use other weights, such as an optimizer's averages, until the generator is resumed."""
        try:
            with self.model.use_params(params):
                self.engine.clear_cache()
                yield
        finally:
            self.engine.clear_cache()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load the weights from a folder, but for the parts in `exclude`."""
        # Releases up to 0.2.0 saved a variable in the optimizer.
        if self in PIPELINES and (nlp := PIPELINES[self]()):
            _fill_in_optimizer(nlp)
        return super().from_disk(path, exclude=exclude)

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
        regions: dict[str, str] | None = None,
        aliases: dict[str, str] | None = None,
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
        regions: the region of each label.
        aliases: other names that users may give, such as country codes, each with its label.
        """
        if nlp:
            _fill_in_optimizer(nlp)
        gold, labelled = [], []
        for example in get_examples():
            passage = Passage(example.reference)
            gold += (own := passage.gold())
            # In a review file, the dialects are the model's guesses.
            labelled += [] if any(each.corrected for each in own) else passage.labelled()
        if not gold:
            return self._start_without_gold(nlp)
        core, text = self.core, read_labelled_text(labelled_text)
        resources = Resources(
            read_word_list(word_list),
            names=list(read_word_list(names)),
            word_classes=dict(read_labelled_text(word_classes)),
        )
        core.restart(base)
        if identifier:
            core.load({"identifier": storage.read_identifier(Path(identifier))})
            core.identifier.is_frozen = True
        is_new = not core.identifier.classes
        core.identifier.initialize(labelled, text, resources.word_counts, priors)
        if is_new and self.use_dialect:
            add_background(core.identifier, (each.texts() for each in gold if not each.corrected))
        core.identifier.add_names(regions, aliases)
        standard_text = [line for line, label in text if split_domain(label)[0] in STANDARD_LABELS]
        core.initialize(gold, resources, standard_text, tunes=bool(base))
        self._needs_gold = False

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        self._check_gold(examples, any(has_norms(eg.reference) for eg in examples), "token._.norm")
        core, pairs, labelled, loss = self.core, [], [], 0.0
        encoding = encode(self.engine.encoder, [example.predicted for example in examples], drop)
        for number, passage in enumerate(Passage(example.reference) for example in examples):
            if gold := passage.gold():
                core.require_weights()
            if any(each.corrected for each in gold):
                core.correct(gold)
                continue
            labelled += passage.labelled()
            for each, pair in zip(gold, core.pairs(gold)):
                pairs.append(pair)
                if encoding:
                    encoding(pair[0], number, each.segments.starts)
        if pairs:
            for words, label in labelled:
                core.identifier.add(words, label)
            loss = self.engine.update(pairs, drop)
        if encoding:
            encoding.backprop()
        return loss
