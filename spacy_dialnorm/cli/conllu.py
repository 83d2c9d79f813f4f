"""Writes docs as CoNLL-U. The norms go in MISC, as Universal Dependencies marks typos."""

import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..files.lines import tidy
from ..files.records import Record
from ..files.writers import Writer, encode

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token


def describe_conllu(docs: list["Doc"]) -> list[list[str]]:
    """The sentences of each doc."""
    return [
        [
            _sentence(span)
            for span in (doc.sents if doc.has_annotation("SENT_START") else [doc[:]])
            if span.text.strip()
        ]
        for doc in docs
    ]


def _sentence(span: "Span") -> str:
    from ..attributes.norms import has_norms

    words = [token for token in span if token.text.strip()]
    numbers = {token.i: number for number, token in enumerate(words, 1)}
    comments = {
        "text": span.text,
        "normalized": span._.normalized if has_norms(span.doc) else None,
        "dialect": span._.dialect,
    }
    lines = [f"# {key} = {tidy(value)}" for key, value in comments.items() if value is not None]
    for token in words:
        # A parser may hang a word on a whitespace token, which is left out here.
        head = next((numbers[each.i] for each in token.ancestors if each.i in numbers), 0)
        syntax = [str(head), token.dep_ if head else "root"] if token.dep_ else ["", ""]
        tags = [token.lemma_, token.pos_, token.tag_, str(token.morph), *syntax]
        cells = [str(numbers[token.i]), token.text, *tags, "", "|".join(_misc(token))]
        lines.append("\t".join(tidy(cell) or "_" for cell in cells))
    return "\n".join(lines)


def _misc(token: "Token") -> Iterable[str]:
    norm, norm_whitespace = token._.norm, token._.norm_whitespace
    is_last = token.i + 1 == len(token.doc)
    follows_space = is_last or not token.nbor().text.strip()
    space = follows_space or bool(token.whitespace_)
    norm_space = follows_space or bool(norm_whitespace)
    if norm != token.text:
        yield "CorrectForm=" + norm.replace("|", r"\p")
    if norm_space != space:
        yield f"CorrectSpaceAfter={'Yes' if norm_space else 'No'}"
    if token.ent_type_:
        yield f"NE={token.ent_iob_}-{token.ent_type_}"
    if not space:
        yield "SpaceAfter=No"


def write_conllu(writer: Writer, annotated: Iterable[tuple[Record, list[str]]]) -> None:
    sentences = ((record, sentence) for record, some in annotated for sentence in some)
    for number, (record, sentence) in enumerate(sentences, 1):
        place = f"{tidy(record.path.name)}:{record.line}"
        block = f"# sent_id = {number}\n# from = {place}\n{sentence}\n\n"
        # The format allows only composed characters.
        writer.stream.write(encode(unicodedata.normalize("NFC", block)))
