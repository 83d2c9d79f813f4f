"""Runs a tagger from outside spaCy."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Token

from ..errors import DialnormError

# A word's tag, or a mapping with some of `_FIELDS`.
Annotation = str | Mapping[str, str | Mapping[str, str]]
TagFunction = Callable[..., Iterable[Annotation]]
_FIELDS = ("tag", "pos", "lemma", "morph")


def tag_with(
    function: TagFunction, doc: Doc, sentences: Iterable[tuple[slice, Sequence[str | None]]]
) -> None:
    """Annotate a doc, a sentence at a time. Tags also go to `pos_` if all are universal ones.

    sentences: each one's tokens, and the arguments that the function takes after its words.
    """
    for sentence, arguments in sentences:
        tokens = [token for token in doc[sentence] if not token.is_space]
        words = [token.text for token in tokens]
        found = list(function(words, *arguments)) if words else []
        if len(found) != len(tokens) or not all(map(_is_annotation, found)):
            raise DialnormError(
                "The tagging function must return one string for each word, or one dict with some "
                f"of the keys {', '.join(_FIELDS)}, where pos is a universal tag. For the "
                f"{len(tokens)} words that start with {words[:3]}, it returned {len(found)} values "
                f"that start with {found[:3]}."
            )
        for token, annotation in zip(tokens, found):
            _annotate(token, annotation)
    if not doc.has_annotation("POS") and all(token.tag_ in IDS for token in doc):
        for token in doc:
            token.pos_ = token.tag_
    spaces = {"tag": "_SP", "pos": "SPACE"}
    names = [name for name in ("tag", "pos", "lemma") if doc.has_annotation(name.upper())]
    for token in doc:
        if token.is_space:
            _annotate(token, {name: spaces.get(name, token.text) for name in names})


def _is_annotation(found: object) -> bool:
    if not isinstance(found, Mapping):
        return isinstance(found, str)
    typed = all(
        name in _FIELDS and isinstance(value, (str, dict) if name == "morph" else str)
        for name, value in found.items()
    )
    return typed and found.get("pos", "") in IDS


def _annotate(token: Token, annotation: Annotation) -> None:
    for name, value in ({"tag": annotation} if isinstance(annotation, str) else annotation).items():
        if name == "morph":
            token.set_morph(value)  # type: ignore[attr-defined]
        else:
            setattr(token, f"{name}_", value)
