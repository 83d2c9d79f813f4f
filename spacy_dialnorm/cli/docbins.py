"""Writes a .spacy file of any size.

`DocBin` holds all its docs in memory. Its file is one msgpack map of arrays, each in the order of
the docs, so the arrays of many small ones can be collected on disk and joined.
"""

import struct
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import srsly
from srsly.msgpack import Packer

from ..errors import DialnormError
from ..files.records import Record
from ..files.writers import Writer

_SHARED = ("version", "attrs")
_BINARY, _ARRAY, _MAP = b"\xc6", b"\xdd", b"\xdf"


def describe_doc_bin(docs: list[Any]) -> list[dict[str, Any]]:
    """The arrays of a batch, which stand in the place of its first doc."""
    from spacy.tokens import DocBin

    part = srsly.msgpack_loads(zlib.decompress(DocBin(docs=docs).to_bytes()))
    # `DocBin` would make a packer for each doc, and each searches the installed entry points.
    pack = Packer(use_bin_type=True).pack
    return [part | {"user_data": [pack(doc.user_data) for doc in docs]}, *({} for _ in docs[1:])]


def write_doc_bin(writer: Writer, annotated: Iterable[tuple[Record, dict[str, Any]]]) -> None:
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
