"""What a model has to beat."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import spacy
from spacy.training import Example

from ..components.normalizer import DialectNormalizer
from ..corpus.aligned import Aligned
from ..corpus.docs import from_doc, to_doc
from ..engines.simple import LookupEngine

_FOLDS = 5


def do_nothing(sentences: Sequence[Aligned]) -> list[Aligned]:
    """The sentences left as they are."""
    return [replace(sentence, pieces=sentence.source_pieces()) for sentence in sentences]


def most_frequent_replacement(train: Sequence[Aligned], test: Sequence[Aligned]) -> list[Aligned]:
    """The test sentences, with each word as training most often has it."""
    nlp = spacy.blank("xx")
    normalizer = DialectNormalizer(nlp.vocab, LookupEngine(), use_dialect=False)
    docs = (to_doc(nlp, sentence) for sentence in train)
    normalizer.initialize(lambda: (Example(doc, doc) for doc in docs))
    return [from_doc(doc) for doc in normalizer.pipe(nlp.pipe(each.source for each in test))]


def baselines(test: Sequence[Aligned], train: Sequence[Aligned] | None) -> dict[str, list[Aligned]]:
    """The output of each baseline, by its name.

    train: the training sentences. With None, each fifth of `test` is predicted from the others.
    """
    outputs = {"Do nothing": do_nothing(test)}
    if train:
        outputs["Most frequent"] = most_frequent_replacement(train, test)
    elif train is None and len(test) >= _FOLDS:
        found = outputs["Most frequent, cross-validated"] = []
        for start, end in pairwise(len(test) * fold // _FOLDS for fold in range(_FOLDS + 1)):
            found += most_frequent_replacement([*test[:start], *test[end:]], test[start:end])
    return outputs
