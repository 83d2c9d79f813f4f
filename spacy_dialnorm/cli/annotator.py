"""Loads the model that a command's options name, and runs it on batches of records."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..api import load_model
from ..errors import DialnormError, FileError
from ..files.lines import too_long
from ..files.records import Record

if TYPE_CHECKING:
    from spacy.language import Language

# From a batch of results, or of docs, to a plain value for each, which can be pickled.
Describe = Callable[[list[Any]], Any]
BUNDLED_TAGGER = "bundled"


class Setup(NamedTuple):
    """All that a process needs to make an `Annotator`.

    lang, model, settings, identify: as for `load_model`.
    dialect: for records that have none.
    docs: whether the output needs spaCy's docs, and not only the core's results.
    tagger: the name of a pipeline that tags the docs, or `BUNDLED_TAGGER`.
    """

    lang: str | None
    model: str | None
    settings: Mapping[str, Any] = {}
    identify: bool = False
    dialect: str | None = None
    docs: bool = False
    tagger: str | None = None


class Annotator:
    """A loaded model, for one thread."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self._nlp = setup, _load_pipeline(setup) if setup.docs else None
        if self._nlp:
            from ..components.loading import PipelineModel

            self.model: Any = PipelineModel(self._nlp)
        else:
            self.model = load_model(setup.lang, setup.model, setup.settings, setup.identify)
        # A wrong label or tagger is the option's fault, and not that of the first line.
        self._run(["a"], [setup.dialect], len)

    def __call__(self, records: Sequence[Record], describe: Describe) -> Any:
        """What `describe` makes of the records' results, or of docs that do not outlive it."""
        for record in records:
            if len(record.text) > self.model.max_length:
                raise too_long(record.path, record.line, self.model.max_length)
        dialects = [record.dialect or self.setup.dialect for record in records]
        try:
            return self._run([record.text for record in records], dialects, describe)
        except DialnormError:
            # If the fault is a label in the file, say where it first stands.
            for label in filter(None, dict.fromkeys(dialects)):
                try:
                    self._run(["a"], [label], len)
                except DialnormError as error:
                    record = records[dialects.index(label)]
                    raise FileError(record.path, record.line, str(error)) from None
            raise

    def _run(self, texts: list[str], dialects: list[str | None], describe: Describe) -> Any:
        if not self._nlp:
            return describe(self.model(texts, dialects))
        from ..corpus.docs import make_docs

        # The vocabulary would otherwise grow with the input.
        with self._nlp.memory_zone():
            return describe(list(self._nlp.pipe(make_docs(self._nlp, texts, dialects))))


def _load_pipeline(setup: Setup) -> "Language":
    from ..components.loading import NORMALIZER, DialectNormalizer, find_pipes, load_pipeline

    factory = "dialect_identifier" if setup.identify else NORMALIZER
    nlp = load_pipeline(setup.lang, setup.model, factory, setup.settings)
    if not setup.identify:
        find_pipes(nlp, DialectNormalizer)
    if setup.tagger:
        config = {} if setup.tagger in (BUNDLED_TAGGER, nlp.lang) else {"pipeline": setup.tagger}
        nlp.add_pipe("dialect_tagger", name="tagger_of_the_command", config=config)
    # A component that loads its model inside a memory zone would lose its strings with the zone.
    nlp("a")
    return nlp
