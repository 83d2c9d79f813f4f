"""What a model has to beat."""

from collections.abc import Sequence
from dataclasses import replace

import spacy
from spacy.training import Example

from ..components.normalizer import DialectNormalizer
from ..corpus.aligned import Aligned
from ..corpus.docs import from_doc, to_doc
from ..engines.lookup import LookupEngine


def do_nothing(sentences: Sequence[Aligned]) -> list[Aligned]:
    return [replace(sentence, pieces=sentence.source_pieces()) for sentence in sentences]


def most_frequent_replacement(train: Sequence[Aligned], test: Sequence[Aligned]) -> list[Aligned]:
    nlp = spacy.blank("xx")
    normalizer = DialectNormalizer(nlp.vocab, LookupEngine(), use_dialect=False)
    docs = (to_doc(nlp, sentence) for sentence in train)
    normalizer.initialize(lambda: (Example(doc, doc) for doc in docs))
    return [from_doc(doc) for doc in normalizer.pipe(nlp.pipe(each.source for each in test))]
