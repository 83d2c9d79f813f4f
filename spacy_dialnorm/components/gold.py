"""Reads what there is to learn from spaCy's examples."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.training import Example

from ..attributes.norms import has_norms
from ..engines.base import Output
from ..labels import LEFT_ALONE, split_domain
from ..text.segments import Segments
from .base import labelled_sentences
from .corrections import is_corrected
from .passage import Passage


class Gold(NamedTuple):
    example: int
    segments: Segments
    dialect: str | None
    output: Output


def read_examples(examples: Iterable[Example]) -> tuple[list[Gold], list[tuple[list[str], str]]]:
    """The sentences to learn norms from, and those to learn dialects from."""
    gold, labelled = [], []
    for number, example in enumerate(examples):
        passage = Passage(example.reference)
        outputs = passage.gold() if has_norms(passage.doc) else []
        # In a review file, the dialects are the model's guesses, and other text is unchecked.
        is_review = any(map(is_corrected, outputs))
        labelled += [] if is_review else labelled_sentences(passage)
        gold += [
            Gold(number, passage.part(part), dialect, output)
            for part, dialect, output in zip(passage.sentences, passage.dialects(), outputs)
            if split_domain(dialect or "")[0] not in LEFT_ALONE
            and is_corrected(output) == is_review
        ]
    return gold, labelled
