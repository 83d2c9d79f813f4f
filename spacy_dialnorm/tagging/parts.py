"""`token._.norm_parts`: the annotated words that a token was split into."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..attributes import register
from ..attributes.keys import EXTENSION, add_extensions, key, user_data

_PARTS = "norm_parts"
# Of the words in one token, the kinds that are likeliest to carry its meaning come first.
_MAIN_FIRST = "VERB, NOUN PROPN, ADJ, AUX, NUM X, ADV PART, ADP SCONJ, PRON, DET CCONJ INTJ"
_RANKS = {pos: rank for rank, kind in enumerate(_MAIN_FIRST.split(",")) for pos in kind.split()}


class Part(NamedTuple):
    """A word's annotations. Those that the tagger does not set are empty."""

    text: str
    pos: str
    tag: str
    morph: str
    lemma: str
    dep: str
    ent_type: str

    @classmethod
    def of(cls, word: Token) -> "Part":
        """The annotations of a tagged word."""
        morph = str(word.morph)
        return cls(word.text, word.pos_, word.tag_, morph, word.lemma_, word.dep_, word.ent_type_)


def main_part(parts: Sequence[Part]) -> int:
    """The index of the main word: by part of speech, and then the longest."""
    ranks = [(_RANKS.get(part.pos, len(_RANKS)), -len(part.text)) for part in parts]
    return ranks.index(min(ranks))


def write_parts(doc: Doc, parts: Mapping[int, Sequence[Part]]) -> None:
    """Replace the parts of all tokens. Plain tuples go through msgpack."""
    data = user_data(doc)
    for index, start in enumerate(doc.to_array("IDX").tolist()):
        if index in parts:
            data[key(_PARTS, start)] = tuple(map(tuple, parts[index]))
        else:
            data.pop((EXTENSION, _PARTS, start, None), None)


def _get_parts(token: Token) -> tuple[Part, ...]:
    return tuple(Part(*part) for part in user_data(token.doc).get(key(_PARTS, token.idx), ()))


def register_parts() -> None:
    """Register `token._.norm_parts`, and the attributes that tagging reads."""
    register()
    add_extensions([(Token, _PARTS, _get_parts, None)])
