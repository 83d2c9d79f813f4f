"""Runs a tagger from outside spaCy."""

from collections.abc import Callable, Iterable, Sequence

from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from ..errors import DialnormError

TagFunction = Callable[[list[str]], Iterable[str]]


def tag_with(function: TagFunction, doc: Doc, sentences: Sequence[slice]) -> None:
    """Set `tag_`, a sentence at a time, and `pos_` too if all the tags are universal ones."""
    for sentence in sentences:
        tokens = [token for token in doc[sentence] if not token.is_space]
        words = [token.text for token in tokens]
        tags = list(function(words)) if words else []
        if len(tags) != len(tokens) or not all(isinstance(tag, str) for tag in tags):
            raise DialnormError(
                f"The tagging function must return one string for each word. For the "
                f"{len(tokens)} words that start with {words[:3]}, it returned {len(tags)} values "
                f"that start with {tags[:3]}."
            )
        for token, tag in zip(tokens, tags):
            token.tag_ = tag
    is_universal = all(token.tag_ in IDS for token in doc)
    for token in doc:
        if is_universal:
            token.pos_ = "SPACE" if token.is_space else token.tag_
        if token.is_space:
            token.tag_ = "_SP"
