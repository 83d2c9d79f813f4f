"""The `arabic_tagger` component, which is all of the bundled Arabic tagger's pipeline."""

import gzip
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ...errors import DialnormError
from ...files.lines import replacing
from .analyzer import Analyzer
from .crf import TAGS, ArabicCRF

_FILE = "crf.bin"
_FORMAT_VERSION = 1


def pack_crf(
    analyzer: Analyzer, features: list[str], weights: Any, transitions: Any, ranked: dict[str, str]
) -> bytes:
    """The arguments of `ArabicCRF`, as `ArabicTagger.from_bytes` takes them."""
    data = {
        "version": _FORMAT_VERSION,
        "analyzer": vars(analyzer),
        "crf": [features, weights.astype("float16"), transitions.astype("float16"), ranked],
    }
    return gzip.compress(srsly.msgpack_dumps(data), mtime=0)


class ArabicTagger(Pipe):
    """Sets `pos_`, `tag_` and `lemma_` from the tokens' own text, which should be CODA or MSA.

    name: the component's name in its pipeline.
    """

    def __init__(self, name: str = "arabic_tagger") -> None:
        self.name = name
        self._content = b""
        self._crf: ArabicCRF | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The universal tags that it gives."""
        return tuple(sorted(TAGS))

    def __call__(self, doc: Doc) -> Doc:
        """Annotate a doc. Each line is read apart."""
        if self._crf is None:
            raise DialnormError(
                f"'{self.name}' has no weights. To use the bundled Arabic tagger, add "
                '`nlp.add_pipe("dialect_tagger")` after the normalizer.'
            )
        words = []
        for token in doc:
            if token.is_space:
                token.pos_, token.tag_, token.lemma_ = "SPACE", "_SP", token.text
            if not token.is_space or "\n" in token.text:
                words.append(token)
        for is_break, run in groupby(words, lambda token: token.is_space):
            line = [] if is_break else list(run)
            for token, (tag, lemma) in zip(line, self._crf(token.text for token in line)):
                token.pos_, token.tag_, token.lemma_ = tag, tag, lemma
        return doc

    def __reduce__(self) -> Any:
        return _unpickle, (self.name, self._content)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The lexicon and the weights as bytes."""
        return self._content

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_bytes` or `pack_crf` gave."""
        if bytes_data:
            data = srsly.msgpack_loads(gzip.decompress(bytes_data))
            if data["version"] > _FORMAT_VERSION:
                raise DialnormError(f"'{self.name}' is from a newer spacy-dialnorm. Upgrade it.")
            self._content = bytes_data
            self._crf = ArabicCRF(Analyzer(**data["analyzer"]), *data["crf"])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the lexicon and the weights in a folder."""
        with replacing(Path(path, _FILE)) as draft:
            draft.write_bytes(self._content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_disk` saved."""
        return self.from_bytes(Path(path, _FILE).read_bytes())


def _unpickle(name: str, content: bytes) -> ArabicTagger:
    return ArabicTagger(name).from_bytes(content)
