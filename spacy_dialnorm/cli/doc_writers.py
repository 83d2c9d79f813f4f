"""Writes the formats that hold whole docs: CoNLL-U and .spacy."""

import struct
import tempfile
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import srsly
from srsly.msgpack import Packer

from ..errors import DialnormError
from ..files.lines import tidy
from ..files.records import Record
from ..files.writers import Writer, encode

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_SHARED = ("version", "attrs")
_BINARY, _ARRAY, _MAP = b"\xc6", b"\xdd", b"\xdf"


def describe_conllu(docs: list["Doc"]) -> list[list[str]]:
    """The sentences of each doc. The norms go in MISC, as Universal Dependencies marks typos."""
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
    """Write the sentences that `describe_conllu` gave, each with its number and its place."""
    sentences = ((record, sentence) for record, some in annotated for sentence in some)
    for number, (record, sentence) in enumerate(sentences, 1):
        place = f"{tidy(record.path.name)}:{record.line}"
        block = f"# sent_id = {number}\n# from = {place}\n{sentence}\n\n"
        # The format allows only composed characters.
        writer.stream.write(encode(unicodedata.normalize("NFC", block)))


def describe_doc_bin(docs: list[Any]) -> list[dict[str, Any]]:
    """The arrays of a batch, which stand in the place of its first doc."""
    from spacy.tokens import DocBin

    part = srsly.msgpack_loads(zlib.decompress(DocBin(docs=docs).to_bytes()))
    # `DocBin` would make a packer for each doc, and each searches the installed entry points.
    pack = Packer(use_bin_type=True).pack
    return [part | {"user_data": [pack(doc.user_data) for doc in docs]}, *({} for _ in docs[1:])]


def write_doc_bin(writer: Writer, annotated: Iterable[tuple[Record, dict[str, Any]]]) -> None:
    """Write a .spacy file of any size.

    `DocBin` holds all its docs in memory. Its file is one msgpack map of arrays, each in the order
    of the docs, so the arrays of many small ones can be collected on disk and joined.
    """
    [empty], stream = describe_doc_bin([]), writer.stream
    pack = Packer(use_bin_type=True).pack
    sizes: Counter[str] = Counter()
    with ExitStack() as stack:
        spools = {
            key: stack.enter_context(tempfile.TemporaryFile())
            for key in empty
            if key not in _SHARED
        }
        for part in (part for _, part in annotated if part):
            for key, spool in spools.items():
                value = part[key]
                sizes[key] += len(value)
                spool.writelines([value] if isinstance(value, bytes) else map(pack, value))
            if max(sizes.values()) >= 2**32:
                raise DialnormError("Too many words for one .spacy file. Divide the input.")
        compressor = zlib.compressobj()

        def write(content: bytes) -> None:
            stream.write(compressor.compress(content))

        write(_MAP + struct.pack(">I", len(empty)))
        for key, value in empty.items():
            write(pack(key))
            if key in _SHARED:
                write(pack(value))
                continue
            write((_BINARY if isinstance(value, bytes) else _ARRAY) + struct.pack(">I", sizes[key]))
            spools[key].seek(0)
            while content := spools[key].read(1 << 20):
                write(content)
        stream.write(compressor.flush())
