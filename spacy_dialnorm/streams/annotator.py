"""Runs a pipeline on a batch of texts, and keeps only what is to be written."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..components.base import DialectPipe
from ..text.segments import segment

# From a batch of docs to plain values, which outlive the docs and can be pickled.
Describe = Callable[[list[Doc]], Any]


class Annotator:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._only_ours = all(isinstance(pipe, DialectPipe) for _, pipe in nlp.pipeline)
        # Our components read no attribute of a lexeme, and these are slow to compute.
        self._bare_vocab = Vocab()
        # A vocabulary has one memory zone at a time.
        self._lock = Lock()

    def __call__(
        self,
        texts: Sequence[str],
        dialects: Sequence[str | None],
        describe: Describe,
        tokenize: bool = False,
    ) -> Any:
        # Our components need no tokenizer, and spaCy's takes quadratic time on runs of emoji.
        is_bare = self._only_ours and not tokenize
        make_doc = self._segmented if is_bare else self.nlp.make_doc
        # The vocabulary would otherwise grow with the input.
        with self._lock, (self._bare_vocab if is_bare else self.nlp).memory_zone():
            docs = [make_doc(text) for text in texts]
            for doc, text, dialect in zip(docs, texts, dialects):
                if dialect and text.strip():
                    doc._.dialect = dialect
            return describe(list(self.nlp.pipe(docs, batch_size=len(docs))))

    def _segmented(self, text: str) -> Doc:
        segments = segment(text)
        return Doc(self._bare_vocab, segments.texts, segments.spaces)
