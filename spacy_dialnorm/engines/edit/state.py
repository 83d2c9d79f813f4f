"""All that the edit engine has learned, and saves."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...learning.hashing import HashTable
from ...learning.lexicon import Lexicon
from ...text.runs import Run
from ..memory import DOMAIN_SHIFT, Memory
from .candidates import CandidateFinder
from .capitals import Capitals
from .conditions import ShapeReader
from .decoder import Decoder
from .domains import guess_domains
from .settings import Settings
from .speller import Speller
from .tagger import Tagger

_PARTS: dict[str, Any] = {
    "memory": Memory,
    "tagger": Tagger,
    "vocabulary": Lexicon,
    "ngrams": HashTable,
    "decoder": Decoder,
    "capitals": Capitals,
    "word_classes": HashTable,
    "domain_evidence": HashTable,
}


@dataclass
class State:
    settings: Settings
    tagger: Tagger
    memory: Memory = field(default_factory=Memory)
    # The words of the training targets, and the counts of their words and word pairs.
    vocabulary: Lexicon = field(default_factory=Lexicon)
    ngrams: HashTable = field(default_factory=HashTable)
    decoder: Decoder = field(default_factory=Decoder)
    capitals: Capitals = field(default_factory=Capitals)
    word_classes: HashTable = field(default_factory=HashTable)
    domain_evidence: HashTable = field(default_factory=HashTable)
    shape_reader: ShapeReader = field(default_factory=ShapeReader)
    speller: Speller = field(default_factory=Speller)

    def finder(self) -> CandidateFinder:
        return CandidateFinder(
            self.memory.table(),
            self.tagger,
            self.tagger.committee,
            self.vocabulary,
            self.ngrams,
            self.word_classes,
            self.settings,
            self.speller,
        )

    def fingerprint(self) -> str:
        """This changes with whatever training can do to a word's shortlist."""
        table, checksum = self.memory.table(), zlib.crc32(repr(self.settings).encode())
        networks = (
            net.get_param(name) for net in self.tagger.committee for name in net.param_names
        )
        arrays = [table.times, *self.decoder.ranker.weights, *networks]
        for array in (*arrays, self.word_classes.keys, self.tagger.lexicon.keys):
            checksum = zlib.crc32(array.tobytes(), checksum)
        return f"{checksum:08x}"

    def domains(self, run: Run, forms: Sequence[str]) -> np.ndarray:
        """For each sentence, its likeliest domain as part of a variety."""
        if not (self.memory.domains and run.starts):
            return np.zeros(len(run.starts), np.int64)
        return guess_domains(run, forms, self.domain_evidence) << DOMAIN_SHIFT

    def to_data(self) -> dict[str, Any]:
        names = "\n".join(sorted(self.shape_reader.names))
        parts = {name: getattr(self, name).to_data() for name in _PARTS}
        if self.speller:
            parts["speller"] = self.speller.to_data()
        return {"settings": self.settings._asdict(), "names": names, **parts}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "State":
        parts = {name: kind.from_data(data[name]) for name, kind in _PARTS.items()}
        if "speller" in data:
            parts["speller"] = Speller.from_data(data["speller"])
        shape_reader = ShapeReader(data["names"].splitlines())
        return cls(Settings(**data["settings"]), shape_reader=shape_reader, **parts)
